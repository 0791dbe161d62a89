//! Watching the heap of one thread: how much it uses, and what it frees.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::mem::ManuallyDrop;

thread_local! {
    /// The bytes in use, and the most that were, since [`peak_of`] began.
    static USE: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
    /// The contents of the blocks freed since [`freed_by`] began. It has no destructor, since the
    /// allocator is still called while a thread's destructors run.
    static FREED: Cell<Option<ManuallyDrop<Vec<u8>>>> = const { Cell::new(None) };
}

/// The allocator that [`peak_of`] and [`freed_by`] need as the test's `#[global_allocator]`.
#[derive(Debug)]
pub struct Meter;

// SAFETY: every request is passed to the system allocator with its layout unchanged.
unsafe impl GlobalAlloc for Meter {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // With zeros, a block's spare room shows nothing of its earlier owners. Any block may yet be
        // freed while `freed_by` watches.
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        with_freed(|freed| {
            // SAFETY: the block is live, and nobody else's now. Padding in it is uninitialised,
            // which no Rust can read by the rules; but the compiler must assume that `black_box`
            // has written it, and that will do for a test.
            freed.extend(unsafe { std::slice::from_raw_parts(black_box(pointer), layout.size()) });
        });
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn count(change: isize) {
    let (now, peak) = USE.get();
    USE.set((now + change, peak.max(now + change)));
}

/// The record is out of its place meanwhile, so its own growth is not recorded.
fn with_freed(work: impl FnOnce(&mut Vec<u8>)) {
    if let Some(mut freed) = FREED.take() {
        work(&mut freed);
        FREED.set(Some(freed));
    }
}

/// Runs `work`, and returns the most heap bytes that it held on this thread.
pub fn peak_of<R>(work: impl FnOnce() -> R) -> (R, usize) {
    USE.set((0, 0));
    let result = work();
    (result, USE.get().1 as usize)
}

/// Runs `work`, and returns what was in each block that it freed on this thread, end to end. A block
/// that grows is freed too. Panics if there were none, as when [`Meter`] is not the allocator.
pub fn freed_by(work: impl FnOnce()) -> Vec<u8> {
    FREED.set(Some(ManuallyDrop::default()));
    work();
    let freed = FREED.take().map(ManuallyDrop::into_inner).expect("calls do not nest");
    assert!(!freed.is_empty(), "nothing was freed; is `Meter` the global allocator?");
    freed
}
