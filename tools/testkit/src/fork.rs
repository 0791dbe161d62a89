//! Running a check in a forked child.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

unsafe extern "C" {
    fn fork() -> c_int;
    fn waitpid(child: c_int, status: &mut c_int, options: c_int) -> c_int;
    safe fn _exit(status: c_int) -> !;
}

/// Forks, and returns what `check` gives in the child. Panics if `check` does.
///
/// The child has only the calling thread, so `check` must not wait for a pool, or for a lock that
/// another test may have held at the moment of the fork.
pub fn holds_in_child(check: impl FnOnce() -> bool) -> bool {
    // SAFETY: the child runs only `check`, and then ends without returning to the test harness.
    let child = unsafe { fork() };
    assert!(child >= 0, "cannot fork");
    if child == 0 {
        _exit(catch_unwind(AssertUnwindSafe(check)).map_or(2, c_int::from));
    }
    let mut status = 0;
    // SAFETY: `status` is valid for the write.
    assert_eq!(unsafe { waitpid(child, &mut status, 0) }, child);
    // The exit code is in the second byte, and a signal's number in the first.
    assert!(status == 0 || status == 1 << 8, "the child panicked or was killed: {status:#x}");
    status != 0
}
