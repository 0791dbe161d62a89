//! The threaded multipliers' hand-off, under every interleaving and reordering that `loom` finds.
//! `.ci/platforms loom` runs it.

#![cfg(loom)]

#[path = "../src/threaded/handoff.rs"]
mod handoff;

mod sync {
    pub(crate) use loom::sync::atomic::{AtomicU64, AtomicUsize};

    pub(crate) fn pause(polls: &mut u32) {
        *polls += 1;
        loom::thread::yield_now();
    }
}

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use handoff::{Handoff, SharedLimbs};

#[derive(Clone, Copy, PartialEq)]
enum Unwinding {
    Nobody,
    Helper,
    Caller,
}

fn read(shared: &SharedLimbs) -> u64 {
    let mut limb = [0];
    shared.read(&mut limb);
    limb[0]
}

fn answer(round: usize, share: usize, input: u64) -> u64 {
    100 * input + 10 * round as u64 + share as u64
}

/// Returns how many shares the helper claimed.
fn help(handoff: &Handoff, unwinding: Unwinding) -> usize {
    let mut claimed = 0;
    let work = |round, share, input: &SharedLimbs, output: &SharedLimbs| {
        claimed += 1;
        // After a yield the model never rereads an old value, so a stale read needs this one.
        output.prepare_write(1);
        output.write(&[answer(round, share, read(input))]);
        if unwinding == Unwinding::Helper {
            resume_unwind(Box::new(()));
        }
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| handoff.serve(work, |polls| polls < 2)));
    assert!(outcome.is_ok() || unwinding == Unwinding::Helper);
    claimed
}

/// Returns how many shares came from helpers.
fn call(handoff: &Handoff, round: usize, shares: usize, unwinding: Unwinding) -> usize {
    let (input, mut gathered, mut received) = (round as u64 + 1, vec![0; shares], 0);
    let gather = |share: usize, output: Option<&SharedLimbs>| {
        // Stands for the time that a share takes.
        loom::thread::yield_now();
        if unwinding == Unwinding::Caller {
            resume_unwind(Box::new(()));
        }
        gathered[share] += 1;
        if let Some(output) = output {
            assert_eq!(read(output), answer(round, share, input));
            received += 1;
        }
    };
    if unwinding == Unwinding::Caller {
        catch_unwind(AssertUnwindSafe(|| handoff.share_out(round, shares, &[input], gather)))
            .unwrap_err();
    } else {
        handoff.share_out(round, shares, &[input], gather);
        assert_eq!(gathered, vec![1; shares]);
    }
    received
}

/// `rounds` has the shares of each round.
fn check(helpers: usize, rounds: &'static [usize], unwinding: Unwinding, bound: Option<usize>) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = bound;
    // Outside the model: the runs in which helpers claimed nothing, and something.
    let runs = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let counted = Arc::clone(&runs);
    model.check(move || {
        let handoff = Arc::new(Handoff::new(*rounds.iter().max().unwrap(), 1, 1));
        let spawn = |handoff: Arc<Handoff>| loom::thread::spawn(move || help(&handoff, unwinding));
        let helpers: Vec<_> = (0..helpers).map(|_| spawn(Arc::clone(&handoff))).collect();
        let calls = rounds.iter().enumerate();
        let received: usize = calls.map(|(i, &shares)| call(&handoff, i, shares, unwinding)).sum();
        handoff.close();
        let claimed: usize = helpers.into_iter().map(|helper| helper.join().unwrap()).sum();
        assert!(handoff.is_blank(), "a limb was written after the wipe");
        assert_eq!(received, if unwinding == Unwinding::Nobody { claimed } else { 0 });
        counted[claimed.min(1)].fetch_add(1, Relaxed);
    });
    println!("runs without and with a claim: {runs:?}");
    assert!(runs.iter().all(|count| count.load(Relaxed) > 0), "the model missed a case");
}

#[test]
fn a_slot_is_reused() {
    check(1, &[2, 2], Unwinding::Nobody, None);
}

#[test]
fn rounds_differ_in_their_shares() {
    check(1, &[3, 2], Unwinding::Nobody, Some(3));
}

#[test]
fn two_helpers_want_one_share() {
    check(2, &[2], Unwinding::Nobody, Some(2));
}

#[test]
fn a_helper_unwinds() {
    check(1, &[2], Unwinding::Helper, None);
}

#[test]
fn the_caller_unwinds_in_a_round() {
    check(1, &[2], Unwinding::Caller, None);
}
