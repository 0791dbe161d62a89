//! The NIST curves, whose keys sign with ECDSA and agree on secrets with ECDH.

mod advice;
mod curve;
mod key_file;
mod public_key;

use sha2::{Digest, Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};
use tatu_ecc::ecdsa::SigningKey;

pub(crate) use advice::name_foreign_key;
pub(crate) use curve::Curve;
use curve::on_curve;
pub(crate) use key_file::KeyFile;
pub(crate) use public_key::PublicKey;

use crate::args::{Hash, NewKey};
use crate::input::Input;
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::report::{Failure, Result};
use crate::text::Bytes;

pub(crate) fn keygen(curve: Curve, scalar: Option<Bytes>, new_key: &NewKey) -> Result<()> {
    let files = KeyPairFiles::prepare_stateless(new_key, curve)?;
    let (secret, public) = on_curve!(curve, C => {
        let key = match scalar {
            Some(scalar) => SigningKey::<C>::from_bytes(&scalar).map_err(|_| {
                Failure::new(format_args!("--seed-file holds no secret scalar of {curve}"))
                    .advise("The number must be above 0 and below the curve's order.")
            }),
            None => SigningKey::generate(&mut getrandom::SysRng)
                .map_err(cannot_generate),
        }?;
        (key.to_pem(), PublicKey::new(curve, key.public_key()))
    });
    files.secret.write_secret(secret.as_bytes())?;
    files.finish(&crate::public_key::PublicKey::Ecc(public))
}

fn digest(hash: Hash, message: Input) -> Result<Vec<u8>> {
    fn stream<H: Digest>(message: Input) -> Result<Vec<u8>> {
        let mut hash = H::new();
        message.feed(|chunk| hash.update(chunk))?;
        Ok(hash.finalize().to_vec())
    }
    match hash {
        Hash::Sha224 => stream::<Sha224>(message),
        Hash::Sha256 => stream::<Sha256>(message),
        Hash::Sha384 => stream::<Sha384>(message),
        Hash::Sha512 => stream::<Sha512>(message),
        Hash::Sha512_224 => stream::<Sha512_224>(message),
        Hash::Sha512_256 => stream::<Sha512_256>(message),
    }
}
