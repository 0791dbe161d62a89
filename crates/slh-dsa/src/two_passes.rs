//! Signing a message that is too long for memory.
//!
//! The standard hashes the message twice. First `PRF_msg` derives the randomizer `R` from the
//! message, and then `H_msg` hashes `R` ahead of the message. To check that both passes saw the same
//! bytes, the second pass computes `R` again. `PRF_msg` is keyed by a secret, so nobody can craft a
//! change to the message that passes this check.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;
use sha2::digest::Update;
use tatu_common::guard;

use crate::signing_key::Prf;
use crate::{Error, Message, ParameterSet, Parameters, Signature, SigningKey};

/// A signature that is reading its message for the first time.
///
/// ```
/// use std::io::{Cursor, Seek, copy};
/// use tatu_slh_dsa::{Message, Sha2_128f, SigningKey};
///
/// let key = SigningKey::generate(Sha2_128f, &mut getrandom::SysRng)?;
/// let mut file = Cursor::new(b"a long file");
///
/// let mut first = key.sign_stream(&mut getrandom::SysRng, b"")?;
/// copy(&mut file, &mut first)?;
/// file.rewind()?;
/// let mut second = first.second_pass();
/// copy(&mut file, &mut second)?;
/// let signature = second.finish()?;
///
/// key.verifying_key().verify_message(Message::new(b"a long file"), &signature)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is signed until the second pass is finished"]
pub struct FirstPass<'a, P: Parameters = ParameterSet> {
    key: &'a SigningKey<P>,
    context: Vec<u8>,
    /// One for each pass. They are boxed so that moving them leaves no copy, and for the same reason
    /// they are finished through a clone.
    prfs: [Box<Prf<P>>; 2],
}

impl<P: Parameters> SigningKey<P> {
    /// Starts a hedged, pure signature of a message that arrives in parts, and can be read twice.
    pub fn sign_stream<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        context: &[u8],
    ) -> Result<FirstPass<'_, P>, Error> {
        FirstPass::new(self, &self.fresh_randomness(rng)?, context)
    }

    /// Like [`sign_stream`](Self::sign_stream), for the signature that
    /// [`sign_deterministic`](Self::sign_deterministic) gives.
    pub fn sign_stream_deterministic(&self, context: &[u8]) -> Result<FirstPass<'_, P>, Error> {
        FirstPass::new(self, self.verifying_key().public_seed(), context)
    }
}

impl<'a, P: Parameters> FirstPass<'a, P> {
    fn new(key: &'a SigningKey<P>, randomness: &[u8], context: &[u8]) -> Result<Self, Error> {
        let opening = Message::new(&[]).with_context(context)?;
        key.verifying_key().check_mode(opening)?;
        let prfs =
            guard::HASH_TREES.run(|| [(); 2].map(|()| Box::new(key.prf(randomness, opening))));
        Ok(Self { key, context: context.to_vec(), prfs })
    }

    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        guard::HASH_TREES.run(|| self.prfs[0].update(part));
    }

    /// Ends this pass. The second must be given the same bytes, in parts of any length.
    pub fn second_pass(self) -> SecondPass<'a, P> {
        let Self { key, context, prfs: [first, prf] } = self;
        let randomizer = guard::HASH_TREES.run(|| key.randomizer(Prf::<P>::clone(&first)));
        let opening = Message::new(&[]).with_context(&context).expect("the context was checked");
        let hash = key.verifying_key().message_hash(&randomizer, opening);
        SecondPass { key, randomizer, prf, hash }
    }
}

/// A signature that is reading its message for the second time. [`FirstPass`] has an example.
#[must_use = "nothing is signed until `finish` is called"]
pub struct SecondPass<'a, P: Parameters = ParameterSet> {
    key: &'a SigningKey<P>,
    randomizer: Vec<u8>,
    prf: Box<Prf<P>>,
    hash: P::MessageHash,
}

impl<P: Parameters> SecondPass<'_, P> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        guard::HASH_TREES.run(|| self.prf.update(part));
        self.hash.update(part);
    }

    /// Computes the signature, or gives [`Error::MessageChanged`] if the passes differed.
    pub fn finish(self) -> Result<Signature<P>, Error> {
        let Self { key, randomizer, prf, hash } = self;
        guard::HASH_TREES.run(|| {
            if key.randomizer(Prf::<P>::clone(&prf)) != randomizer {
                return Err(Error::MessageChanged);
            }
            Ok(key.sign_hash(&randomizer, hash))
        })
    }
}

macro_rules! pass_traits {
    ($Pass:ident) => {
        impl<P: Parameters> fmt::Debug for $Pass<'_, P> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($Pass)).field("key", self.key).finish_non_exhaustive()
            }
        }

        #[cfg(feature = "std")]
        tatu_common::forward!(impl[P: Parameters] Write for $Pass<'_, P>);
    };
}

pass_traits!(FirstPass);
pass_traits!(SecondPass);
