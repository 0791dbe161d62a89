//! Borrowing two parts of a kernel's memory at once.

use core::ops::Range;

/// A region to read and another to write.
#[inline(always)]
pub(super) fn regions(
    memory: &mut [u8],
    input: Range<usize>,
    output: Range<usize>,
) -> (&[u8], &mut [u8]) {
    let [input, output] = memory.get_disjoint_mut([input, output]).expect("regions do not overlap");
    (input, output)
}
