//! ZKB++, the proof of the `picnic-` sets.
//!
//! In each repetition three parties encrypt on shares of the key. The signer commits to what each
//! saw, and the challenge `e` opens the parties `e` and `e + 1`. Parties count modulo 3.

mod encoding;
mod party;
mod prover;
mod transcript;
mod verifier;

pub(crate) use encoding::{Challenge, Proof};
pub(crate) use prover::Prover;
pub(crate) use verifier::replay;

const PARTIES: usize = 3;

/// The party whose share of the key is not from its tape, but makes the three add up.
const LAST_PARTY: usize = 2;

/// The parties `e`, `e + 1` and `e + 2`: two that are opened, and one that stays hidden.
fn parties_from(e: usize) -> [usize; PARTIES] {
    debug_assert!(e < PARTIES);
    [e, (e + 1) % PARTIES, (e + 2) % PARTIES]
}
