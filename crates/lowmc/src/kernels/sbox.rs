//! The S-box layer, with the state's bits left in their order.
//!
//! A box takes the bits `c, b, a`, in that order, and changes them by `a | b`, `a & !c` and `b & c`.
//! Its inverse changes them by `a | b`, `a & c` and `b & !c`. So each bit's change is a formula of
//! its neighbours, and three masks pick the formula that fits its place.

use core::ops::{BitAnd, BitOr, BitXor};

use tatu_simd_util::bytes::{Bytes, Shuffle};

pub(super) struct Layer<'a> {
    /// The places of the `c`, `b` and `a` bits.
    pub(super) masks: [&'a [u8]; 3],
    /// In bytes of memory.
    pub(super) length: usize,
    pub(super) is_inverse: bool,
    /// Whether the result is the output, or only its difference from the input.
    pub(super) keeps_input: bool,
}

impl Layer<'_> {
    /// `around` holds, in each bit's place, the bits from two before it to two after it.
    #[inline(always)]
    pub(super) fn apply<T>(&self, around: [T; 5], masks: [T; 3]) -> T
    where
        T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
    {
        let ([second_last, last, this, next, second_next], [at_c, at_b, at_a]) = (around, masks);
        let (a_and_c, b_and_c) = (next & last, last & second_last);
        let (of_b, of_a) =
            if self.is_inverse { (a_and_c, b_and_c ^ last) } else { (a_and_c ^ next, b_and_c) };
        let change = (at_c & (next | second_next)) | (at_b & of_b) | (at_a & of_a);
        if self.keeps_input { this ^ change } else { change }
    }

    /// For layouts in which a byte of memory is a byte of one block, and that block's next byte is
    /// `distance` further.
    #[inline(always)]
    pub(super) fn on_bytes<S: Shuffle>(
        &self,
        simd: S,
        distance: usize,
        memory: &mut [u8],
        from: usize,
        to: usize,
    ) {
        for at in (0..self.length).step_by(S::Bytes::LEN) {
            let window = &memory[from + at - distance..][..2 * distance + S::Bytes::LEN];
            let before = S::Bytes::load(simd, window);
            let this = S::Bytes::load(simd, &window[distance..]);
            let after = S::Bytes::load(simd, &window[2 * distance..]);
            let around = [
                join(simd, before, this, 6),
                join(simd, before, this, 7),
                this,
                join(simd, this, after, 1),
                join(simd, this, after, 2),
            ];
            self.apply(around, self.vector_masks(simd, at)).store(&mut memory[to + at..]);
        }
    }

    #[inline(always)]
    pub(super) fn vector_masks<S: Shuffle>(&self, simd: S, at: usize) -> [S::Bytes; 3] {
        let [c, b, a] = self.masks;
        [
            S::Bytes::load(simd, &c[at..]),
            S::Bytes::load(simd, &b[at..]),
            S::Bytes::load(simd, &a[at..]),
        ]
    }
}

/// In each byte, the eight bits that start `skipped` bits into `first` followed by `second`.
#[inline(always)]
fn join<S: Shuffle>(simd: S, first: S::Bytes, second: S::Bytes, skipped: u32) -> S::Bytes {
    let (high, low) = (first.shift_left_u16(skipped), second.shift_right_u16(8 - skipped));
    ((high ^ low) & S::Bytes::splat(simd, 0xff << skipped)) ^ low
}
