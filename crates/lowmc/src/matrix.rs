//! Public matrices over GF(2). Branches and addresses may depend on their contents.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use tatu_common::guard;

use crate::error::{Error, LIMIT};
use crate::padding::check_string;

/// Rows are padded to these, so that adding two is a few vector operations.
type Chunk = [u64; 4];

/// A matrix over GF(2). Bit `i` of its product with `x` is the XOR over `j` of `get(i, j) & x[j]`.
///
/// ```
/// let first = &tatu_lowmc::Lowmc129_129_4::instance().linear_layers()[0];
/// assert_eq!((first.rows(), first.columns()), (129, 129));
/// assert_eq!(first.get(5, 0), first.row(5)[0] >= 0x80);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Matrix {
    columns: usize,
    /// Column 0 is the top bit of a row's first word, and all padding is zero.
    chunks: Vec<Chunk>,
}

impl Matrix {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.chunks.len() / self.stride()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One entry. Panics outside the matrix.
    pub fn get(&self, row: usize, column: usize) -> bool {
        assert!(column < self.columns, "the matrix has {} columns", self.columns);
        bit(self.chunks_of(row), column) == 1
    }

    /// One row, packed as a block or key is. Panics outside the matrix.
    pub fn row(&self, row: usize) -> Vec<u8> {
        let words = self.chunks_of(row).as_flattened().iter();
        words.flat_map(|word| word.to_be_bytes()).take(self.columns.div_ceil(8)).collect()
    }

    /// The product with `vector`, which has a bit for each column. It and the result are packed as a
    /// block is, with zero padding. No branch or address depends on `vector`.
    ///
    /// The product is linear, so each party can apply it to its own XOR share.
    ///
    /// ```
    /// let matrix = &tatu_lowmc::Lowmc128_128_20::instance().key_matrices()[0];
    /// let only_bit_0 = (1u128 << 127).to_be_bytes();
    /// let column_0 = matrix.multiply(&only_bit_0)?;
    /// assert_eq!(column_0[0] >= 0x80, matrix.get(0, 0));
    /// # Ok::<(), tatu_lowmc::Error>(())
    /// ```
    pub fn multiply(&self, vector: &[u8]) -> Result<Vec<u8>, Error> {
        check_string(vector, self.columns)?;
        let mut product = vec![0; self.rows().div_ceil(8)];
        guard::ONE_BLOCK.run(|| {
            let mut words = [[0; 8]; LIMIT / 64];
            words.as_flattened_mut()[..vector.len()].copy_from_slice(vector);
            for row in 0..self.rows() {
                let pairs = self.chunks_of(row).as_flattened().iter().zip(&words);
                let sum = pairs
                    .fold(0, |sum, (entries, word)| sum ^ (entries & u64::from_be_bytes(*word)));
                product[row / 8] |= (sum.count_ones() as u8 & 1) << (7 - row % 8);
            }
        });
        Ok(product)
    }

    pub(crate) fn zero(rows: usize, columns: usize) -> Self {
        Self { columns, chunks: vec![[0; 4]; rows * columns.div_ceil(256)] }
    }

    /// Calls `word(row, position)` for each word in order. Bits beyond the last column are dropped.
    pub(crate) fn from_words(
        rows: usize,
        columns: usize,
        mut word: impl FnMut(usize, usize) -> u64,
    ) -> Self {
        let mut matrix = Self::zero(rows, columns);
        for (row, chunks) in matrix.chunks.chunks_exact_mut(columns.div_ceil(256)).enumerate() {
            for position in 0..columns.div_ceil(64) {
                let unused = (64 * position + 64).saturating_sub(columns);
                chunks.as_flattened_mut()[position] = word(row, position) >> unused << unused;
            }
        }
        matrix
    }

    pub(crate) fn identity(size: usize) -> Self {
        Self::from_words(size, size, |row, position| {
            u64::from(row / 64 == position) << (63 - row % 64)
        })
    }

    /// 64 entries of a row, from column `64 * position`. All outside the matrix is zero.
    #[inline]
    pub(crate) fn word(&self, row: usize, position: usize) -> u64 {
        let words = self.chunks.as_flattened();
        let is_inside = position < 4 * self.stride();
        words.get(4 * row * self.stride() + position).filter(|_| is_inside).map_or(0, |&word| word)
    }

    /// Up to 8 entries of a row, from `column`, the first highest. All outside the matrix is zero.
    #[inline]
    pub(crate) fn bits(&self, row: usize, column: usize, count: usize) -> u8 {
        debug_assert!((1..=8).contains(&count));
        let mut bits = self.word(row, column / 64) << (column % 64);
        if column % 64 + count > 64 {
            bits |= self.word(row, column / 64 + 1) >> (64 - column % 64);
        }
        (bits >> (64 - count)) as u8
    }

    /// The top left corner, or the matrix with zeros added.
    pub(crate) fn resized(&self, rows: usize, columns: usize) -> Self {
        Self::from_words(rows, columns, |row, position| self.word(row, position))
    }

    /// Puts the rows of `lower` under those of `self`.
    pub(crate) fn append(&mut self, lower: &Self) {
        debug_assert_eq!(self.columns, lower.columns);
        self.chunks.extend_from_slice(&lower.chunks);
    }

    /// Adds `left * right` to `self`.
    pub(crate) fn add_product(&mut self, left: &Self, right: &Self) {
        let stride = self.stride();
        for (row, sum) in self.chunks.chunks_exact_mut(stride).enumerate() {
            for (position, mut word) in
                left.chunks_of(row).as_flattened().iter().copied().enumerate()
            {
                while word != 0 {
                    add_if(
                        1,
                        right.chunks_of(64 * position + 63 - word.trailing_zeros() as usize),
                        sum,
                    );
                    word &= word - 1;
                }
            }
        }
    }

    pub(crate) fn times(&self, right: &Self) -> Self {
        let mut product = Self::zero(self.rows(), right.columns);
        product.add_product(self, right);
        product
    }

    /// The product with a column, which is given and returned as a matrix of one row.
    pub(crate) fn times_column(&self, column: &Self) -> Self {
        let entry = |row| {
            let products = (0..4 * self.stride())
                .map(|position| self.word(row, position) & column.word(0, position));
            u64::from(products.fold(0, |sum, word| sum ^ word).count_ones() % 2)
        };
        Self::from_words(1, self.rows(), |_, position| {
            (0..64).fold(0, |word, i| word << 1 | entry(64 * position + i))
        })
    }

    pub(crate) fn has_full_rank(&self) -> bool {
        let (mut chunks, stride, mut rank) = (self.chunks.clone(), self.stride(), 0);
        let mut remaining = &mut chunks[..];
        while let Some(pivot_row) = remaining.split_off_mut(..stride) {
            let Some(column) = leading_column(pivot_row) else { continue };
            eliminate(pivot_row, column, remaining);
            rank += 1;
        }
        rank == self.rows().min(self.columns)
    }

    /// The inverse of a matrix that has one.
    pub(crate) fn inverse(&self) -> Self {
        let (size, stride) = (self.columns, self.stride());
        let identity = Self::identity(size);
        let mut joined = Vec::from_iter(
            (0..size)
                .flat_map(|row| [self.chunks_of(row), identity.chunks_of(row)])
                .flatten()
                .copied(),
        );
        for row in 0..size {
            let (above, rest) = joined.split_at_mut(2 * stride * row);
            let (pivot_row, below) = rest.split_at_mut(2 * stride);
            let column = leading_column(&pivot_row[..stride]).expect("the matrix has full rank");
            eliminate(pivot_row, column, above);
            eliminate(pivot_row, column, below);
        }
        // The left half is now a permutation, which says where each row of the right half belongs.
        let mut inverse = identity;
        for (left, right) in joined.chunks_exact(2 * stride).map(|row| row.split_at(stride)) {
            let row = leading_column(left).expect("the matrix has full rank");
            inverse.chunks[row * stride..][..stride].copy_from_slice(right);
        }
        inverse
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(&self.chunks[..])
    }

    #[inline]
    fn stride(&self) -> usize {
        self.columns.div_ceil(256)
    }

    #[inline]
    fn chunks_of(&self, row: usize) -> &[Chunk] {
        &self.chunks[row * self.stride()..][..self.stride()]
    }
}

#[inline]
fn bit(row: &[Chunk], column: usize) -> u64 {
    row.as_flattened()[column / 64] >> (63 - column % 64) & 1
}

fn leading_column(row: &[Chunk]) -> Option<usize> {
    let (position, word) = row.as_flattened().iter().enumerate().find(|(_, word)| **word != 0)?;
    Some(64 * position + word.leading_zeros() as usize)
}

/// Clears `column` in each of `rows`.
fn eliminate(pivot_row: &[Chunk], column: usize, rows: &mut [Chunk]) {
    #[inline(always)]
    fn with_stride(stride: usize, pivot_row: &[Chunk], column: usize, rows: &mut [Chunk]) {
        for row in rows.chunks_exact_mut(stride) {
            add_if(bit(row, column), &pivot_row[..stride], row);
        }
    }
    // This is most of the time to generate an instance, so the usual strides get their own loops.
    match pivot_row.len() {
        1 => with_stride(1, pivot_row, column, rows),
        2 => with_stride(2, pivot_row, column, rows),
        stride => with_stride(stride, pivot_row, column, rows),
    }
}

/// By mask, as a branch on a random bit is mispredicted half the time.
#[inline(always)]
fn add_if(condition: u64, row: &[Chunk], sum: &mut [Chunk]) {
    let mask = tatu_simd_util::ct::barrier(condition.wrapping_neg());
    for (sum, chunk) in sum.iter_mut().zip(row) {
        *sum = core::array::from_fn(|i| sum[i] ^ (chunk[i] & mask));
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Matrix({} x {})", self.rows(), self.columns)
    }
}
