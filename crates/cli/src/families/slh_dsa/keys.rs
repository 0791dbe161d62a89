//! Signing and verifying with SLH-DSA keys.

use getrandom::SysRng;
use tatu_slh_dsa::pkcs8::{EncodePrivateKey, EncodePublicKey};
use tatu_slh_dsa::{Error, Signature, SigningKey, VerifyingKey};

use crate::family::{Algorithm, MISMATCH, PublicKey, SecretKey, Storage, Verdict, Verification};
use crate::input::Input;
use crate::job::{self, Job};
use crate::options::Terms;
use crate::report::Result;
use crate::text::{PRIVATE_KEY, PUBLIC_KEY, Pem};

pub(super) fn secret_pem(key: &SigningKey) -> Pem {
    Pem::new(PRIVATE_KEY, key.to_pkcs8_der().expect("every key has an encoding").to_bytes())
}

impl PublicKey for VerifyingKey {
    fn algorithm(&self) -> Algorithm {
        Algorithm::new(self.parameter_set())
    }

    fn to_raw(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }

    fn to_pem(&self) -> Pem {
        let der = self.to_public_key_der().expect("every key has an encoding");
        Pem::new(PUBLIC_KEY, der.into_vec())
    }

    fn verify<'a>(
        &'a self,
        signature: &'a [u8],
        terms: &'a Terms,
    ) -> std::result::Result<Box<dyn Verification + 'a>, String> {
        match self.verify_stream(context(terms), signature) {
            Ok(verification) => Ok(Box::new(verification)),
            Err(Error::SignatureLength { expected, found }) => Err(format!(
                "it has {found} bytes, and one of {} has {expected}",
                self.parameter_set()
            )),
            Err(error) => Err(error.to_string()),
        }
    }
}

impl Verification for tatu_slh_dsa::Verification<'_> {
    fn update(&mut self, part: &[u8]) {
        Self::update(self, part);
    }

    fn finish(self: Box<Self>) -> Result<Verdict> {
        Ok(Self::finish(*self).map_err(|_| format!("{MISMATCH}, or had another --context")))
    }
}

impl SecretKey for SigningKey {
    fn public_key(&self) -> Box<dyn PublicKey> {
        Box::new(self.verifying_key().clone())
    }

    fn storage(&self) -> Storage<'_> {
        Storage::Stateless(secret_pem(self))
    }

    fn sign(self: Box<Self>, jobs: Vec<Job>, terms: &Terms) -> Result<()> {
        job::sign_each(jobs, |message| sign(&self, message, context(terms)))
    }
}

/// The standard hashes a message twice, and the second hash starts with the result of the first.
fn sign(key: &SigningKey, message: Input, context: &[u8]) -> Result<Signature> {
    let path = message.path().to_owned();
    let mut first = key.sign_stream(&mut SysRng, context).map_err(job::cannot_sign)?;
    let again = message.feed_first(|chunk| first.update(chunk))?;
    let mut second = first.second_pass();
    again.feed(|chunk| second.update(chunk))?;
    second.finish().map_err(|error| match error {
        Error::MessageChanged => job::changed_while_signing(&path),
        _ => job::cannot_sign(error),
    })
}

fn context(terms: &Terms) -> &[u8] {
    terms.context.as_deref().unwrap_or_default().as_encoded_bytes()
}
