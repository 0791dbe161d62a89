//! KKW, the proof of the picnic3 sets.
//!
//! In each repetition, 16 parties hold shares of random masks, and run the cipher publicly on a
//! masked key. The challenge *opens* a few repetitions: in each of those, the signature reveals every
//! party except one, which stays hidden. For the other repetitions the signature reveals all the
//! seeds, which shows that their preprocessing was honest.

mod batch;
mod encoding;
mod parties;
mod prover;
mod tree;
mod verifier;

pub(crate) use encoding::Proof;
pub(crate) use prover::Prover;
pub(crate) use verifier::replay;
