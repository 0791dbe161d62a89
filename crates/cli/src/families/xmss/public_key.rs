//! Verifying with an XMSS public key.

use tatu_xmss::{Error, VerifyingKey};

use crate::family::{Algorithm, MISMATCH, PublicKey, Verdict, Verification};
use crate::options::Terms;
use crate::report::Result;
use crate::text::{PUBLIC_KEY, Pem};

impl PublicKey for VerifyingKey {
    fn algorithm(&self) -> Algorithm {
        Algorithm::new(self.parameter_set())
    }

    fn to_raw(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }

    fn to_pem(&self) -> Pem {
        Pem::new(PUBLIC_KEY, self.to_spki_der())
    }

    fn to_legacy_pem(&self) -> Pem {
        Pem::new(PUBLIC_KEY, self.to_legacy_spki_der())
    }

    fn verify<'a>(
        &'a self,
        signature: &'a [u8],
        _: &'a Terms,
    ) -> std::result::Result<Box<dyn Verification + 'a>, String> {
        Ok(Box::new(self.verify_stream(signature).map_err(explain)?))
    }
}

impl Verification for tatu_xmss::Verification<'_> {
    fn update(&mut self, part: &[u8]) {
        Self::update(self, part);
    }

    fn index(&self) -> Option<u64> {
        Some(Self::index(self))
    }

    fn finish(self: Box<Self>) -> Result<Verdict> {
        Ok(Self::finish(*self).map_err(explain))
    }
}

fn explain(error: Error) -> String {
    if error == Error::InvalidSignature { MISMATCH.into() } else { error.to_string() }
}
