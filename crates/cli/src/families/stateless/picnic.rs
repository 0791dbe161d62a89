//! Picnic, which reads a message twice to sign it. Its picnic3 sets are broken, and only verify.

use getrandom::SysRng;
use tatu_picnic::{Error, ParameterSet, SigningKey, VerifyingKey, hazmat};

use super::Scheme;
use super::library::library;
use crate::family::{Listing, MISMATCH, Profile, Started};
use crate::job::{self, Job, cannot_sign};
use crate::options::{Machine, Terms};
use crate::report::{Failure, Result};

library!(tatu_picnic, MISMATCH);

impl Scheme for ParameterSet {
    const PROFILE: Profile = Profile { name: "Picnic", flags: &[], raw_keys_have_a_form: true };

    fn listing(self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.max_signature_len(),
            capacity: None,
            standard: if self.is_verify_only() { "none; verify only" } else { "none" },
        }
    }

    fn seeds(self) -> (usize, &'static str) {
        (self.public_key_len() - 1, "the LowMC key and the plaintext")
    }

    /// A picnic3 key opens too, so that `info` and `pubkey` work.
    fn secret_from_bytes(self, raw: &[u8], machine: Machine) -> Result<SigningKey> {
        hazmat::key_from_bytes(self, raw, options(machine)).map_err(Failure::new)
    }

    fn sign(key: SigningKey, jobs: Vec<Job>, _: &Terms) -> Result<()> {
        job::sign_each(jobs, |message| {
            let mut first = key.sign_stream(&mut SysRng).map_err(cannot_sign)?;
            let again = message.feed_first(|chunk| first.update(chunk))?;
            let mut second = first.second_pass();
            again.feed(|chunk| second.update(chunk))?;
            second.finish().map_err(cannot_sign)
        })
    }

    fn verify<'a>(key: &'a VerifyingKey, signature: &'a [u8], _: &'a Terms) -> Started<'a> {
        let (set, len) = (key.parameter_set(), signature.len());
        match key.verify_stream(signature) {
            Ok(verification) => Ok(Box::new(verification)),
            Err(Error::InvalidSignature) => Err(MISMATCH.into()),
            Err(Error::SignatureLength) => {
                Err(format!("it has {len} bytes, which does not fit its challenge in {set}"))
            }
            Err(_) => Err(format!("it is not encoded as a signature of {set} is")),
        }
    }

    fn check_sound(self) -> Result<()> {
        if !self.is_verify_only() {
            return Ok(());
        }
        let sound = self.name().replace("picnic3", "picnic");
        Err(Failure::new(format_args!(
            "{self} is broken: its signatures reveal the signing key, so anyone who has seen one can forge"
        ))
        .advise(format_args!("The signer needs a key of another set, such as {sound}-FS.")))
    }

    /// A signature's length follows from the challenge at its start.
    fn is_signature(key: &VerifyingKey, bytes: &[u8]) -> bool {
        key.verify_stream(bytes).is_ok()
    }
}
