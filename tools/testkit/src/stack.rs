//! Looking at what a call leaves on this thread's stack.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::mem::MaybeUninit;

/// How much of the stack is watched.
const DEPTH: usize = 512 << 10;
/// What the stack is filled with beforehand.
const PAINT: u8 = 0xa5;
/// The frames above a guard hold arguments and results, and are not wiped.
const ENTRY_FRAMES: usize = 4 << 10;
/// Wiping is itself a call, which leaves return addresses and saved registers below its zeros.
const STRAY_BYTES: usize = 96;

/// Runs `work`, and returns the stack that it used, deepest byte first.
pub fn left_by(work: impl FnOnce()) -> Vec<u8> {
    let mut image = vec![0; DEPTH];
    visit_unused_stack(&mut |area| area.fill(PAINT));
    in_own_frame(work);
    visit_unused_stack(&mut |area| image.copy_from_slice(area));
    // A large frame is probed with a zero in each page, so a zero is no sign of use.
    let untouched = image.iter().take_while(|&&byte| byte == PAINT || byte == 0).count();
    assert!(untouched > DEPTH / 8, "the work went deeper than the stack is watched");
    image.split_off(untouched)
}

/// Panics unless `work` leaves the stack clean. Below the entry's own frames there must be nothing
/// but zeros, which finds a guard that is too shallow whatever form the secrets take. In those frames
/// there must be no 8-byte word of the `secrets`.
///
/// `work` should be one call of the operation, with its inputs made beforehand.
#[track_caller]
pub fn assert_stack_wiped(secrets: &[&[u8]], work: impl FnOnce()) {
    assert_clean(secrets, &left_by(work));
}

/// This is not generic, because tests call it with hundreds of closures.
#[track_caller]
fn assert_clean(secrets: &[&[u8]], stack: &[u8]) {
    for (number, secret) in secrets.iter().enumerate() {
        assert!(!shows(secret, stack), "secret {number} was left on the stack");
    }
    let below_entry = &stack[..stack.len().saturating_sub(ENTRY_FRAMES)];
    let left = below_entry.iter().filter(|&&byte| byte != PAINT && byte != 0).count();
    assert!(left <= STRAY_BYTES, "{left} bytes were left in {} bytes of stack", stack.len());
}

/// Whether `stack` holds any 8-byte word of `secret`, as a spilled register would.
pub fn shows(secret: &[u8], stack: &[u8]) -> bool {
    // A word that is mostly zeros, such as a number's top limb, could turn up by chance.
    let is_telling = |word: &&[u8; 8]| word.iter().filter(|&&byte| byte != 0).count() > 5;
    let words: Vec<_> = secret.as_chunks().0.iter().filter(is_telling).collect();
    assert!(!words.is_empty(), "a secret so short could turn up by chance");
    stack.array_windows().any(|window| words.contains(&window))
}

#[inline(never)]
fn in_own_frame(work: impl FnOnce()) {
    work();
}

/// The area lies where the frames of the caller's other calls do.
#[inline(never)]
fn visit_unused_stack(visit: &mut dyn FnMut(&mut [u8; DEPTH])) {
    let mut area = MaybeUninit::<[u8; DEPTH]>::uninit();
    // SAFETY: no Rust can read uninitialised memory by the rules; but the compiler must assume that
    // `black_box` has written it, and that will do for a test.
    visit(unsafe { black_box(&mut area).assume_init_mut() });
}
