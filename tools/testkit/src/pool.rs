//! Looking at what an operation leaves on the stack of a pool's thread that helps with it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use rayon_core::{ThreadPoolBuilder, Yield, yield_now};

use crate::stack::assert_stack_wiped;

/// A thread can steal a job only while the operation is still running, so nearly every job has work.
const JOBS_WANTED: usize = 4;

/// Repeats `operation` on one thread of a pool of two until the other has helped several times. Panics
/// unless the helper's stack is then clean, as [`assert_stack_wiped`] judges it.
pub fn assert_helper_wiped(secrets: &[&[u8]], operation: impl Fn() + Sync) {
    let (jobs_taken, start) = (AtomicUsize::new(0), Instant::now());
    let is_wanted = || jobs_taken.load(Relaxed) < JOBS_WANTED;
    // Without a limit, an operation that uses no threads would hang the test.
    let has_time = || start.elapsed() < Duration::from_secs(600);
    ThreadPoolBuilder::new().num_threads(2).build().unwrap().broadcast(|thread| {
        if thread.index() == 0 {
            while is_wanted() && has_time() {
                operation();
            }
        } else {
            // Looking for a job now and then collects the queues' garbage, in frames that are deeper than
            // the shallow guards and hold no secret. A thread that stays pinned never collects.
            let _pinned = crossbeam_epoch::pin();
            assert_stack_wiped(secrets, || {
                while is_wanted() && has_time() {
                    jobs_taken.fetch_add((yield_now() == Some(Yield::Executed)).into(), Relaxed);
                }
            });
        }
    });
    assert!(!is_wanted(), "the operation gave the pool no jobs");
}
