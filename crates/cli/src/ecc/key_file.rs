//! Using a secret key on a NIST curve.

use std::path::{Path, PathBuf};

use getrandom::SysRng;
use tatu_ecc::ecdsa::SigningKey;
use tatu_ecc::formats::CurveId;
use tatu_ecc::{Error, ecdh};
use zeroize::Zeroizing;

use super::{Curve, PublicKey, advice, digest, on_curve};
use crate::args::{Hash, Machine};
use crate::guard::Guard;
use crate::job::{self, Job};
use crate::report::{Failure, Result};
use crate::text::{self, Bytes, Text};

pub(crate) struct KeyFile {
    path: PathBuf,
    scalar: Bytes,
    pub(crate) public: PublicKey,
}

impl KeyFile {
    /// Whether `file` holds a secret key that [`Self::decode`] takes.
    pub(crate) fn is_in(file: &[u8]) -> bool {
        read(file).is_ok()
    }

    /// Reads `file`, the content of `path`. `None` leaves it to the other families.
    pub(crate) fn decode(path: &Path, file: &[u8]) -> Result<Option<Self>> {
        match read(file) {
            Ok((scalar, public)) => Ok(Some(Self { path: path.into(), scalar, public })),
            Err(Error::NoKey | Error::OtherAlgorithm { name: None, .. }) => Ok(None),
            Err(error) => Err(Failure::explained(path, &advice::explain(error))),
        }
    }

    pub(crate) fn protect(&self, guard: &mut Guard) {
        guard.protect(&self.path, "the secret key");
    }

    pub(crate) fn sign(self, jobs: Vec<Job>, hash: Option<Hash>, machine: Machine) -> Result<()> {
        let hash = hash.unwrap_or(self.public.curve.default_hash());
        on_curve!(self.public.curve, C => {
            let key = SigningKey::<C>::from_bytes(&self.scalar).map_err(Failure::new)?;
            let key = key.with_backend(machine.backend);
            job::sign_each(jobs, |message| {
                let signature = key.sign_hash_with_rng(&mut SysRng, &digest(hash, message)?);
                signature.map(|signature| signature.to_der()).map_err(job::cannot_sign)
            })
        })
    }

    /// The `x` of the point that is shared with `peer`, who is on the same curve.
    pub(crate) fn agree(&self, peer: &PublicKey, machine: Machine) -> Result<Bytes> {
        on_curve!(self.public.curve, C => {
            let key = ecdh::SecretKey::<C>::from_bytes(&self.scalar).map_err(Failure::new)?;
            let peer = ecdh::PublicKey::from_sec1_bytes(&peer.point).map_err(Failure::new)?;
            Ok(Zeroizing::new(key.with_backend(machine.backend).agree(&peer).as_bytes().to_vec()))
        })
    }
}

fn read(file: &[u8]) -> std::result::Result<(Bytes, PublicKey), Error> {
    let pem = plain_pem(file)?;
    let curve = Curve::of(CurveId::of_pem(&*pem)?);
    on_curve!(curve, C => {
        let key = SigningKey::<C>::from_pem(&*pem)?;
        Ok((Zeroizing::new(key.to_bytes().to_vec()), PublicKey::new(curve, key.public_key())))
    })
}

/// `file` as ASCII PEM, whether it is DER, hex, base64, or PEM that an editor or mail has had.
fn plain_pem(file: &[u8]) -> std::result::Result<Zeroizing<String>, Error> {
    let blocks = Text::new(file).pem_blocks();
    if blocks.is_empty() {
        let der = text::decode_bytes(file);
        return match CurveId::of_der(&der) {
            Err(Error::KeyEncoding) => Err(Error::NoKey),
            _ => Ok(Zeroizing::new(text::encode_pem("PRIVATE KEY", &der))),
        };
    }
    let mut parts = Vec::new();
    for block in blocks {
        match block.der {
            Some(der) => parts.push(Zeroizing::new(text::encode_pem(&block.label, &der))),
            None if !block.is_secret_key() => {}
            None if block.is_encrypted => return Err(Error::EncryptedKey),
            None => return Err(Error::KeyEncoding),
        }
    }
    Ok(Zeroizing::new(parts.iter().map(|part| part.as_str()).collect::<Vec<_>>().concat()))
}
