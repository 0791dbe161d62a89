//! The NIST curves, whose keys sign with ECDSA and agree on secrets with ECDH.

mod curve;
mod public_key;
mod secret_key;

use std::fmt::Display;

use const_oid::db::rfc5912::{ID_EC_DH, ID_EC_MQV, ID_EC_PUBLIC_KEY};
use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use tatu_ecc::ecdsa::{SigningKey, VerifyingKey};
use tatu_ecc::formats::CurveId;
use tatu_ecc::{Error, P256, P384, P521};

use crate::family::{Algorithm, Family, Profile, PublicKey, SecretKey, Source};
use crate::key::{Form, Key};
use crate::options::{Flag, Machine};
use crate::pem::{PRIVATE_KEY, Pem};
use crate::report::{Failure, Result};
use curve::{Curve, Set};

pub(super) struct Ecc;

/// Evaluates `$work` with the type `$C` standing for the curve that `$key` is on.
macro_rules! on_curve_of {
    ($key:expr, $C:ident => $work:expr) => {
        on_curve_of!($key, $C => $work; P256 P384 P521)
    };
    ($key:expr, $C:ident => $work:expr; $($name:ident)+) => {
        match curve_of($key)? {
            $(CurveId::$name => {
                type $C = $name;
                $work
            })+
            other => Err(Failure::new(format_args!("the command takes no keys on {other}"))),
        }
    };
}

impl Family for Ecc {
    fn profile(&self) -> Profile {
        Profile { name: "ECDSA", flags: &[Flag::Hash, Flag::Digest], raw_keys_have_a_form: true }
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        vec![Set::<P256>::algorithm(), Set::<P384>::algorithm(), Set::<P521>::algorithm()]
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        let goes_by = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let mut all = [P256::NAMES, P384::NAMES, P521::NAMES].into_iter().zip(self.algorithms());
        all.find_map(|(names, algorithm)| goes_by(names).then_some(algorithm))
    }

    fn owns(&self, key: &Key) -> bool {
        key.algorithm().is_some_and(|oid| [ID_EC_PUBLIC_KEY, ID_EC_DH, ID_EC_MQV].contains(&oid))
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        on_curve_of!(key, C => {
            let key = VerifyingKey::<C>::from_der(&key.bytes).map_err(explain)?;
            Ok(Box::new(key.with_backend(machine.backend)))
        })
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        let backend = source.machine.backend;
        on_curve_of!(key, C => {
            let key = SigningKey::<C>::from_der(&key.bytes).map_err(explain)?;
            Ok(Box::new(secret_key::CurveKey { key: key.with_backend(backend), backend }))
        })
    }
}

/// The curve that a key names, or else the one that its `EC PARAMETERS` block names.
fn curve_of(key: &Key) -> Result<CurveId> {
    let curve = match &key.form {
        Form::Der { parameters: Some(parameters), .. } => {
            let blocks = [
                Pem::new("EC PARAMETERS", parameters.clone()),
                Pem::new(PRIVATE_KEY, key.bytes.clone()),
            ];
            CurveId::of_pem(blocks.map(|block| block.encode().to_string()).concat())
        }
        _ => CurveId::of_der(&key.bytes),
    };
    curve.map_err(|error| match (error, curve_oid(&key.bytes)) {
        (Error::OtherCurve { .. }, Some(oid)) => {
            explain_as(error, format_args!("{error}, with the OID {oid}"))
        }
        _ => explain(error),
    })
}

/// The OID of a key's curve: in its algorithm's parameters, or in SEC1's field `[0]`.
fn curve_oid(der: &[u8]) -> Option<ObjectIdentifier> {
    Vec::<AnyRef<'_>>::from_der(der).ok()?.iter().find_map(|field| match field.tag() {
        Tag::Sequence => field.decode_as::<Vec<ObjectIdentifier>>().ok()?.get(1).copied(),
        Tag::ContextSpecific { .. } => ObjectIdentifier::from_der(field.value()).ok(),
        _ => None,
    })
}

fn explain(error: Error) -> Failure {
    explain_as(error, error)
}

fn explain_as(error: Error, cause: impl Display) -> Failure {
    Failure::new(cause).advise(match error {
        Error::OtherCurve { .. } => "The supported curves are P-256, P-384 and P-521.",
        Error::UnnamedCurve => {
            "Export it again with its curve. In PEM, an EC PARAMETERS block before a secret key also \
             names the curve."
        }
        _ => "The key has the OID of an elliptic-curve key, which is read as in RFC 5480 and RFC 5915.",
    })
}
