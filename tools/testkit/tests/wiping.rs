//! Controls: the checks on wiping fail where nothing wipes.

use std::hint::black_box;

use tatu_testkit::heap::Meter;
use tatu_testkit::wiping::{assert_wiped, assert_wiped_inline};

#[global_allocator]
static METER: Meter = Meter;

const SECRET: &[u8; 32] = b"nobody knows where the tatu digs";

#[test]
#[should_panic = "without being wiped"]
fn a_plain_vector_is_caught() {
    assert_wiped(&[SECRET], || drop(black_box(SECRET.to_vec())));
}

#[test]
#[should_panic = "without being wiped"]
fn the_copy_that_growing_leaves_is_caught() {
    let mut bytes = SECRET.to_vec();
    assert_wiped(&[SECRET], || black_box(&mut bytes).push(0));
}

#[test]
#[should_panic = "without being wiped"]
fn a_plain_array_is_caught() {
    assert_wiped_inline(&[SECRET], || *SECRET);
}

#[test]
#[should_panic = "not in the value"]
fn a_secret_in_the_wrong_form_is_caught() {
    assert_wiped_inline(&[SECRET], || SECRET.map(|byte| !byte));
}
