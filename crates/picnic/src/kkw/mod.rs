//! KKW, the proof of the picnic3 sets.
//!
//! In each repetition 16 parties hold shares of masks, and encrypt a masked key in the open. The
//! challenge *opens* a few repetitions, each but for one hidden party. Of the others it shows all
//! seeds, and so that their preprocessing was honest.

mod batch;
mod encoding;
mod parties;
mod prover;
mod tree;
mod verifier;

pub(crate) use encoding::Proof;
pub(crate) use prover::Prover;
pub(crate) use verifier::replay;
