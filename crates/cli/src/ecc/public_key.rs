//! Using a public key on a NIST curve.

use tatu_ecc::ecdsa::{Signature, VerifyingKey};
use tatu_ecc::formats::{CurveId, NistCurve};
use tatu_ecc::{Error, Point};

use super::{Curve, advice, digest, on_curve};
use crate::args::{Hash, Machine};
use crate::input::Input;
use crate::public_key::Verdict;
use crate::report::{Failure, Result};

/// A checked point, for ECDSA or ECDH.
#[derive(Clone, Debug)]
pub(crate) struct PublicKey {
    pub(crate) curve: Curve,
    /// Uncompressed.
    pub(crate) point: Vec<u8>,
    /// With the curve's name and [`Self::point`], whatever form the key was read from.
    pub(crate) spki: Vec<u8>,
}

impl PublicKey {
    pub(super) fn new<C: NistCurve>(curve: Curve, key: &VerifyingKey<C>) -> Self {
        Self { curve, point: key.to_uncompressed_bytes().to_vec(), spki: key.to_der() }
    }

    /// The error is a line with the cause, then advice.
    pub(crate) fn from_spki(spki: &[u8]) -> std::result::Result<Self, String> {
        let key = CurveId::of_der(spki).map(Curve::of).and_then(
            |curve| on_curve!(curve, C => Ok(Self::new(curve, &VerifyingKey::<C>::from_der(spki)?))),
        );
        key.map_err(advice::explain)
    }

    /// Reads a SEC1 point, or `x` and `y` alone as secure elements give them.
    pub(crate) fn from_raw(curve: Curve, bytes: &[u8]) -> std::result::Result<Self, Error> {
        on_curve!(curve, C => {
            let point = match bytes.split_at_checked(curve.width()) {
                Some((x, y)) if x.len() == y.len() => Point::<C>::from_coordinates(x, y),
                _ => Point::from_sec1_bytes(bytes),
            };
            Ok(Self::new(curve, &VerifyingKey::from_point(&point?)?))
        })
    }

    pub(crate) fn verify(
        &self,
        message: Input,
        signature: &[u8],
        hash: Option<Hash>,
        machine: Machine,
    ) -> Result<Verdict> {
        let curve = self.curve;
        let hash = hash.unwrap_or(curve.default_hash());
        on_curve!(curve, C => {
            // DER with short integers can have the fixed width, so both readings get their turn.
            let readings = [Signature::from_padded_der(signature), Signature::from_bytes(signature)];
            if readings.iter().all(|reading| reading.is_err()) {
                return Ok(Err(format!(
                    "its {} bytes are no {curve} signature, in DER or as r and s of {} bytes each",
                    signature.len(),
                    curve.width()
                )));
            }
            let key = VerifyingKey::<C>::from_sec1_bytes(&self.point).map_err(Failure::new)?;
            let (key, digest) = (key.with_backend(machine.backend), digest(hash, message)?);
            if readings.iter().flatten().any(|reading| key.verify_hash(&digest, reading).is_ok()) {
                return Ok(Ok(()));
            }
        });
        Ok(Err(format!("it was not made for this file with this key and --hash {hash}")))
    }
}
