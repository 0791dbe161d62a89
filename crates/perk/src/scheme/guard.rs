//! The guard at the entry of every operation on a secret.

/// Runs `operation`, and then overwrites the stack on which it kept seeds, states and permutations.
pub(super) fn guarded<R>(operation: impl FnOnce() -> R) -> R {
    // The tests check that this is deeper than any backend goes. One lane needs far less.
    const BYTES: usize = if cfg!(target_pointer_width = "64") { 40 << 10 } else { 12 << 10 };
    tatu_simd_util::stack::wiped_after::<BYTES, R>(operation)
}
