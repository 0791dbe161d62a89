//! Signing a message that arrives in parts.
//!
//! The repetitions' seeds must depend on the message, or else a random generator that repeats itself
//! would give the key away. But the challenge hashes the message after the repetitions. So the
//! message has to be read twice.

use core::fmt;

use rand_core::TryCryptoRng;
use tatu_common::guard;
use tatu_common::random::secret_bytes;
use tatu_simd_util::sponge::Sponge;
use tatu_simd_util::wiped::WipedBuffer;

use crate::hash::{Digest, digest};
use crate::proof::Prover;
use crate::signing_key::check_may_sign;
use crate::{Error, ParameterSet, Parameters, Signature, SigningKey};

/// A signature that is reading its message for the first time. The result is that of
/// [`SigningKey::sign_hedged`].
///
/// ```
/// use getrandom::SysRng;
///
/// let key = tatu_picnic::SigningKey::generate(tatu_picnic::L1Full, &mut SysRng)?;
/// let mut first = key.sign_stream(&mut SysRng)?;
/// std::io::copy(&mut &b"a long file"[..], &mut first)?;
/// let mut second = first.second_pass();
/// std::io::copy(&mut &b"a long file"[..], &mut second)?;
/// let signature = second.finish()?;
///
/// let mut verification = key.verifying_key().verify_stream(&signature)?;
/// verification.update(b"a long");
/// verification.update(b" file");
/// verification.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is signed until the second pass is finished"]
pub struct FirstPass<'a, P: Parameters = ParameterSet> {
    key: &'a SigningKey<P>,
    fresh: WipedBuffer<u8>,
    message: Sponge,
}

impl<P: Parameters> SigningKey<P> {
    /// Starts to sign a message that arrives in parts, and can be read twice.
    pub fn sign_stream<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<FirstPass<'_, P>, Error> {
        check_may_sign(self.verifying_key().parameter_set())?;
        let fresh = guard::PROOF.run(|| secret_bytes(rng, self.fresh_len()).ok_or(Error::Rng))?;
        Ok(FirstPass { key: self, fresh, message: self.message_hash(&[]) })
    }
}

impl<'a, P: Parameters> FirstPass<'a, P> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.message.absorb(part);
    }

    /// Ends this pass, and does nearly all the work. The second must be given the same bytes, in parts
    /// of any length.
    pub fn second_pass(self) -> SecondPass<'a, P> {
        let Self { key, fresh, message } = self;
        guard::PROOF.run(|| {
            let first_reading = digest(message);
            let (prover, challenge) = key.commit(key.hedge(&fresh, &first_reading));
            SecondPass { key, prover, challenge, first_reading, message: key.message_hash(&[]) }
        })
    }
}

/// A signature that is reading its message for the second time. [`FirstPass`] has an example.
#[must_use = "nothing is signed until `finish` is called"]
pub struct SecondPass<'a, P: Parameters = ParameterSet> {
    key: &'a SigningKey<P>,
    prover: Prover,
    challenge: Sponge,
    first_reading: Digest,
    message: Sponge,
}

impl<P: Parameters> SecondPass<'_, P> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.challenge.absorb(part);
        self.message.absorb(part);
    }

    /// Gives the signature, or [`Error::MessageChanged`] if the passes differed. So not even a forked
    /// process can finish for another message, which would reveal the key.
    pub fn finish(self) -> Result<Signature<P>, Error> {
        guard::PROOF.run(|| {
            if digest(self.message) != self.first_reading {
                return Err(Error::MessageChanged);
            }
            Ok(self.key.respond(self.prover, self.challenge))
        })
    }
}

impl<P: Parameters> fmt::Debug for FirstPass<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FirstPass").field(self.key).finish_non_exhaustive()
    }
}

impl<P: Parameters> fmt::Debug for SecondPass<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SecondPass").field(self.key).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
tatu_common::forward!(impl[P: Parameters] Write for FirstPass<'_, P>);
#[cfg(feature = "std")]
tatu_common::forward!(impl[P: Parameters] Write for SecondPass<'_, P>);
