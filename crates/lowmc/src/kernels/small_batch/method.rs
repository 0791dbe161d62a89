//! What each way of multiplying a small batch must provide.

use alloc::vec::Vec;

use crate::Matrix;

pub(super) const ROUNDS: usize = 4;

pub(super) const MOST_BITS: usize = 192;

/// A round key or constant, as if each of eight blocks had it.
pub(super) type Spread = [u8; MOST_BITS];

/// A way to multiply `BLOCKS` blocks.
pub(in crate::kernels) trait Method: Copy {
    /// Which of a program's streams it reads.
    const STREAM: usize;
    const BLOCKS: usize;

    /// Calls `work`, which must be `#[inline(always)]`, compiled for the method's instructions.
    fn vectorize(self, work: impl FnOnce());

    /// Appends `bits` rows of `matrix`, from row `first`. Its input is a key, or S-boxes' outputs.
    fn pack(matrix: &Matrix, first: usize, bits: usize, takes_key: bool, bytes: &mut Vec<u8>);

    fn spread(slot: &[u8], spread: &mut Spread);

    /// Encrypts a full batch of `BITS`-bit blocks, which are `LANES` times 16 bits or less. Without
    /// `keys`, the slots hold round keys already.
    fn encrypt<const BITS: usize, const LANES: usize>(
        self,
        matrices: &[u8],
        slots: &[Spread; ROUNDS + 1],
        keys: Option<&[u8]>,
        blocks: &mut [u8],
    );
}
