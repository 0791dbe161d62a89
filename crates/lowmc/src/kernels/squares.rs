//! The [transpositions](super::transpose) of a full group of blocks, done within registers. Each lane
//! takes 16 bytes of every block. If the block's length is not a multiple of 16, the last lane
//! overlaps the one before it.

use tatu_simd_util::bytes::{Bytes, Shuffle};

const LANE: usize = 16;

/// Whether `strings` are `blocks` strings that each fill a lane.
#[inline(always)]
pub(super) fn fit(blocks: usize, strings: &[u8], length: usize) -> bool {
    length >= LANE && strings.len() == blocks * length
}

/// A single last byte, as 129 bits have, is moved faster by itself.
#[inline(always)]
fn squares(length: usize) -> usize {
    (length - 1).div_ceil(LANE)
}

/// Writes byte 0 of as many strings as a vector has bytes, then byte 1 of each, and so on.
#[inline(always)]
pub(super) fn to_runs<S: Shuffle>(simd: S, strings: &[u8], length: usize, runs: &mut [u8]) {
    let width = S::Bytes::LEN;
    if length % LANE == 1 {
        let last = &mut runs[(length - 1) * width..][..width];
        (0..width).for_each(|block| last[block] = strings[(block + 1) * length - 1]);
    }
    for square in 0..squares(length) {
        let start = (square * LANE).min(length - LANE);
        let mut square = [S::Bytes::splat(simd, 0); LANE];
        for i in 0..LANE {
            square[i] = S::Bytes::load_lanes(simd, &strings[i * length + start..], LANE * length);
        }
        let (square, runs) = (turn(square), &mut runs[start * width..][..LANE * width]);
        for i in 0..LANE {
            square[i].store(&mut runs[i * width..]);
        }
    }
}

/// Undoes [`to_runs`].
#[inline(always)]
pub(super) fn from_runs<S: Shuffle>(simd: S, strings: &mut [u8], length: usize, runs: &[u8]) {
    let width = S::Bytes::LEN;
    if length % LANE == 1 {
        let last = &runs[(length - 1) * width..][..width];
        (0..width).for_each(|block| strings[(block + 1) * length - 1] = last[block]);
    }
    for square in 0..squares(length) {
        let start = (square * LANE).min(length - LANE);
        let runs = &runs[start * width..][..LANE * width];
        let mut square = [S::Bytes::splat(simd, 0); LANE];
        for i in 0..LANE {
            square[i] = S::Bytes::load(simd, &runs[i * width..]);
        }
        let square = turn(square);
        for i in 0..LANE {
            square[i].store_lanes(&mut strings[i * length + start..], LANE * length);
        }
    }
}

/// Writes a byte for each bit of eight strings, with the first string's bit at its top. The vectors
/// have one lane or two.
#[inline(always)]
pub(super) fn to_bits<S: Shuffle>(simd: S, strings: &[u8], length: usize, bits: &mut [u8]) {
    debug_assert!(S::Bytes::LEN <= 2 * LANE && fit(8, strings, length));
    for start in (0..length).step_by(S::Bytes::LEN) {
        let (start, stride) = lanes_from(start, length);
        let mut rows = [S::Bytes::splat(simd, 0); 8];
        for i in 0..8 {
            rows[i] = S::Bytes::load_lanes(simd, &strings[i * length + start..], stride);
        }
        let rows = interleave(interleave(interleave(turn_bits(simd, rows))));
        for i in 0..8 {
            rows[i].store_lanes(&mut bits[8 * start + LANE * i..], 8 * stride);
        }
    }
}

/// Undoes [`to_bits`].
#[inline(always)]
pub(super) fn from_bits<S: Shuffle>(simd: S, strings: &mut [u8], length: usize, bits: &[u8]) {
    debug_assert!(S::Bytes::LEN <= 2 * LANE && fit(8, strings, length));
    for start in (0..length).step_by(S::Bytes::LEN) {
        let (start, stride) = lanes_from(start, length);
        let mut rows = [S::Bytes::splat(simd, 0); 8];
        for i in 0..8 {
            rows[i] = S::Bytes::load_lanes(simd, &bits[8 * start + LANE * i..], 8 * stride);
        }
        let rows = turn_bits(simd, turn(rows));
        for i in 0..8 {
            rows[i].store_lanes(&mut strings[i * length + start..], stride);
        }
    }
}

/// Where a first lane starts, and how much later a second does, so that both end within `length`.
#[inline(always)]
fn lanes_from(start: usize, length: usize) -> (usize, usize) {
    let start = start.min(length - LANE);
    (start, LANE.min(length - LANE - start))
}

/// In each lane, moves the top bit of a byte's index, counted through all the rows, to the bottom.
#[inline(always)]
pub(super) fn interleave<B: Bytes, const ROWS: usize>(rows: [B; ROWS]) -> [B; ROWS] {
    let mut mixed = rows;
    for i in 0..ROWS / 2 {
        [mixed[2 * i], mixed[2 * i + 1]] = rows[i].interleave(rows[ROWS / 2 + i]);
    }
    mixed
}

/// Moves four bits: that transposes 16 rows, and undoes three interleavings of 8 rows.
#[inline(always)]
pub(super) fn turn<B: Bytes, const ROWS: usize>(rows: [B; ROWS]) -> [B; ROWS] {
    interleave(interleave(interleave(interleave(rows))))
}

/// In each byte, bit `7 - i` of row `j` changes places with bit `7 - j` of row `i`.
#[inline(always)]
pub(super) fn turn_bits<S: Shuffle>(simd: S, rows: [S::Bytes; 8]) -> [S::Bytes; 8] {
    swap_bits(simd, swap_bits(simd, swap_bits(simd, rows, 1, 0x55), 2, 0x33), 4, 0x0f)
}

#[inline(always)]
fn swap_bits<S: Shuffle>(
    simd: S,
    mut rows: [S::Bytes; 8],
    distance: usize,
    mask: u8,
) -> [S::Bytes; 8] {
    let (shift, mask) = (distance as u32, S::Bytes::splat(simd, mask));
    for pair in 0..4 {
        let first = pair + pair / distance * distance;
        let second = first + distance;
        let difference = (rows[first] ^ rows[second].shift_right_u16(shift)) & mask;
        rows[first] = rows[first] ^ difference;
        rows[second] = rows[second] ^ difference.shift_left_u16(shift);
    }
    rows
}
