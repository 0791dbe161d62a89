//! Transpositions of bytes and of bits.
//!
//! Interleaving the two halves of an array moves the top bit of each index to the bottom. Start with
//! blocks of any length that lie end to end, and interleave `log2(blocks)` times. The result is a
//! series of *runs*, each of which holds the same byte of every block.

use tatu_simd_util::bytes::{Bytes, Shuffle};

use super::regions::regions;

/// Writes byte 0 of each of `blocks` strings to `to`, then byte 1 of each, and so on.
#[inline(always)]
pub(super) fn to_runs<S: Shuffle>(
    simd: S,
    blocks: usize,
    strings: &[u8],
    length: usize,
    memory: &mut [u8],
    to: usize,
    spare: usize,
) {
    debug_assert!(blocks.is_power_of_two() && strings.len() <= blocks * length);
    let (half, width) = (blocks * length / 2, S::Bytes::LEN);
    let span = 2 * half.next_multiple_of(width);
    let (mut source, mut target) =
        if blocks.ilog2().is_multiple_of(2) { (to, spare) } else { (spare, to) };
    memory[source..][..strings.len()].copy_from_slice(strings);
    for _ in 0..blocks.ilog2() {
        let (input, output) = regions(memory, source..source + span, target..target + span);
        for (i, output) in output.chunks_exact_mut(2 * width).enumerate() {
            let [first, second] = S::Bytes::load(simd, &input[i * width..])
                .zip(S::Bytes::load(simd, &input[half + i * width..]));
            first.store(output);
            second.store(&mut output[width..]);
        }
        (source, target) = (target, source);
    }
}

/// Undoes [`to_runs`], spoiling `from`.
#[inline(always)]
pub(super) fn from_runs<S: Shuffle>(
    simd: S,
    blocks: usize,
    strings: &mut [u8],
    length: usize,
    memory: &mut [u8],
    from: usize,
    spare: usize,
) {
    debug_assert!(blocks.is_power_of_two() && strings.len() <= blocks * length);
    let (half, width) = (blocks * length / 2, S::Bytes::LEN);
    let span = 2 * half.next_multiple_of(width);
    let (mut source, mut target) = (from, spare);
    for _ in 0..blocks.ilog2() {
        let (input, output) = regions(memory, source..source + span, target..target + span);
        // Backwards, since the last vector of the first half runs into the second.
        for (i, input) in input.chunks_exact(2 * width).enumerate().rev() {
            let [even, odd] =
                S::Bytes::load(simd, input).unzip(S::Bytes::load(simd, &input[width..]));
            even.store(&mut output[i * width..]);
            odd.store(&mut output[half + i * width..]);
        }
        (source, target) = (target, source);
    }
    strings.copy_from_slice(&memory[source..][..strings.len()]);
}

/// Turns one byte of eight blocks into eight bits of the state, each for all the blocks, and back:
/// bit `7 - i` of byte `j` changes places with bit `7 - j` of byte `i`.
#[inline(always)]
pub(super) fn bits(bytes: [u8; 8]) -> [u8; 8] {
    let mut word = u64::from_le_bytes(bytes);
    for (distance, mask) in
        [(9, 0x0055_0055_0055_0055), (18, 0x0000_3333_0000_3333), (36, 0x0f0f_0f0f)]
    {
        let difference = (word ^ word >> distance) & mask;
        word ^= difference ^ difference << distance;
    }
    word.to_le_bytes()
}

/// Eight bytes of zeros or ones, one for each bit of `byte` from the top.
#[inline(always)]
pub(super) fn widen(byte: u8) -> [u8; 8] {
    // The copies lie nine bits apart, so they do not overlap, and bit `7 - i` of copy `i` tops byte `i`.
    let ones = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101;
    ones.wrapping_mul(0xff).to_le_bytes()
}
