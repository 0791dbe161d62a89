//! Checks that secrets are wiped. They need [`Meter`](crate::heap::Meter) as the allocator.

use std::hint::black_box;
use std::mem::ManuallyDrop;

use crate::heap::freed_by;

/// A secret shows if one of its pieces of this many bytes does.
const PIECE_LEN: usize = 16;

/// Panics if any memory that `work` frees holds a piece of one of the `secrets`.
#[track_caller]
pub fn assert_wiped(secrets: &[&[u8]], work: impl FnOnce()) {
    let freed = freed_by(work);
    for (number, secret) in secrets.iter().enumerate() {
        assert!(!shows(secret, &freed), "secret {number} was freed without being wiped");
    }
}

/// The same for a value's own bytes, wherever it may lie. As a control, each of the `secrets` must
/// be there if the value is not dropped.
#[track_caller]
pub fn assert_wiped_inline<T>(secrets: &[&[u8]], make: impl Fn() -> T) {
    let (kept, dropped) = (Box::new(ManuallyDrop::new(make())), Box::new(make()));
    let unwiped = freed_by(|| drop(black_box(kept)));
    for (number, secret) in secrets.iter().enumerate() {
        assert!(shows(secret, &unwiped), "secret {number} is not in the value to begin with");
    }
    assert_wiped(secrets, || drop(black_box(dropped)));
}

fn shows(secret: &[u8], memory: &[u8]) -> bool {
    let pieces = secret.as_chunks::<PIECE_LEN>().0;
    assert!(!pieces.is_empty(), "a secret so short could turn up by chance");
    memory.array_windows().any(|window| pieces.contains(window))
}
