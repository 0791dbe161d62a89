//! The entry guard, with controls in which nothing wipes.

use std::hint::black_box;
use std::panic::{catch_unwind, resume_unwind};

use tatu_common::guard::Guard;
use tatu_testkit::stack::{assert_stack_wiped, left_by, shows};

pub(crate) const SECRET: &[u8; 32] = b"nobody knows where the tatu digs";
/// Where `spill` puts the secret: below all that unwinding overwrites by itself.
pub(crate) const DEPTH: usize = 32 << 10;

#[inline(never)]
pub(crate) fn spill(then: fn()) {
    let mut frame = [[0; 32]; DEPTH / 32];
    frame[..16].fill(*black_box(SECRET));
    black_box(&mut frame);
    then();
}

fn unwind() {
    resume_unwind(Box::new(()));
}

#[test]
fn the_guard_wipes_on_return() {
    assert!(shows(SECRET, &left_by(|| spill(|| ()))));
    assert_stack_wiped(&[SECRET], || Guard::<{ 2 * DEPTH }>.run(|| spill(|| ())));
}

#[test]
fn the_guard_wipes_on_unwinding() {
    let left_by_unwinding = |work: fn()| left_by(|| assert!(catch_unwind(work).is_err()));
    assert!(shows(SECRET, &left_by_unwinding(|| spill(unwind))));
    let guarded = || Guard::<{ 2 * DEPTH }>.run(|| spill(unwind));
    assert!(!shows(SECRET, &left_by_unwinding(guarded)));
}

#[test]
#[should_panic = "bytes were left"]
fn a_shallow_guard_is_caught_without_naming_the_secret() {
    assert_stack_wiped(&[], || Guard::<{ DEPTH / 2 }>.run(|| spill(|| ())));
}

#[test]
#[should_panic = "secret 0 was left"]
fn a_secret_above_the_guard_is_caught() {
    assert_stack_wiped(&[SECRET], || {
        black_box(&mut [*black_box(SECRET); 8]);
        Guard::<{ 2 * DEPTH }>.run(|| spill(|| ()));
    });
}
