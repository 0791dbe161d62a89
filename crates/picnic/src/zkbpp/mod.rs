//! ZKB++, the proof of the `picnic-` sets.
//!
//! In each repetition, three parties run the cipher on shares of the key. The signer commits to what
//! each party saw, and the challenge `e` opens the parties `e` and `e + 1`. Parties are numbered
//! modulo 3.

mod encoding;
mod parties;
mod party;
mod prover;
mod transcript;
mod verifier;

pub(crate) use encoding::{Challenge, Proof};
pub(crate) use prover::Prover;
pub(crate) use verifier::replay;
