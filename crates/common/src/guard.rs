//! The guard at the entry of every operation on a secret.
//!
//! A computation leaves more copies of its secrets on the stack than code could name: spilled
//! registers, moved values and the states of hashes. So the guard does not wipe variables. It wipes
//! a fixed number of bytes of stack, and the constants here give that depth for each kind of work.
//! Each crate's tests check that none of its operations goes deeper than its guard.
//!
//! The guard also has the work run with Arm's DIT bit set, and clears the vector registers afterwards.

use tatu_simd_util::cpu_state::SecretMode;

/// An entry guard that wipes `BYTES` bytes of stack.
#[derive(Clone, Copy, Debug)]
pub struct Guard<const BYTES: usize>;

/// For the executor's jobs that handle no secret, or that enter a guard of their own before they do.
/// It leaves the CPU's registers alone too.
pub const PUBLIC: Guard<0> = Guard;

/// For one block of a cipher, which takes so little time that a deeper wipe would slow it.
pub const ONE_BLOCK: Guard<{ kib_by_build(2, 16) }> = Guard;

/// For a few hashes, one at a time.
pub const ONE_HASH: Guard<{ kib_by_build(4, 16) }> = Guard;

/// For a batch of blocks or numbers in vector lanes.
pub const BATCH: Guard<{ kib_by_build(8, 32) }> = Guard;

/// For hash chains and trees. The widest hash kernels keep about 20 KiB on the stack.
pub const HASH_TREES: Guard<{ kib_by_target(32, 8) }> = Guard;

/// For hash trees with 64-byte nodes, where a signer takes 17 KiB more to check its own signature.
pub const WIDE_HASH_TREES: Guard<{ kib_by_target(48, 24) }> = Guard;

/// For an LMS signer's check of its own signature, which keeps 8.3 KiB of chain values on the stack.
pub const MANY_CHAINS: Guard<{ kib_by_target(32, 16) }> = Guard;

/// For a zero-knowledge proof, which keeps seeds, shares and the states of hashes on the stack.
pub const PROOF: Guard<{ kib_by_target(40, 32) }> = Guard;

/// For an elliptic curve over a binary field.
pub const BINARY_CURVE: Guard<{ kib_by_target(16, 10) }> = Guard;

/// The depth for an elliptic curve over a prime field whose elements take `element_bytes`. Hashes use
/// a fixed part of the stack, and a multiplication's terms and sums use the rest.
pub const fn prime_curve_depth(element_bytes: usize) -> usize {
    kib_by_target(6, 2) + 256 * element_bytes
}

/// The depth for such a curve in vector lanes, where a number takes `number_bytes` in all lanes.
pub const fn lane_curve_depth(number_bytes: usize) -> usize {
    kib_by_build(12, 24) + number_bytes * if cfg!(debug_assertions) { 160 } else { 96 }
}

/// A 32-bit target hashes in one lane, so its frames are smaller. It also has less stack to spare.
const fn kib_by_target(on_64_bits: usize, on_32_bits: usize) -> usize {
    1024 * if cfg!(target_pointer_width = "64") { on_64_bits } else { on_32_bits }
}

/// A build with debug assertions is optimised less, so its frames are larger.
const fn kib_by_build(in_release: usize, in_debug: usize) -> usize {
    1024 * if cfg!(debug_assertions) { in_debug } else { in_release }
}

impl<const BYTES: usize> Guard<BYTES> {
    /// Calls `work`, and then zeroes the stack where its frames began, whether it returned or
    /// unwound. Anything deeper than `BYTES` stays, and so do the captures and the result of `work`.
    ///
    /// Guard a whole operation, from the public method that begins it. The
    /// [`Executor`](crate::Executor) guards the other threads that take part.
    ///
    /// ```
    /// let secret = [7u64; 4];
    /// let sum: u64 = tatu_common::guard::ONE_BLOCK.run(|| secret.iter().sum());
    /// assert_eq!(sum, 28);
    /// ```
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        let _mode = (BYTES > 0).then(SecretMode::enter);
        let _wipe = WipeBelow::<BYTES>;
        in_own_frame(work)
    }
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
