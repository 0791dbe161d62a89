//! PERK, which reads a message once to sign it.

use getrandom::SysRng;
use tatu_perk::{ParameterSet, SigningKey, VerifyingKey, Version};

use super::library::library;
use super::{Scheme, check_length};
use crate::family::{Listing, MISMATCH, Profile, Started};
use crate::job::{self, Job, cannot_sign};
use crate::options::{Machine, Terms};
use crate::report::{Failure, Result};

library!(tatu_perk, MISMATCH);

impl Scheme for ParameterSet {
    const PROFILE: Profile = Profile { name: "PERK", flags: &[], raw_keys_have_a_form: true };

    fn listing(self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.signature_len(),
            capacity: None,
            standard: "none",
        }
    }

    fn seeds(self) -> (usize, &'static str) {
        (2 * self.seed_len(), "pk_seed and sk_seed")
    }

    fn secret_from_bytes(self, raw: &[u8], machine: Machine) -> Result<SigningKey> {
        SigningKey::from_bytes_with(self, raw, options(machine)).map_err(Failure::new)
    }

    fn sign(key: SigningKey, jobs: Vec<Job>, _: &Terms) -> Result<()> {
        job::sign_each(jobs, |message| {
            let mut signing = key.sign_stream(&mut SysRng).map_err(cannot_sign)?;
            message.feed(|chunk| signing.update(chunk))?;
            signing.finish().map_err(cannot_sign)
        })
    }

    fn verify<'a>(key: &'a VerifyingKey, signature: &'a [u8], _: &'a Terms) -> Started<'a> {
        check_length(key.parameter_set(), signature)?;
        // Under another key, even the checks of a sound signature's form can fail.
        Ok(Box::new(key.verify_stream(signature).map_err(|_| MISMATCH)?))
    }

    fn check_raw_secret() -> Result<()> {
        Err(Failure::new("this is a raw PERK secret key, which does not name its version").advise(
            "The option --seed-file of `keygen` makes the key again from pk_seed and sk_seed.",
        ))
    }

    /// Unlike the displayed name, it always has the version, so it outlives a change of the default.
    fn stored_name(self) -> String {
        let version = if self.version() == Version::V1_0 { "v1.0" } else { "v1.1" };
        format!("PERK-{version}-{}", self.name())
    }
}
