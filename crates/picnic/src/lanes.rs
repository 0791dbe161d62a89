//! Byte strings of 32 repetitions, side by side.
//!
//! A [`Row`] holds the same eight bytes of every lane's string, each as a big-endian word. So the
//! strings `01 02 .. 09` and `11 12 .. 19` in lanes 0 and 1 are the rows
//!
//! ```text
//! [0x0102030405060708, 0x1112131415161718, ..]
//! [0x09.............., 0x19.............., ..]
//! ```
//!
//! where the dots stand for bytes past the end of the string, which may have any value. A vector
//! loaded from a row holds the same word of several Keccak states, and shifting that vector moves
//! bits along the strings.

use alloc::vec::Vec;

pub(crate) use tatu_lowmc::shares::{LANES, Row, Share};
use tatu_simd_util::wiped::WipedBuffer;

pub(crate) const ZERO_SHARE: Share = [[0; LANES]; 4];

/// A string of `len` bytes in each lane.
pub(crate) struct Strings<'a> {
    pub(crate) rows: &'a mut [Row],
    pub(crate) len: usize,
}

impl<'a> Strings<'a> {
    /// The strings of `len` bytes that start `rows`.
    pub(crate) fn within(rows: &'a mut [Row], len: usize) -> Self {
        Self { rows: &mut rows[..len.div_ceil(8)], len }
    }

    /// Replaces the start of one lane's string, and clears the rest of the last word that it touches.
    pub(crate) fn write(&mut self, lane: usize, bytes: &[u8]) {
        debug_assert!(bytes.len() <= self.len);
        let (words, rest) = bytes.as_chunks();
        for (row, word) in self.rows.iter_mut().zip(words) {
            row[lane] = u64::from_be_bytes(*word);
        }
        if !rest.is_empty() {
            self.rows[words.len()][lane] = first_word(rest);
        }
    }

    /// Reads the start of one lane's string.
    pub(crate) fn read(&self, lane: usize, bytes: &mut [u8]) {
        debug_assert!(bytes.len() <= self.len);
        let (words, rest) = bytes.as_chunks_mut();
        for (row, word) in self.rows.iter().zip(&mut *words) {
            *word = row[lane].to_be_bytes();
        }
        for (i, byte) in rest.iter_mut().enumerate() {
            *byte = (self.rows[words.len()][lane] >> (56 - 8 * i)) as u8;
        }
    }

    /// Appends one lane's string to `bytes`.
    pub(crate) fn append_to(&self, lane: usize, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + self.len, 0);
        self.read(lane, &mut bytes[start..]);
    }

    pub(crate) fn clear_lane(&mut self, lane: usize) {
        self.rows.iter_mut().for_each(|row| row[lane] = 0);
    }

    /// Replaces the strings by the start of those in `rows`.
    pub(crate) fn copy_from(&mut self, rows: &[Row]) {
        self.rows.copy_from_slice(&rows[..self.rows.len()]);
    }

    /// Clears all that follows the first `bits` bits, which end in the last row.
    pub(crate) fn clear_after(&mut self, bits: usize) {
        debug_assert_eq!(bits.div_ceil(64), self.rows.len());
        let kept = u64::MAX << (bits.next_multiple_of(64) - bits);
        self.rows[self.rows.len() - 1].iter_mut().for_each(|word| *word &= kept);
    }

    /// XORs each string with the start of the one in `rows`.
    pub(crate) fn add(&mut self, rows: &[Row]) {
        let words = rows[..self.rows.len()].as_flattened();
        self.rows.as_flattened_mut().iter_mut().zip(words).for_each(|(sum, word)| *sum ^= word);
    }

    /// XORs every string with `bytes`.
    pub(crate) fn add_to_each(&mut self, bytes: &[u8]) {
        debug_assert_eq!(bytes.len(), self.len);
        for (row, word) in self.rows.iter_mut().zip(bytes.chunks(8).map(first_word)) {
            row.iter_mut().for_each(|sum| *sum ^= word);
        }
    }

    /// The strings as LowMC takes them. They have at most 256 bits.
    pub(crate) fn to_share(&self) -> Share {
        let mut share = ZERO_SHARE;
        share[..self.rows.len()].copy_from_slice(self.rows);
        share
    }
}

/// The first eight bytes, or all there are and then zeros, as a big-endian word.
#[inline(always)]
pub(crate) fn first_word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(word) => u64::from_be_bytes(*word),
        None => bytes.iter().rev().fold(0, |word, &byte| word >> 8 | u64::from(byte) << 56),
    }
}

/// A row with a number in each of the first lanes, as two little-endian bytes.
pub(crate) fn numbers(values: impl IntoIterator<Item = usize>) -> Row {
    let mut row = [0; LANES];
    for (word, value) in row.iter_mut().zip(values) {
        *word = first_word(&number(value));
    }
    row
}

/// A number as the hashes take it.
pub(crate) fn number(value: usize) -> [u8; 2] {
    debug_assert!(value <= u16::MAX.into());
    (value as u16).to_le_bytes()
}

/// One wiped allocation for many [`Strings`]. With one for each, the allocator would hand its pages
/// back to the system after every signature, and fault them in again for the next.
pub(crate) struct Memory(WipedBuffer<u64>);

impl Memory {
    /// Zeros for `copies` times what `lay_out` takes.
    pub(crate) fn new(copies: usize, lay_out: impl FnOnce(&mut Allocator<'static>)) -> Self {
        let mut measure = Allocator { free: None, taken: 0 };
        lay_out(&mut measure);
        Self(WipedBuffer::zeroed(copies * measure.taken * LANES))
    }

    /// Hands the memory out from its start, so the same calls give the same strings again.
    pub(crate) fn allocator(&mut self) -> Allocator<'_> {
        Allocator { free: Some(self.0.as_chunks_mut().0), taken: 0 }
    }
}

/// Hands out the part of a [`Memory`] that is still free.
pub(crate) struct Allocator<'a> {
    /// `None` while the memory is being measured.
    free: Option<&'a mut [Row]>,
    taken: usize,
}

impl<'a> Allocator<'a> {
    pub(crate) fn take(&mut self, len: usize) -> Strings<'a> {
        let count = len.div_ceil(8);
        self.taken += count;
        let rows =
            self.free.as_mut().map(|free| free.split_off_mut(..count).expect("it was measured"));
        Strings { rows: rows.unwrap_or_default(), len }
    }
}
