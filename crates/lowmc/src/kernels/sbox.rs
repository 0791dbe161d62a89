//! The S-box layer, computed without reordering the state's bits.
//!
//! An S-box takes the bits `c, b, a`, in that order, and XORs them with `a | b`, `a & !c` and
//! `b & c`. Its inverse XORs them with `a | b`, `a & c` and `b & !c`. So the change to each bit is a
//! formula in the bits around it, and three masks select the right formula for each bit's position in
//! its S-box.

use core::ops::{BitAnd, BitOr, BitXor};

use tatu_simd_util::bytes::{Bytes, Shuffle};

use super::regions::regions;

pub(super) struct Layer<'a> {
    /// The places of the `c`, `b` and `a` bits.
    pub(super) masks: [&'a [u8]; 3],
    pub(super) sboxes: usize,
    /// In bytes of memory.
    pub(super) length: usize,
    pub(super) is_inverse: bool,
    /// Whether the result is the output, or only its difference from the input.
    pub(super) keeps_input: bool,
}

/// What the S-boxes add to each bit. `around` holds, in each bit's place, the bits from two before
/// it to two after it.
#[inline(always)]
pub(super) fn change<T>(is_inverse: bool, around: [T; 5], [at_c, at_b, at_a]: [T; 3]) -> T
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    let [second_last, last, _, next, second_next] = around;
    let (a_and_c, b_and_c) = (next & last, last & second_last);
    let (of_b, of_a) =
        if is_inverse { (a_and_c, b_and_c ^ last) } else { (a_and_c ^ next, b_and_c) };
    (at_c & (next | second_next)) | (at_b & of_b) | (at_a & of_a)
}

impl Layer<'_> {
    /// The layer's result, from the arguments of [`change`].
    #[inline(always)]
    pub(super) fn apply<T>(&self, around: [T; 5], masks: [T; 3]) -> T
    where
        T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
    {
        let change = change(self.is_inverse, around, masks);
        if self.keeps_input { around[2] ^ change } else { change }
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
            self.apply(around, load_masks(simd, self.masks, at)).store(&mut memory[to + at..]);
        }
    }

    /// Like [`on_bytes`](Self::on_bytes) at a distance of one vector, in about half the operations.
    #[inline(always)]
    pub(super) fn on_byte_triples<S: Shuffle>(
        &self,
        simd: S,
        memory: &mut [u8],
        from: usize,
        to: usize,
    ) {
        let width = S::Bytes::LEN;
        let length = self.length.next_multiple_of(3 * width);
        let (mut input, output) = regions(memory, from..from + length, to..to + length);
        let of_eight_boxes = places_of_eight_boxes(simd);
        for (i, output) in output.chunks_exact_mut(3 * width).enumerate() {
            let input = input.split_off(..3 * width).expect("it is as long as the output");
            if i < self.sboxes / 8 {
                self.on_triple(simd, input, output, of_eight_boxes);
            } else {
                let mut places = of_eight_boxes;
                for byte in 0..3 {
                    places[byte] = load_masks(simd, self.masks, (3 * i + byte) * width);
                }
                self.on_triple(simd, input, output, places);
            }
        }
    }

    /// `places` has the masks of each of the three bytes.
    #[inline(always)]
    fn on_triple<S: Shuffle>(
        &self,
        simd: S,
        input: &[u8],
        output: &mut [u8],
        places: [[S::Bytes; 3]; 3],
    ) {
        let (width, zero) = (S::Bytes::LEN, S::Bytes::splat(simd, 0));
        let mut bytes = [zero; 3];
        for i in 0..3 {
            bytes[i] = S::Bytes::load(simd, &input[i * width..]);
        }
        let change = change_of_triple(simd, self.is_inverse, bytes, places);
        for i in 0..3 {
            let kept = if self.keeps_input { bytes[i] } else { zero };
            (kept ^ change[i]).store(&mut output[i * width..]);
        }
    }
}

/// Where the `c`, `b` and `a` bits are in each of three bytes that are all S-boxes.
#[inline(always)]
pub(super) fn places_of_eight_boxes<S: Shuffle>(simd: S) -> [[S::Bytes; 3]; 3] {
    let (first, second) = (S::Bytes::splat(simd, 0x92), S::Bytes::splat(simd, 0x49));
    let third = S::Bytes::splat(simd, 0x24);
    [[first, second, third], [second, third, first], [third, first, second]]
}

/// What the S-boxes add to three bytes in a row, each of which has its masks in `places`.
///
/// The bytes hold eight boxes, and no two of their `c` bits have the same place in a byte. So those
/// merge into one byte, as do the `b` and the `a` bits, and a rotation lines them up.
#[inline(always)]
pub(super) fn change_of_triple<S: Shuffle>(
    simd: S,
    is_inverse: bool,
    mut bytes: [S::Bytes; 3],
    places: [[S::Bytes; 3]; 3],
) -> [S::Bytes; 3] {
    let [mut c, mut b, mut a] = [S::Bytes::splat(simd, 0); 3];
    for i in 0..3 {
        let [at_c, at_b, at_a] = places[i];
        [c, b, a] = [c | (bytes[i] & at_c), b | (bytes[i] & at_b), a | (bytes[i] & at_a)];
    }
    let (c, a) = (join(simd, c, c, 7), join(simd, a, a, 1));
    let (of_b, of_a) = if is_inverse { (a & c, (b & c) ^ b) } else { ((a & c) ^ a, b & c) };
    let (of_c, of_a) = (join(simd, a | b, a | b, 1), join(simd, of_a, of_a, 7));
    for i in 0..3 {
        let [at_c, at_b, at_a] = places[i];
        bytes[i] = (at_c & of_c) | (at_b & of_b) | (at_a & of_a);
    }
    bytes
}

#[inline(always)]
pub(super) fn load_masks<S: Shuffle>(simd: S, [c, b, a]: [&[u8]; 3], at: usize) -> [S::Bytes; 3] {
    [S::Bytes::load(simd, &c[at..]), S::Bytes::load(simd, &b[at..]), S::Bytes::load(simd, &a[at..])]
}

/// In each byte, the eight bits that start `skipped` bits into `first` followed by `second`.
#[inline(always)]
fn join<S: Shuffle>(simd: S, first: S::Bytes, second: S::Bytes, skipped: u32) -> S::Bytes {
    let (high, low) = (first.shift_left_u16(skipped), second.shift_right_u16(8 - skipped));
    ((high ^ low) & S::Bytes::splat(simd, 0xff << skipped)) ^ low
}
