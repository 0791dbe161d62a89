//! Wiping what a computation leaves on the stack, where secrets lie in more copies than code
//! could name.

/// Calls `work`, and then zeroes the `BYTES` bytes of stack where its frames began. What lies
/// deeper stays, and so does what `work` captures or returns.
///
/// ```
/// let secret = [7u64; 4];
/// let sum = tatu_simd_util::stack::wiped_after::<1024, u64>(|| secret.iter().sum());
/// assert_eq!(sum, 28);
/// ```
#[inline(always)]
pub fn wiped_after<const BYTES: usize, R>(work: impl FnOnce() -> R) -> R {
    let result = in_own_frame(work);
    zeroize::zeroize_stack::<BYTES>();
    result
}

/// Inlined work would keep its locals in the caller's frame, above the bytes that are zeroed.
#[inline(never)]
fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
    work()
}
