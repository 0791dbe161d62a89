//! Verifies with a public key on a NIST curve.

use tatu_ecc::ecdsa::{Signature, VerifyingKey};

use super::curve::{Curve, Set};
use crate::digest::Digester;
use crate::family::{Algorithm, MISMATCH, PublicKey, Started, Verdict, Verification};
use crate::options::{Hash, Terms};
use crate::pem::{PUBLIC_KEY, Pem};
use crate::report::Result;

impl<C: Curve> PublicKey for VerifyingKey<C> {
    fn algorithm(&self) -> Algorithm {
        Set::<C>::algorithm()
    }

    fn to_raw(&self) -> Vec<u8> {
        self.to_uncompressed_bytes().to_vec()
    }

    fn to_pem(&self) -> Pem {
        Pem::new(PUBLIC_KEY, self.to_der())
    }

    fn is_signature(&self, bytes: &[u8]) -> bool {
        Signature::<C>::from_padded_der(bytes).is_ok()
    }

    fn verify<'a>(&'a self, signature: &'a [u8], terms: &'a Terms) -> Started<'a> {
        // DER with short integers can have the fixed width, so both readings get their turn.
        let readings = [Signature::from_padded_der(signature), Signature::from_bytes(signature)];
        let readings: Vec<_> = readings.into_iter().flatten().collect();
        if readings.is_empty() {
            return Err(explain_form::<C>(signature));
        }
        let hash = terms.hash.unwrap_or(C::DEFAULT_HASH);
        Ok(Box::new(Check {
            key: self,
            readings,
            hash,
            digester: Digester::new(hash, terms.digest),
        }))
    }
}

fn explain_form<C: Curve>(signature: &[u8]) -> String {
    let mut ends = (0..signature.len().min(2 * C::SIGNATURE_LEN)).rev();
    let is_padded_at = |&end: &usize| {
        Signature::<C>::from_padded_der(&signature[..end]).is_ok()
            && signature[end..].iter().all(|&byte| byte == 0)
    };
    match ends.find(is_padded_at) {
        Some(end) => format!(
            "it has zero padding after its {end} bytes of DER, as from imgtool's --pad-sig; cut \
             that off"
        ),
        None => format!(
            "its {} bytes are not a {} signature, in DER or as r and s of {} bytes each",
            signature.len(),
            C::NAME,
            C::WIDTH
        ),
    }
}

struct Check<'a, C: Curve> {
    key: &'a VerifyingKey<C>,
    readings: Vec<Signature<C>>,
    hash: Hash,
    digester: Digester,
}

impl<C: Curve> Verification for Check<'_, C> {
    fn update(&mut self, part: &[u8]) {
        self.digester.update(part);
    }

    fn finish(self: Box<Self>) -> Result<Verdict> {
        let Self { key, readings, hash, digester } = *self;
        let digest = digester.finish()?;
        let is_valid = readings.iter().any(|reading| key.verify_hash(&digest, reading).is_ok());
        Ok(is_valid.then_some(()).ok_or_else(|| format!("{MISMATCH} and --hash {hash}")))
    }
}
