//! Scopes in pools that are small, busy or shared. A hang fails the test.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Barrier, LazyLock};
use std::thread;
use std::time::Duration;

use num_bigint::BigUint;
use rayon::prelude::*;
use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{Modulus, Multiplier};

use super::{methods, pool};

const MODULUS: [u8; 512] = [0xfd; 512];
const BASE: [u8; 500] = [0x5b; 500];
const EXPONENT: [u8; 6] = [0xa7; 6];

fn ring(method: Method, threads: usize) -> Threaded {
    Threaded::new(Modulus::from_be_bytes(&MODULUS).unwrap(), method, threads).unwrap()
}

fn check_chain(ring: &Threaded) {
    static POWER: LazyLock<BigUint> = LazyLock::new(|| {
        let number = BigUint::from_bytes_be;
        number(&BASE).modpow(&number(&EXPONENT), &number(&MODULUS))
    });
    assert_eq!(ring.residue(&BASE).unwrap().pow(&EXPONENT).to_biguint(), *POWER, "{ring:?}");
}

fn must_finish(test: fn()) {
    let (alive, ended) = channel::<()>();
    let runner = thread::spawn(move || {
        let _alive = alive;
        test();
    });
    let outcome = ended.recv_timeout(Duration::from_secs(120));
    assert_eq!(outcome, Err(RecvTimeoutError::Disconnected), "it hangs");
    runner.join().unwrap_or_else(|panic| resume_unwind(panic));
}

#[test]
fn pools_with_fewer_threads_than_shares_and_more_than_cores() {
    must_finish(|| {
        for pool in [1, 2, 16].map(pool) {
            for method in methods() {
                let ring = ring(method, 15);
                pool.install(|| ring.scope(|| check_chain(&ring)));
            }
        }
    });
}

#[test]
fn a_pool_whose_other_threads_never_come() {
    must_finish(|| {
        let (ring, barrier) = (ring(Method::Tripartite, 3), Barrier::new(3));
        pool(3).broadcast(|context| {
            barrier.wait();
            if context.index() == 0 {
                // More scopes than may have helpers queued.
                (0..300).for_each(|_| ring.scope(|| assert!(ring.one().square() == ring.one())));
                ring.scope(|| check_chain(&ring));
            }
            barrier.wait();
        });
    });
}

#[test]
fn several_callers_at_once() {
    must_finish(|| {
        for method in methods().into_iter().take(6) {
            let ring = ring(method, 3);
            let call = || ring.scope(|| check_chain(&ring));
            thread::scope(|callers| {
                for _ in 0..3 {
                    callers.spawn(call);
                }
                pool(4).install(|| (0..8).into_par_iter().for_each(|_| call()));
            });
        }
    });
}

#[test]
fn rayon_and_other_scopes_inside_a_scope() {
    must_finish(|| {
        let (outer, inner) = (ring(Method::Bipartite, 2), ring(Method::Barrett, 3));
        let both = || [&outer, &inner].into_iter().for_each(check_chain);
        let other_pool = pool(2);
        let nest = || {
            // This picks up the scope's own helper, if no other thread has.
            rayon::yield_now();
            rayon::join(both, || inner.scope(both));
            (0..4).into_par_iter().for_each(|_| outer.scope(both));
            other_pool.install(|| outer.scope(both));
            // Every thread has to leave off helping for this.
            rayon::broadcast(|_| both());
            both();
        };
        for threads in 1..=3 {
            pool(threads).install(|| outer.scope(nest));
        }
        outer.scope(nest);
    });
}

#[test]
fn a_panic_leaves_the_pool_and_the_multiplier_usable() {
    must_finish(|| {
        let (ring, pool) = (ring(Method::Bipartite, 4), pool(4));
        let failing = || {
            check_chain(&ring);
            resume_unwind(Box::new("on purpose"))
        };
        pool.install(|| {
            let panic = catch_unwind(AssertUnwindSafe(|| ring.scope(failing))).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"on purpose"));
            rayon::broadcast(|_| check_chain(&ring));
            ring.scope(|| check_chain(&ring));
        });
    });
}
