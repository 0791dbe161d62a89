//! KKW, the proof of the picnic3 sets.
//!
//! In each repetition 16 parties hold shares of masks, and encrypt a masked key in the open. The
//! challenge *opens* a few repetitions, each but for one hidden party. Of the others it shows all
//! seeds, and so that their preprocessing was honest.

mod batch;
mod encoding;
mod prover;
mod tree;
mod verifier;

pub(crate) use encoding::Proof;
pub(crate) use prover::Prover;
use tatu_simd_util::sponge::Sponge;
pub(crate) use verifier::replay;

use crate::proof::Statement;

const PARTIES: usize = 16;

/// The party whose bits for the gates are not from its tape, but make the 16 add up: `aux`.
const LAST_PARTY: usize = PARTIES - 1;

/// The challenge's hash, up to the message.
fn challenge_hash(
    statement: Statement<'_>,
    preprocessing_digests: &[u8],
    merkle_root: &[u8],
    salt: &[u8],
) -> Sponge {
    let Statement { ciphertext, plaintext, .. } = statement;
    statement.shake().start(&[preprocessing_digests, merkle_root, salt, ciphertext, plaintext])
}
