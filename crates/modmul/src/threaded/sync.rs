//! The atomics and the waiting that the hand-off uses. The model-checking tests replace this module.

pub(super) use core::sync::atomic::{AtomicU64, AtomicUsize};

/// The polls, a few microseconds' worth, after which the awaited thread may be lacking a core.
pub(super) const SPINS: u32 = 256;

/// Waits a moment between two polls, and counts it.
#[inline]
pub(super) fn pause(polls: &mut u32) {
    if *polls < SPINS {
        core::hint::spin_loop();
    } else {
        std::thread::yield_now();
    }
    *polls = polls.saturating_add(1);
}
