//! What both proof systems prove, and what the signer knows.

use tatu_lowmc::shares::Trace;
use tatu_simd_util::sponge::Stream;
use tatu_simd_util::valgrind::mark_public;

use crate::Options;
use crate::gates::{self, Gates};
use crate::hash::Shake;
use crate::params::{SALT_LEN, Shape};

/// What is proved: that the signer knows a key that takes `plaintext` to `ciphertext`.
#[derive(Clone, Copy)]
pub(crate) struct Statement<'a> {
    pub(crate) shape: &'static Shape,
    pub(crate) options: Options,
    pub(crate) ciphertext: &'a [u8],
    pub(crate) plaintext: &'a [u8],
}

impl Statement<'_> {
    pub(crate) fn shake(&self) -> Shake {
        Shake::new(self.shape, self.options.backend)
    }

    /// What the plaintext and the constants add to each round's state.
    pub(crate) fn offsets(&self) -> Trace {
        Trace::offsets(self.shape.instance(), self.options.backend, self.plaintext)
    }

    /// Applies `gates` to one round in the first `count` lanes.
    pub(crate) fn run_gates(&self, count: usize, gates: impl Gates) {
        gates::run(self.options.backend, self.shape.round_gates(), count, gates);
    }
}

/// The signer's key, and the states of its encryption.
#[derive(Clone, Copy)]
pub(crate) struct Witness<'a> {
    pub(crate) key: &'a [u8],
    pub(crate) states: &'a Trace,
}

/// The salt that `randomness` gives next.
pub(crate) fn draw_salt(randomness: &mut Stream) -> [u8; SALT_LEN] {
    let mut salt = [0; SALT_LEN];
    randomness.read(&mut salt);
    // This reveals the salt, which is part of the signature.
    mark_public(&mut salt);
    salt
}
