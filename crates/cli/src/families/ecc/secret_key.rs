//! Signs, and agrees on secrets, with a secret key on a NIST curve.

use getrandom::SysRng;
use tatu_ecc::ecdh;
use tatu_ecc::ecdsa::SigningKey;
use tatu_simd_util::Backend;

use super::curve::Curve;
use crate::digest::Digester;
use crate::family::{Agreement, PublicKey, SecretKey, Storage};
use crate::job::{self, Job};
use crate::options::Terms;
use crate::pem::{PRIVATE_KEY, Pem};
use crate::report::{Failure, Result};
use crate::text::Bytes;

pub(super) struct CurveKey<C: Curve> {
    pub(super) key: SigningKey<C>,
    pub(super) backend: Backend,
}

impl<C: Curve> SecretKey for CurveKey<C> {
    fn public_key(&self) -> Box<dyn PublicKey> {
        Box::new(self.key.public_key().clone())
    }

    fn storage(&self) -> Storage<'_> {
        Storage::Stateless(Pem::new(PRIVATE_KEY, self.key.to_der()))
    }

    fn sign(self: Box<Self>, jobs: Vec<Job>, terms: &Terms) -> Result<()> {
        job::sign_each(jobs, |message| {
            let digest =
                Digester::new(terms.hash.unwrap_or(C::DEFAULT_HASH), terms.digest).read(message)?;
            let signature = self.key.sign_hash_with_rng(&mut SysRng, &digest);
            signature.map(|signature| signature.to_der()).map_err(job::cannot_sign)
        })
    }

    fn agreement(&self) -> Option<&dyn Agreement> {
        Some(self)
    }
}

impl<C: Curve> Agreement for CurveKey<C> {
    /// The `x` of the shared point.
    fn agree(&self, peer: &[u8]) -> Result<Bytes> {
        let shared =
            ecdh::SecretKey::<C>::from_bytes((*self.key.to_bytes()).as_ref()).and_then(|key| {
                Ok(key.with_backend(self.backend).agree(&ecdh::PublicKey::from_sec1_bytes(peer)?))
            });
        shared.map(|shared| shared.as_bytes().as_ref().to_vec().into()).map_err(Failure::new)
    }
}
