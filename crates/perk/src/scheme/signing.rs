//! Signing a message that arrives in parts.
//!
//! Two signatures made from the same master seed open different parties of the same rounds, and
//! together they reveal the key. A stream draws its randomness before it has seen the message, so a
//! copy of the stream could be finished with a different message. Two measures prevent this from
//! doing harm. First, the master seed is derived again at the end, from the whole message. Second, a
//! stream refuses to finish in a forked process, because the copy would still repeat the salt.

use alloc::vec::Vec;
use core::fmt;

use rand_core::TryCryptoRng;
use tatu_common::fork::Process;
use tatu_common::guard;
use tatu_common::random::secret_bytes;
use tatu_simd_util::wiped::WipedBuffer;

use super::sponge::{Sponge, Tag};
use super::{Error, ParameterSet, Parameters, Signature, SigningKey};

/// A signature that waits for the rest of its message. It cannot be cloned, and only the process
/// that began it can finish it.
///
/// ```
/// use getrandom::SysRng;
///
/// let key = tatu_perk::SigningKey::generate(tatu_perk::IFast5, &mut SysRng)?;
/// let mut signing = key.sign_stream(&mut SysRng)?;
/// std::io::copy(&mut &b"a long file"[..], &mut signing)?;
/// let signature = signing.finish()?;
///
/// let mut verification = key.verifying_key().verify_stream(&signature)?;
/// verification.update(b"a long");
/// verification.update(b" file");
/// verification.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "nothing is signed until `finish` is called"]
pub struct Signing<'a, P: Parameters = ParameterSet> {
    key: &'a SigningKey<P>,
    /// What was drawn at the start. It gives the salt, and with the message the master seed.
    randomness: WipedBuffer<u8>,
    salt: Vec<u8>,
    prefix: Sponge,
    process: Process,
}

impl<P: Parameters> SigningKey<P> {
    /// Starts to sign a message that arrives in parts, and is read only once.
    ///
    /// The salt is hashed before the message, so it cannot depend on it, and repeats if `rng` does.
    /// The master seed does depend on the message, so that this does not give the key away.
    pub fn sign_stream<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<Signing<'_, P>, Error> {
        guard::PROOF.run(|| {
            let fresh = secret_bytes(rng, self.randomness_len()).ok_or(Error::Rng)?;
            let randomness = self.hedge(&fresh, None);
            let (_, salt) = self.split(&randomness);
            let (prefix, process) = (self.salted_hash(&salt), Process::current());
            Ok(Signing { key: self, randomness, salt, prefix, process })
        })
    }
}

impl<P: Parameters> Signing<'_, P> {
    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.prefix.absorb(part);
    }

    /// Computes the signature.
    ///
    /// Fails with [`Error::Forked`] in a process that was forked after the signature began. That check
    /// needs the feature `std`.
    pub fn finish(self) -> Result<Signature<P>, Error> {
        if !self.process.is_current() {
            return Err(Error::Forked);
        }
        Ok(guard::PROOF.run(|| {
            let digest_len = self.key.verifying_key().parameter_set().shape().digest_len();
            let digest = Tag::Hedge.digest(self.prefix.clone());
            let bound = self.key.hedge(&self.randomness, Some(&[&digest[..digest_len]]));
            self.key.prove(self.key.split(&bound).0, &self.salt, self.prefix.clone())
        }))
    }
}

impl<P: Parameters> fmt::Debug for Signing<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signing").field("key", &self.key).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
tatu_common::forward!(impl[P: Parameters] Write for Signing<'_, P>);
