//! Verifies with an XMSS public key.

use tatu_xmss::{Error, VerifyingKey};

use crate::family::{Algorithm, MISMATCH, PublicKey, Verdict, Verification};
use crate::key::Key;
use crate::options::Terms;
use crate::pem::{PUBLIC_KEY, Pem};
use crate::report::{Failure, Result};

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

/// Refuses a public key that has an OID of XMSS.
pub(super) fn unreadable(key: &Key, error: Error) -> Failure {
    let oid = key.algorithm().map(|oid| oid.to_string()).unwrap_or_default();
    match error {
        Error::OtherAlgorithm => Failure::new(format_args!(
            "this XMSS key has Bouncy Castle's own OID, {oid}, which is not read"
        )),
        _ => Failure::new(format_args!("the key has the OID {oid}, but {error}")),
    }
    .advise("XMSS public keys are read in the forms of RFC 9802 and of Botan, or raw with --alg.")
}

fn explain(error: Error) -> String {
    if error == Error::InvalidSignature { MISMATCH.into() } else { error.to_string() }
}
