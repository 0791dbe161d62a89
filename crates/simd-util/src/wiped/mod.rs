//! Memory for secrets, which is wiped when it is given up: [`WipedBuffer`] on the heap, and
//! [`with_scratch`] where there may be no heap. Items are integers, or small arrays or structs of
//! them, whose default is zero.

#[cfg(feature = "alloc")]
mod buffer;

#[cfg(feature = "alloc")]
pub use buffer::WipedBuffer;

/// The most bytes to fill in one call. From 2 KiB, glibc uses x86's string instructions, which
/// start so slowly on Zen 3 that they cost a batch of eight LowMC blocks 5%.
const PIECE_BYTES: usize = 1024;

const fn items_per_piece<T>() -> usize {
    PIECE_BYTES.div_ceil(size_of::<T>())
}

/// Zeroes `items` at the speed of `memset`, where `Zeroize` writes them one by one.
///
/// ```
/// let mut key = [7u64; 4];
/// tatu_simd_util::wiped::wipe(&mut key);
/// assert_eq!(key, [0; 4]);
/// ```
#[inline(always)]
pub fn wipe<T: Copy + Default>(items: &mut [T]) {
    for piece in items.chunks_mut(items_per_piece::<T>()) {
        piece.fill(T::default());
    }
    zeroize::optimization_barrier(items);
}

/// Calls `work` with `length` zeros on the stack, which are wiped when it returns or unwinds. It
/// takes space for 32 items at least, and otherwise for less than twice `length`.
///
/// Panics if `length` is above 33 × 1024.
///
/// ```
/// let sum = tatu_simd_util::wiped::with_scratch(3, |limbs: &mut [u64]| {
///     limbs[1] = 7;
///     limbs.iter().sum::<u64>()
/// });
/// assert_eq!(sum, 7);
/// ```
#[inline]
pub fn with_scratch<T: Copy + Default, R>(length: usize, work: impl FnOnce(&mut [T]) -> R) -> R {
    let (mut work, mut result) = (Some(work), None);
    in_smallest_frame(length, &mut |items| result = work.take().map(|work| work(items)));
    result.expect("the work was done")
}

#[inline]
fn in_smallest_frame<T: Copy + Default>(length: usize, work: &mut dyn FnMut(&mut [T])) {
    macro_rules! smallest_of {
        ($($len:literal)+) => {
            $(if length <= $len { in_frame::<T, $len>(length, work) } else)+ {
                panic!("too much scratch space for the stack")
            }
        };
    }
    smallest_of!(32 64 128 192 256 384 512 1024 2048 4096 8192 16384 32768 33792);
}

#[inline(never)]
fn in_frame<T: Copy + Default, const LEN: usize>(length: usize, work: &mut dyn FnMut(&mut [T])) {
    let mut array = WipedArray([T::default(); LEN]);
    work(&mut array.0[..length]);
}

struct WipedArray<T: Copy + Default, const LEN: usize>([T; LEN]);

impl<T: Copy + Default, const LEN: usize> Drop for WipedArray<T, LEN> {
    #[inline(always)]
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}
