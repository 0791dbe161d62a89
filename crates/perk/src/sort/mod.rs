//! Constant-time sorting of integers and floats of 32 and 64 bits, after D. J. Bernstein's djbsort.
//!
//! The sorts are *sorting networks*: the length alone decides which positions are compared, so no
//! branch and no address depends on the data. They take O(n log² n) steps, work in place, and need no
//! allocator. They wipe their scratch buffers. They do not wipe registers, or values that the
//! compiler spills from registers to the stack.
//!
//! ```
//! let mut values = [3, -1, i32::MAX, 0, i32::MIN];
//! tatu_perk::sort::sort(&mut values);
//! assert_eq!(values, [i32::MIN, -1, 0, 3, i32::MAX]);
//! ```
//!
//! | data | call |
//! |---|---|
//! | one array | [`sort`], [`sort_descending`] |
//! | many short arrays, end to end | [`sort_chunks`] |
//! | 16 arrays, side by side | [`sort_lanes`] |
//!
//! To sort values by a secret key, pack each key above its value in one word:
//!
//! ```
//! let pairs: [(u32, u32); 3] = [(30, 0), (10, 1), (20, 2)];
//! let mut words = pairs.map(|(key, value)| u64::from(key) << 32 | u64::from(value));
//! tatu_perk::sort::sort(&mut words);
//! assert_eq!(words.map(|word| word as u32), [1, 2, 0]);
//! ```
//!
//! The networks are compiled in the crate that calls them, and only for the calls and the word sizes
//! that it uses. They are slow unless that crate is optimised (`opt-level` 1 or more).

#[macro_use]
mod vectors;

mod chunks;
mod job;
mod network;
mod registers;
mod rows;
mod words;

pub use tatu_simd_util::Backend;

use job::{EndToEnd, Job, OneArray, SideBySide};
#[cfg(feature = "alloc")]
pub(crate) use job::{sort_columns, sort_words};
pub use vectors::LANES;
pub use words::Word;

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
    backend.run(Job { values, flip: T::FLIP, arrangement: OneArray });
}

/// Sorts `values` in descending order, which takes no longer than [`sort`].
///
/// ```
/// let mut values = [0.5, f64::NEG_INFINITY, 2.0];
/// tatu_perk::sort::sort_descending(&mut values);
/// assert_eq!(values, [2.0, 0.5, f64::NEG_INFINITY]);
/// ```
pub fn sort_descending<T: Word>(values: &mut [T]) {
    sort_descending_on(Backend::detect(), values);
}

/// [`sort_descending`] on a given backend.
///
/// ```
/// use tatu_perk::sort::{Backend, sort_descending_on};
///
/// let mut values = [7, u64::MAX, 0];
/// sort_descending_on(Backend::Portable, &mut values);
/// assert_eq!(values, [u64::MAX, 7, 0]);
/// ```
pub fn sort_descending_on<T: Word>(backend: Backend, values: &mut [T]) {
    backend.run(Job { values, flip: !T::FLIP, arrangement: OneArray });
}

/// Sorts many arrays of `len` values that lie end to end, each in ascending order. The last array
/// may be shorter, as with [`slice::chunks_mut`].
///
/// Arrays of up to 256 values are sorted several at a time, one in each lane of the vectors, which is
/// faster than calling [`sort`] on each. That takes a buffer of up to 16 KiB on the stack.
///
/// ```
/// let mut arrays = [[3, 1, 2], [9, 8, -7]];
/// tatu_perk::sort::sort_chunks(arrays.as_flattened_mut(), 3);
/// assert_eq!(arrays, [[1, 2, 3], [-7, 8, 9]]);
/// ```
///
/// # Panics
///
/// If `len` is zero.
pub fn sort_chunks<T: Word>(values: &mut [T], len: usize) {
    sort_chunks_on(Backend::detect(), values, len);
}

/// [`sort_chunks`] on a given backend.
///
/// ```
/// use tatu_perk::sort::{Backend, sort_chunks_on};
///
/// let mut values = [4, 3, 2, 1, 0];
/// sort_chunks_on(Backend::Portable, &mut values, 2);
/// assert_eq!(values, [3, 4, 1, 2, 0]);
/// ```
///
/// # Panics
///
/// If `len` is zero.
pub fn sort_chunks_on<T: Word>(backend: Backend, values: &mut [T], len: usize) {
    assert!(len != 0, "the length of a chunk must not be zero");
    backend.run(Job { values, flip: T::FLIP, arrangement: EndToEnd { len } });
}

/// Sorts [`LANES`] arrays of equal length, each in ascending order: `rows[i][lane]` is element `i`
/// of array `lane`. This needs no shuffles, so short arrays take less time each than with [`sort`].
/// For descending order, call `rows.reverse()` afterwards.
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
    backend.run(Job { values: rows.as_flattened_mut(), flip: T::FLIP, arrangement: SideBySide });
}
