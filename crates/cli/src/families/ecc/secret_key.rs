//! Signing and agreeing with a secret key on a NIST curve.

use getrandom::SysRng;
use tatu_ecc::ecdh;
use tatu_ecc::ecdsa::SigningKey;
use tatu_simd_util::Backend;

use super::curve::Curve;
use super::digest::Digester;
use crate::family::{Agreement, PublicKey, SecretKey, Storage};
use crate::job::{self, Job};
use crate::options::Terms;
use crate::report::{Failure, Result};
use crate::text::{Bytes, PRIVATE_KEY, Pem};

pub(super) struct Key<C: Curve> {
    pub(super) key: SigningKey<C>,
    pub(super) backend: Backend,
}

impl<C: Curve> SecretKey for Key<C> {
    fn public_key(&self) -> Box<dyn PublicKey> {
        Box::new(self.key.public_key().clone())
    }

    fn storage(&self) -> Storage<'_> {
        Storage::Stateless(Pem::new(PRIVATE_KEY, self.key.to_der()))
    }

    fn sign(self: Box<Self>, jobs: Vec<Job>, terms: &Terms) -> Result<()> {
        job::sign_each(jobs, |message| {
            let path = message.path().to_owned();
            let mut digester = Digester::new(terms.hash.unwrap_or(C::DEFAULT_HASH), terms.digest);
            message.feed(|chunk| digester.update(chunk))?;
            let digest = digester.finish().map_err(|failure| failure.about(&path))?;
            let signature = self.key.sign_hash_with_rng(&mut SysRng, &digest);
            signature.map(|signature| signature.to_der()).map_err(job::cannot_sign)
        })
    }

    fn agreement(&self) -> Option<&dyn Agreement> {
        Some(self)
    }
}

impl<C: Curve> Agreement for Key<C> {
    /// The `x` of the shared point.
    fn agree(&self, peer: &[u8]) -> Result<Bytes> {
        let shared =
            ecdh::SecretKey::<C>::from_bytes((*self.key.to_bytes()).as_ref()).and_then(|key| {
                Ok(key.with_backend(self.backend).agree(&ecdh::PublicKey::from_sec1_bytes(peer)?))
            });
        shared.map(|shared| shared.as_bytes().as_ref().to_vec().into()).map_err(Failure::new)
    }
}
