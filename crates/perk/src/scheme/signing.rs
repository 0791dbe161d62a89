//! Signing a message that arrives in parts.
//!
//! Two signatures from one master seed open different parties of the same rounds, and together
//! reveal the key. A stream draws its randomness before it has seen the message, so a copy of it
//! could be finished for another. Two things prevent that harm: the master seed is derived anew from
//! the whole message at the end, and a forked process is refused, as it would still repeat the salt.

use alloc::vec::Vec;
use core::fmt;

use tatu_simd_util::wiped::WipedBuffer;

use super::guard::guarded;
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
/// let signature = signing.finish();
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
    process: u32,
}

impl<'a, P: Parameters> Signing<'a, P> {
    pub(super) fn new(key: &'a SigningKey<P>, randomness: WipedBuffer<u8>) -> Self {
        let (_, salt) = key.split(&randomness);
        Self { key, randomness, prefix: key.salted_hash(&salt), salt, process: process() }
    }

    /// Takes the next part of the message.
    pub fn update(&mut self, part: &[u8]) {
        self.prefix.absorb(part);
    }

    /// Computes the signature.
    ///
    /// # Panics
    ///
    /// Where [`try_finish`](Self::try_finish) fails.
    #[track_caller]
    pub fn finish(self) -> Signature<P> {
        match self.try_finish() {
            Ok(signature) => signature,
            Err(error) => panic!("{error}"),
        }
    }

    /// Computes the signature, or fails with [`Error::Forked`] in a process that was forked after
    /// the signature began. Telling that takes the feature `std`.
    ///
    /// ```
    /// use getrandom::SysRng;
    ///
    /// let key = tatu_perk::SigningKey::generate(tatu_perk::IFast3, &mut SysRng)?;
    /// let mut signing = key.sign_stream(&mut SysRng)?;
    /// signing.update(b"hello");
    /// key.verifying_key().verify(b"hello", &signing.try_finish()?)?;
    /// # Ok::<(), tatu_perk::Error>(())
    /// ```
    pub fn try_finish(self) -> Result<Signature<P>, Error> {
        if process() != self.process {
            return Err(Error::Forked);
        }
        Ok(guarded(|| {
            let digest_len = self.key.verifying_key().parameter_set().shape().digest_len();
            let digest = Tag::Hedge.digest(self.prefix.clone());
            let bound = self.key.hedge(&self.randomness, Some(&[&digest[..digest_len]]));
            self.key.prove(self.key.split(&bound).0, &self.salt, self.prefix.clone())
        }))
    }
}

/// Tells a forked process from its parent, where there is forking.
fn process() -> u32 {
    #[cfg(all(feature = "std", unix))]
    return std::process::id();
    #[cfg(not(all(feature = "std", unix)))]
    0
}

impl<P: Parameters> fmt::Debug for Signing<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signing").field("key", &self.key).finish_non_exhaustive()
    }
}

#[cfg(feature = "std")]
impl<P: Parameters> std::io::Write for Signing<'_, P> {
    fn write(&mut self, part: &[u8]) -> std::io::Result<usize> {
        self.update(part);
        Ok(part.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tatu_testkit::TestRng;

    use super::*;

    #[test]
    fn only_the_process_that_began_a_signature_finishes_it() {
        let mut rng = TestRng::new("fork");
        let key = SigningKey::generate(ParameterSet::IFast3, &mut rng).unwrap();
        let inherited = Signing { process: !process(), ..key.sign_stream(&mut rng).unwrap() };
        assert_eq!(inherited.try_finish(), Err(Error::Forked));
        assert!(key.sign_stream(&mut rng).unwrap().try_finish().is_ok());
    }
}
