//! Measuring the heap use of one thread.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The bytes in use, and the most that were, since [`peak_of`] began.
    static USE: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

/// The allocator that [`peak_of`] needs as the test's `#[global_allocator]`.
#[derive(Debug)]
pub struct Meter;

// SAFETY: every request is passed to the system allocator unchanged.
unsafe impl GlobalAlloc for Meter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn count(change: isize) {
    let (now, peak) = USE.get();
    USE.set((now + change, peak.max(now + change)));
}

/// Runs `work`, and returns the most heap bytes that it held on this thread.
pub fn peak_of<R>(work: impl FnOnce() -> R) -> (R, usize) {
    USE.set((0, 0));
    let result = work();
    (result, USE.get().1 as usize)
}
