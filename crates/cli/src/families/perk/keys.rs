//! Signing and verifying with PERK keys.

use getrandom::SysRng;
use tatu_perk::{ParameterSet, Signature, SigningKey, VerifyingKey, Version};

use crate::family::{Algorithm, MISMATCH, PublicKey, SecretKey, Storage, Verdict, Verification};
use crate::input::Input;
use crate::job::{self, Job};
use crate::named_key;
use crate::options::Terms;
use crate::report::Result;
use crate::text::Pem;

pub(super) const PUBLIC_LABEL: &str = "TATU PERK PUBLIC KEY";
pub(super) const SECRET_LABEL: &str = "TATU PERK PRIVATE KEY";

/// A message up to this length is held in memory, so that it can go into the signature's
/// randomness. A longer one is streamed, and relies on the system's generator.
const HEDGED_LIMIT: usize = 1 << 20;

/// Unlike the displayed name, it always has the version, so it outlives a change of the default.
pub(super) fn stored_name(set: ParameterSet) -> String {
    let version = if set.version() == Version::V1_0 { "v1.0" } else { "v1.1" };
    format!("PERK-{version}-{}", set.name())
}

pub(super) fn secret_pem(key: &SigningKey) -> Pem {
    let name = stored_name(key.verifying_key().parameter_set());
    named_key::encode(SECRET_LABEL, &name, &key.to_bytes())
}

impl PublicKey for VerifyingKey {
    fn algorithm(&self) -> Algorithm {
        Algorithm::new(self.parameter_set())
    }

    fn to_raw(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }

    fn to_pem(&self) -> Pem {
        named_key::encode(PUBLIC_LABEL, &stored_name(self.parameter_set()), self.as_bytes())
    }

    fn verify<'a>(
        &'a self,
        signature: &'a [u8],
        _: &'a Terms,
    ) -> std::result::Result<Box<dyn Verification + 'a>, String> {
        let set = self.parameter_set();
        let (found, wanted) = (signature.len(), set.signature_len());
        if found != wanted {
            return Err(format!("it has {found} bytes, and one of {set} has {wanted}"));
        }
        // Under another key or file, even the checks of a sound signature's form can fail.
        Ok(Box::new(self.verify_stream(signature).map_err(|_| MISMATCH)?))
    }
}

impl Verification for tatu_perk::Verification<'_> {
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

fn sign(key: &SigningKey, message: Input) -> Result<Signature<ParameterSet>> {
    let mut head = Vec::new();
    let mut stream = None;
    message.feed(|chunk| {
        if stream.is_none() && head.len() + chunk.len() <= HEDGED_LIMIT {
            head.extend_from_slice(chunk);
        } else if let Ok(signing) = stream.get_or_insert_with(|| key.sign_stream(&mut SysRng)) {
            signing.update(&std::mem::take(&mut head));
            signing.update(chunk);
        }
    })?;
    match stream {
        Some(signing) => signing.and_then(|signing| signing.finish()),
        None => key.sign(&mut SysRng, &head),
    }
    .map_err(job::cannot_sign)
}
