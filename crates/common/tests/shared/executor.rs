//! The executor, alone and in pools.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Barrier, Mutex};
use std::thread;

use rayon_core::{ThreadPool, ThreadPoolBuilder};
use tatu_common::Executor;
use tatu_common::guard::{Guard, PUBLIC};
use tatu_testkit::stack::{left_by, shows};

use crate::guard::{DEPTH, SECRET, spill};

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
fn every_job_runs_once_on_any_number_of_threads() {
    for threads in [1, 2, 5] {
        pool(threads).install(|| {
            let executor = Executor::new().parallel();
            assert_eq!(executor.threads(), threads);
            for jobs in [0, 1, 2, 100] {
                let mut runs = vec![0; jobs];
                executor.for_each(PUBLIC, &mut runs, |runs| *runs += 1);
                assert_eq!(runs, vec![1; jobs]);
            }
        });
    }
}

#[test]
fn by_default_the_caller_runs_the_jobs_in_order() {
    pool(2).install(|| {
        let (caller, order) = (thread::current().id(), Mutex::new(Vec::new()));
        Executor::new().for_each(PUBLIC, 0..50, |job| {
            assert_eq!(thread::current().id(), caller);
            order.lock().unwrap().push(job);
        });
        assert_eq!(order.into_inner().unwrap(), Vec::from_iter(0..50));
    });
}

#[test]
fn a_jobs_panic_reaches_the_caller() {
    let fail_once = |job| {
        if job == 7 {
            resume_unwind(Box::new(job));
        }
    };
    let pool = pool(2);
    let run = || pool.install(|| Executor::new().parallel().for_each(PUBLIC, 0..20, fail_once));
    assert_eq!(catch_unwind(AssertUnwindSafe(run)).unwrap_err().downcast_ref(), Some(&7));
}

/// Whether each of two threads, which get one job each, still has that job's secret on its stack.
fn secrets_left<const BYTES: usize>(guard: Guard<BYTES>) -> Vec<bool> {
    let (both_watched, both_working) = (Barrier::new(2), Barrier::new(2));
    pool(2).broadcast(|context| {
        let stack = left_by(|| {
            both_watched.wait();
            if context.index() == 0 {
                Executor::new().parallel().for_each(guard, 0..2, |_| {
                    both_working.wait();
                    spill(|| ());
                });
            } else {
                while rayon_core::yield_now() != Some(rayon_core::Yield::Executed) {
                    thread::yield_now();
                }
            }
        });
        shows(SECRET, &stack)
    })
}

#[test]
fn every_workers_stack_is_wiped() {
    assert_eq!(secrets_left(PUBLIC), [true; 2]);
    assert_eq!(secrets_left(Guard::<{ 2 * DEPTH }>), [false; 2]);
}
