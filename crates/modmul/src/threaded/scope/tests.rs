//! What the public API cannot show: who does the work, and what is left behind.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tatu_testkit::TestRng;

use super::{Helpers, MOST_QUEUED, OPEN};
use crate::method::Products;
use crate::threaded::plan::Plan;
use crate::threaded::term::add_at;
use crate::threaded::{Method, Threaded};
use crate::{Modulus, Multiplier};

fn ring() -> Threaded {
    Threaded::new(Modulus::from_be_bytes(&[0xfd; 1024]).unwrap(), Method::Bipartite, 2).unwrap()
}

fn pool_of_two() -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap()
}

fn current_helpers() -> Arc<Helpers> {
    OPEN.with_borrow(|open| Arc::clone(&open[0].helpers))
}

#[track_caller]
fn repeat_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::yield_now();
    }
}

/// Posts a round until a helper does its share.
fn await_help(ring: &Threaded) {
    let (helpers, mut x) = (current_helpers(), ring.reduce(&[7; 2000]));
    repeat_until(|| {
        x.square_in_place();
        let mut was_helped = false;
        helpers.handoff.share_out(0, 2, x.limbs(), |_, output| {
            was_helped |= output.is_some();
            std::thread::sleep(Duration::from_micros(100));
        });
        was_helped
    });
}

#[test]
fn an_idle_helper_leaves_and_is_called_back() {
    let ring = ring();
    pool_of_two().install(|| {
        ring.scope(|| {
            for _ in 0..2 {
                await_help(&ring);
                repeat_until(|| current_helpers().enlisted.load(Relaxed) == 0);
            }
        });
    });
}

#[test]
fn a_scope_that_ends_or_unwinds_leaves_no_limbs_and_no_helper() {
    let ring = ring();
    for unwinds in [false, true] {
        pool_of_two().install(|| {
            let mut helpers = None;
            let work = || {
                await_help(&ring);
                assert!(!helpers.insert(current_helpers()).handoff.is_blank());
                if unwinds {
                    resume_unwind(Box::new(()));
                }
            };
            assert_eq!(catch_unwind(AssertUnwindSafe(|| ring.scope(work))).is_err(), unwinds);
            let helpers = helpers.unwrap();
            assert!(helpers.handoff.is_blank() && OPEN.with_borrow(Vec::is_empty));
            helpers.handoff.serve(
                |_, _, _, _| panic!("there is work"),
                |polls| {
                    assert_eq!(polls, 0, "a helper would keep spinning");
                    true
                },
            );
            repeat_until(|| Arc::strong_count(&helpers) == 1);
        });
    }
}

#[test]
fn a_helper_that_its_own_caller_picks_up_does_nothing() {
    let (ring, barrier) = (ring(), std::sync::Barrier::new(2));
    let call = || {
        let (helpers, mut was_helped) = (current_helpers(), false);
        let before = helpers.enlisted.load(Relaxed);
        helpers.handoff.share_out(0, 2, &[], |_, output| {
            was_helped |= output.is_some();
            rayon::yield_now();
        });
        (before, was_helped, helpers.enlisted.load(Relaxed))
    };
    let outcomes = pool_of_two().broadcast(|context| {
        barrier.wait();
        let outcome = (context.index() == 0).then(|| ring.scope(call));
        barrier.wait();
        outcome
    });
    assert_eq!(outcomes[0], Some((1, false, 0)));
}

#[test]
fn a_busy_pool_collects_only_so_many_helpers() {
    let (ring, barrier) = (ring(), std::sync::Barrier::new(2));
    let queued = || ring.shared.as_ref().unwrap().queued.load(Relaxed);
    let pool = pool_of_two();
    let counts = pool.broadcast(|_| {
        barrier.wait();
        (0..MOST_QUEUED).for_each(|_| ring.scope(|| ()));
        let count = queued();
        barrier.wait();
        count
    });
    // Two callers may both take the last place.
    assert!(counts.iter().all(|count| (MOST_QUEUED..=MOST_QUEUED + 1).contains(count)));
    repeat_until(|| queued() == 0);
}

/// The scheduler decides which shares helpers get. Here all are done as a helper does them: from
/// the input that it reads, in dirty memory, and handing over just the span.
#[test]
fn any_share_can_be_done_apart() {
    let mut rng = TestRng::new("apart");
    let multipartite = (2..=8)
        .flat_map(|parts| [Method::MultipartiteV1 { parts }, Method::MultipartiteV2 { parts }]);
    let others = [Method::Montgomery, Method::Barrett, Method::Bipartite, Method::Tripartite];
    for method in multipartite.chain(others) {
        for (n, threads) in (1..=40).flat_map(|n| (1..=9).map(move |threads| (n, threads))) {
            let modulus: Modulus = Modulus::from_be_bytes(&vec![0xff; 8 * n]).unwrap();
            let plan = Plan::new(modulus.clone(), method, threads);
            let ring = Threaded::new(modulus, method, 1).unwrap();
            let mut largest = vec![u64::MAX; n];
            largest[0] -= 1;
            let any: Vec<_> = (0..n).map(|_| rng.word()).collect();
            for b in [None, Some(&largest[..]), Some(&any[..])] {
                let (mut found, mut expected) = (largest.clone(), largest.clone());
                ring.multiply(&mut expected, b.unwrap_or(&largest));
                let mut buffer = vec![u64::MAX; plan.register_len()];
                let mut memory = vec![u64::MAX; plan.memory_len()];
                plan.product(&mut found, b, &mut memory, |round, input, sum, scratch| {
                    for share in &plan.rounds[round].shares {
                        let input = &input[..share.input_len];
                        let subtotal = share.subtotal(&mut buffer, &plan.modulus, input, scratch);
                        add_at(sum, share.span.start, subtotal);
                    }
                });
                assert_eq!(found, expected, "{method}, {n} limbs, {threads} threads");
            }
        }
    }
}
