//! The table lookup of an exponentiation in lanes. Each lane keeps the entry that its own exponent
//! selects.

use tatu_simd_util::Vector;
use tatu_simd_util::digits::{DigitKernel, Digits, Lanes, Widening};
use tatu_simd_util::wiped::WipedBuffer;

use super::radix::BLOCK;
use super::{Shape, Unit};
use crate::power::{Table, Window};

/// The table outgrows the first cache, and then its size sets the time. So digits of up to 32 bits
/// go two to a lane.
const fn vectors_per_block(is_split: bool) -> usize {
    if is_split { BLOCK } else { BLOCK / 2 }
}

pub(super) struct LaneTable<'a, U> {
    unit: U,
    exponents: &'a [&'a [u8]],
    /// The first block of every entry, then the second of every entry, and so on.
    entries: WipedBuffer<u64>,
    /// A vector for each entry.
    masks: WipedBuffer<u64>,
}

impl<'a, U: Unit> LaneTable<'a, U> {
    pub(super) fn new(
        unit: U,
        shape: Shape,
        digits: usize,
        width: usize,
        exponents: &'a [&'a [u8]],
    ) -> Self {
        let masks = WipedBuffer::zeroed(shape.lanes << width);
        let vectors = digits / BLOCK * vectors_per_block(shape.is_split);
        Self { unit, exponents, entries: WipedBuffer::zeroed(vectors * masks.len()), masks }
    }
}

impl<U: Unit> Table for LaneTable<'_, U> {
    fn store(&mut self, index: usize, power: &[u64]) {
        self.unit.run(Store { entries: &mut self.entries, index, power });
    }

    fn select(&mut self, window: Window, power: &mut [u64]) {
        for (lane, exponent) in self.exponents.iter().enumerate() {
            self.masks[lane] = window.of(exponent);
        }
        self.unit.run(Select { entries: &self.entries, masks: &mut self.masks, power });
    }
}

struct Store<'a> {
    entries: &'a mut [u64],
    index: usize,
    power: &'a [u64],
}

impl DigitKernel for Store<'_> {
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, digits: D) {
        let entries = Lanes::<D>::view_mut(digits.simd(), self.entries);
        let blocks = Lanes::<D>::view(digits.simd(), self.power).as_chunks::<BLOCK>().0;
        let (stride, len) = (entries.len() / blocks.len(), vectors_per_block(D::IS_SPLIT));
        for (place, block) in blocks.iter().enumerate() {
            let entry = &mut entries[place * stride + self.index * len..][..len];
            for i in 0..len {
                entry[i] =
                    if D::IS_SPLIT { block[i] } else { block[i] | block[len + i].shift_left(32) };
            }
        }
    }
}

struct Select<'a> {
    entries: &'a [u64],
    /// Its first vector comes in with each lane's index.
    masks: &'a mut [u64],
    power: &'a mut [u64],
}

impl DigitKernel for Select<'_> {
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, digits: D) {
        let (simd, len) = (digits.simd(), vectors_per_block(D::IS_SPLIT));
        let masks = Lanes::<D>::view_mut(simd, self.masks);
        let (indices, ones) = (masks[0], Lanes::<D>::splat(simd, u64::MAX));
        for i in 0..masks.len() {
            // Any difference carries into the top bit, and that bit less one is the mask.
            let difference = indices ^ Lanes::<D>::splat(simd, i as u64);
            masks[i] =
                difference.wrapping_add(ones.shift_right(1)).shift_right(63).wrapping_add(ones);
        }
        // The compiler must not know that these are masks.
        zeroize::optimization_barrier(masks);

        let entries = Lanes::<D>::view(simd, self.entries);
        let blocks = Lanes::<D>::view_mut(simd, self.power).as_chunks_mut::<BLOCK>().0;
        for (place, block) in blocks.iter_mut().enumerate() {
            let candidates = &entries[place * len * masks.len()..][..len * masks.len()];
            let mut found = [Lanes::<D>::splat(simd, 0); BLOCK];
            for (candidate, &mask) in candidates.chunks_exact(len).zip(&*masks) {
                for i in 0..len {
                    found[i] = found[i] | (candidate[i] & mask);
                }
            }
            for i in len..BLOCK {
                found[i] = found[i - len].shift_right(32);
                found[i - len] = found[i - len] & ones.shift_right(32);
            }
            *block = found;
        }
    }
}
