//! The guard at the entry of every operation on a secret.
//!
//! A computation leaves its secrets on the stack in more copies than code could name: spilled
//! registers, moved values, the states of hashes. So the guard wipes by depth, not by name.

/// Calls `work`, and then zeroes the `BYTES` bytes of stack where its frames began, whether it
/// returned or unwound. What lies deeper stays, and so does what `work` captures or returns.
///
/// Guard a whole operation, from the public method that begins it. Each thread has its own stack,
/// so a job that is handed to a pool needs a guard too.
///
/// ```
/// let secret = [7u64; 4];
/// let sum = tatu_simd_util::stack::wiped_after::<1024, u64>(|| secret.iter().sum());
/// assert_eq!(sum, 28);
/// ```
#[inline(always)]
pub fn wiped_after<const BYTES: usize, R>(work: impl FnOnce() -> R) -> R {
    let _guard = WipeBelow::<BYTES>;
    in_own_frame(work)
}

/// Zeroes the stack below the frame that drops it.
struct WipeBelow<const BYTES: usize>;

impl<const BYTES: usize> Drop for WipeBelow<BYTES> {
    #[inline(always)]
    fn drop(&mut self) {
        zeroize::zeroize_stack::<BYTES>();
    }
}

/// Inlined work would keep its locals in the caller's frame, above the bytes that are zeroed.
#[inline(never)]
fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
    work()
}
