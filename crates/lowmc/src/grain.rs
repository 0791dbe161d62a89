//! The bit stream from which the matrices and constants are drawn. It comes from Grain's LFSR, used
//! as a self-shrinking generator.
//!
//! The sequence starts with 80 ones, and `z[t + 80]` is the XOR of `z[t + tap]` over the taps.
//! Squaring a polynomial over GF(2) doubles its exponents, so the same recurrence holds for bits
//! that are 64 times as far apart: that is, for whole words of the sequence.

use crate::Matrix;

const DEGREE: usize = 80;
const TAPS: [usize; 6] = [0, 13, 23, 38, 51, 62];
/// The initial bits and the first 160 computed ones.
const SKIPPED: usize = 240;

/// What four pairs of bits give, first bit highest, and how many bits that is: a pair that starts
/// with a one gives its second bit.
const SHRUNK: [(u8, u8); 256] = {
    let mut table = [(0, 0); 256];
    let mut byte = 1;
    while byte < 256 {
        let (bits, count) = table[byte / 4];
        table[byte] =
            if byte & 2 == 0 { (bits, count) } else { (bits << 1 | byte as u8 & 1, count + 1) };
        byte += 1;
    }
    table
};

pub(crate) struct Grain {
    /// The current 80 words of the sequence, and room for the next 80.
    words: [u64; 2 * DEGREE],
    next: usize,
    /// The low `available` bits are output that has not been taken.
    output: u128,
    available: u32,
}

impl Grain {
    pub(crate) fn new() -> Self {
        let mut window = (1u128 << DEGREE) - 1;
        let mut words = [0; 2 * DEGREE];
        for position in 0..SKIPPED + 64 * DEGREE {
            if let Some(bit) = position.checked_sub(SKIPPED) {
                words[bit / 64] = words[bit / 64] << 1 | window as u64 & 1;
            }
            let feedback = TAPS.iter().fold(0, |sum, tap| sum ^ window >> tap) & 1;
            window = window >> 1 | feedback << (DEGREE - 1);
        }
        Self { words, next: 0, output: 0, available: 0 }
    }

    /// Fills a matrix row by row.
    pub(crate) fn matrix(&mut self, rows: usize, columns: usize) -> Matrix {
        Matrix::from_words(rows, columns, |_, word| self.take((columns - 64 * word).min(64) as u32))
    }

    /// Draws whole matrices until one has the highest possible rank.
    pub(crate) fn matrix_of_full_rank(&mut self, rows: usize, columns: usize) -> Matrix {
        loop {
            let candidate = self.matrix(rows, columns);
            if candidate.has_full_rank() {
                return candidate;
            }
        }
    }

    /// The next `count` bits, from 1 to 64, at the top of a word.
    fn take(&mut self, count: u32) -> u64 {
        while self.available < count {
            let (mut bits, mut length) = (0u64, 0);
            for byte in self.next_word().to_be_bytes() {
                let (more_bits, more) = SHRUNK[usize::from(byte)];
                (bits, length) = (bits << more | u64::from(more_bits), length + u32::from(more));
            }
            self.output = self.output << length | u128::from(bits);
            self.available += length;
        }
        self.available -= count;
        ((self.output >> self.available) as u64) << (64 - count)
    }

    fn next_word(&mut self) -> u64 {
        if self.next == DEGREE {
            for t in 0..DEGREE {
                self.words[t + DEGREE] = TAPS.iter().fold(0, |sum, tap| sum ^ self.words[t + tap]);
            }
            self.words.copy_within(DEGREE.., 0);
            self.next = 0;
        }
        self.next += 1;
        self.words[self.next - 1]
    }
}
