//! PERK, whose secret keys have no state.

pub(crate) mod format;
mod key_file;

use tatu_perk::{Options, ParameterSet, SigningKey, VerifyingKey, hazmat};

pub(crate) use key_file::KeyFile;

use crate::args::{Machine, NewKey};
use crate::input::Input;
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::public_key::{PublicKey, Verdict};
use crate::report::{Failure, Result};
use crate::text::Bytes;

fn options(machine: Machine) -> Options {
    let options = Options::new().backend(machine.backend);
    if machine.threads == Some(1) { options } else { options.parallel() }
}

pub(crate) fn keygen(
    set: ParameterSet,
    seeds: Option<Bytes>,
    new_key: &NewKey,
    machine: Machine,
) -> Result<()> {
    let files = KeyPairFiles::prepare_stateless(new_key, "PERK")?;
    let key = match seeds {
        Some(seeds) => hazmat::key_from_seeds(set, &seeds, options(machine)),
        None => SigningKey::generate_with(set, &mut getrandom::SysRng, options(machine)),
    };
    let key = key.map_err(cannot_generate)?;
    files.secret.write_secret(format::secret_pem(&key).as_bytes())?;
    files.finish(&PublicKey::Perk(key.verifying_key().clone()))
}

pub(crate) fn verify(
    key: &VerifyingKey,
    message: Input,
    signature: &[u8],
    machine: Machine,
) -> Result<Verdict> {
    let set = key.parameter_set();
    if signature.len() != set.signature_len() {
        let (found, wanted) = (signature.len(), set.signature_len());
        return Ok(Err(format!("it has {found} bytes, and one of {set} has {wanted}")));
    }
    let key = VerifyingKey::from_bytes_with(set, key.as_bytes(), options(machine))
        .map_err(Failure::new)?;
    let outcome = match key.verify_stream(signature) {
        Ok(mut verification) => {
            message.feed(|chunk| verification.update(chunk))?;
            verification.finish()
        }
        Err(error) => Err(error),
    };
    // Under another key or file, even the checks of a sound signature's form can fail.
    Ok(outcome.map_err(|_| "it was not made for this file with this key".into()))
}

/// Whether `bytes` are a secret key as other programs store it: sk_seed, then its public key.
pub(crate) fn is_raw_secret_key(bytes: &[u8]) -> bool {
    ParameterSet::all().any(|set| SigningKey::from_bytes(set, bytes).is_ok())
}
