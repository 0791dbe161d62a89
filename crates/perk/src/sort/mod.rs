//! Constant-time sorting of `i32` and `u32`, after D. J. Bernstein's djbsort.
//!
//! The sorts are *sorting networks*: the length alone decides which positions are compared, so no
//! branch and no address depends on the data. They take O(n log² n) steps, work in place, and need no
//! allocator. They wipe their one scratch buffer. They do not wipe registers, or values that the
//! compiler spills from registers to the stack.
//!
//! ```
//! let mut values = [3, -1, i32::MAX, 0, i32::MIN];
//! tatu_perk::sort::sort(&mut values);
//! assert_eq!(values, [i32::MIN, -1, 0, 3, i32::MAX]);
//! ```

#[macro_use]
mod vectors;

mod network;
mod registers;
mod rows;

pub use tatu_simd_util::Backend;
use tatu_simd_util::order::Order;
use tatu_simd_util::{Kernel, Simd, Vector};

use rows::{Array, Columns, Lanes};
pub use vectors::LANES;

/// An integer that can be sorted: `i32` or `u32`.
///
/// It is sealed. The items of `Bits` are internal, and may change.
pub trait Word: sealed::Bits {}

impl Word for i32 {}
impl Word for u32 {}

mod sealed {
    #[doc(hidden)]
    pub trait Bits: Sized {
        /// Flipping these bits turns the type's order into that of `u32`.
        const SIGN: u32;

        fn bits(values: &mut [Self]) -> &mut [u32];
    }

    impl Bits for i32 {
        const SIGN: u32 = 1 << 31;

        fn bits(values: &mut [i32]) -> &mut [u32] {
            tatu_simd_util::order::as_unsigned(values)
        }
    }

    impl Bits for u32 {
        const SIGN: u32 = 0;

        fn bits(values: &mut [u32]) -> &mut [u32] {
            values
        }
    }
}

/// Sorts `values` in ascending order, on the fastest backend that this CPU has.
///
/// The [module's page](self) has an example.
pub fn sort<T: Word>(values: &mut [T]) {
    sort_on(Backend::detect(), values);
}

/// [`sort`] on a given backend.
///
/// ```
/// use tatu_perk::sort::{Backend, sort_on};
///
/// let mut values = [u32::MAX, 7, 0];
/// sort_on(Backend::Portable, &mut values);
/// assert_eq!(values, [0, 7, u32::MAX]);
/// ```
pub fn sort_on<T: Word>(backend: Backend, values: &mut [T]) {
    Job { words: T::bits(values), sign: T::SIGN, one_array: true }.run_on(backend);
}

/// Sorts [`LANES`] arrays of equal length, each in ascending order: `rows[i][lane]` is element `i`
/// of array `lane`. This needs no shuffles, so short arrays take less time each than with [`sort`].
///
/// ```
/// use tatu_perk::sort::{LANES, sort_lanes};
///
/// let mut rows = [[5; LANES], [2; LANES]];
/// rows[0][3] = -9;
/// sort_lanes(&mut rows);
/// assert_eq!(rows.map(|row| row[0]), [2, 5]);
/// assert_eq!(rows.map(|row| row[3]), [-9, 2]);
/// ```
pub fn sort_lanes<T: Word>(rows: &mut [[T; LANES]]) {
    sort_lanes_on(Backend::detect(), rows);
}

/// [`sort_lanes`] on a given backend.
///
/// ```
/// use tatu_perk::sort::{Backend, LANES, sort_lanes_on};
///
/// let mut rows = [[5; LANES], [2; LANES]];
/// sort_lanes_on(Backend::Portable, &mut rows);
/// assert_eq!(rows, [[2; LANES], [5; LANES]]);
/// ```
pub fn sort_lanes_on<T: Word>(backend: Backend, rows: &mut [[T; LANES]]) {
    let words = T::bits(rows.as_flattened_mut());
    Job { words, sign: T::SIGN, one_array: false }.run_on(backend);
}

/// Sorts each lane on its own, in ascending order.
#[allow(dead_code, reason = "only the signature scheme calls it, which needs `alloc`")]
pub(crate) fn sort_columns<S: Simd>(simd: S, rows: &mut [S::U32]) {
    network::sort::<S, Columns>(simd, S::U32::as_words(rows), 0);
}

/// Sorts one array in ascending order.
#[allow(dead_code, reason = "only the signature scheme calls it, which needs `alloc`")]
pub(crate) fn sort_words<S: Simd>(simd: S, words: &mut [u32]) {
    network::sort::<S, Array>(simd, words, 0);
}

struct Job<'a> {
    words: &'a mut [u32],
    sign: u32,
    one_array: bool,
}

impl Job<'_> {
    /// Not generic, so that the networks are compiled once, in this crate.
    #[inline(never)]
    fn run_on(self, backend: Backend) {
        if !self.words.is_empty() {
            backend.run(self);
        }
    }
}

impl Kernel for Job<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        const { assert!(LANES.is_multiple_of(S::U32::LANES)) };
        if self.one_array {
            network::sort::<S, Array>(simd, self.words, self.sign);
        } else {
            for lane in (0..LANES).step_by(S::U32::LANES) {
                network::sort::<S, Lanes>(simd, &mut self.words[lane..], self.sign);
            }
        }
    }
}
