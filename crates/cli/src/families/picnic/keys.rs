//! Signing and verifying with Picnic keys.

use getrandom::SysRng;
use tatu_picnic::{Error, Signature, SigningKey, VerifyingKey};

use crate::family::{Algorithm, MISMATCH, PublicKey, SecretKey, Storage, Verdict, Verification};
use crate::input::Input;
use crate::job::{self, Job};
use crate::named_key;
use crate::options::Terms;
use crate::report::Result;
use crate::text::Pem;

pub(super) const PUBLIC_LABEL: &str = "TATU PICNIC PUBLIC KEY";
pub(super) const SECRET_LABEL: &str = "TATU PICNIC PRIVATE KEY";

pub(super) fn secret_pem(key: &SigningKey) -> Pem {
    named_key::encode(SECRET_LABEL, key.verifying_key().parameter_set().name(), &key.to_bytes())
}

impl PublicKey for VerifyingKey {
    fn algorithm(&self) -> Algorithm {
        Algorithm::new(self.parameter_set())
    }

    fn to_raw(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }

    fn to_pem(&self) -> Pem {
        named_key::encode(PUBLIC_LABEL, self.parameter_set().name(), self.as_bytes())
    }

    fn verify<'a>(
        &'a self,
        signature: &'a [u8],
        _: &'a Terms,
    ) -> std::result::Result<Box<dyn Verification + 'a>, String> {
        let (set, len) = (self.parameter_set(), signature.len());
        match self.verify_stream(signature) {
            Ok(verification) => Ok(Box::new(verification)),
            Err(Error::InvalidSignature) => Err(MISMATCH.into()),
            Err(Error::SignatureLength) => {
                Err(format!("it has {len} bytes, which does not fit its challenge in {set}"))
            }
            Err(_) => Err(format!("it is not encoded as a signature of {set} is")),
        }
    }
}

impl Verification for tatu_picnic::Verification<'_> {
    fn update(&mut self, part: &[u8]) {
        Self::update(self, part);
    }

    fn finish(self: Box<Self>) -> Result<Verdict> {
        Ok(Self::finish(*self).map_err(|_| MISMATCH.into()))
    }
}

impl SecretKey for SigningKey {
    fn public_key(&self) -> Box<dyn PublicKey> {
        Box::new(self.verifying_key().clone())
    }

    fn storage(&self) -> Storage<'_> {
        Storage::Stateless(secret_pem(self))
    }

    fn sign(self: Box<Self>, jobs: Vec<Job>, _: &Terms) -> Result<()> {
        job::sign_each(jobs, |message| sign(&self, message))
    }
}

fn sign(key: &SigningKey, message: Input) -> Result<Signature> {
    let path = message.path().to_owned();
    let mut first = key.sign_stream(&mut SysRng).map_err(job::cannot_sign)?;
    let again = message.feed_first(|chunk| first.update(chunk))?;
    let mut second = first.second_pass();
    again.feed(|chunk| second.update(chunk))?;
    second.finish().map_err(|error| match error {
        Error::MessageChanged => job::changed_while_signing(&path),
        _ => job::cannot_sign(error),
    })
}
