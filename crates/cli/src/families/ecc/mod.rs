//! The NIST curves, whose keys sign with ECDSA and agree on secrets with ECDH.

mod curve;
mod digest;
mod public_key;
mod secret_key;

use tatu_ecc::ecdsa::{SigningKey, VerifyingKey};
use tatu_ecc::formats::CurveId;
use tatu_ecc::formats::layers::{Document, EC_ALGORITHMS};
use tatu_ecc::{Error, P256, P384, P521};

use crate::document::{Form, Key};
use crate::family::{Algorithm, Family, Profile, PublicKey, SecretKey, Source};
use crate::options::{Flag, Machine};
use crate::report::{Failure, Result};
use curve::{Curve, Set};

pub(super) struct Ecc;

/// Evaluates `$work` with the type `$C` standing for the curve that `$document` is on.
macro_rules! on_curve_of {
    ($document:expr, $C:ident => $work:expr) => {
        on_curve_of!($document, $C => $work; P256 P384 P521)
    };
    ($document:expr, $C:ident => $work:expr; $($name:ident)+) => {
        match CurveId::of_document($document).map_err(explain)? {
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
        Profile { name: "ECDSA", article: "an", flags: &[Flag::Hash, Flag::Digest] }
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
        key.algorithm().is_some_and(|oid| EC_ALGORITHMS.contains(&oid))
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        let document = &take_apart(key)?;
        on_curve_of!(document, C => {
            let key = VerifyingKey::<C>::from_document(document).map_err(explain)?;
            Ok(Box::new(key.with_backend(machine.backend)))
        })
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        let (document, backend) = (&take_apart(key)?, source.machine.backend);
        on_curve_of!(document, C => {
            let key = SigningKey::<C>::from_document(document).map_err(explain)?;
            Ok(Box::new(secret_key::Key { key: key.with_backend(backend), backend }))
        })
    }
}

fn take_apart(key: &Key) -> Result<Document<'_>> {
    let parameters = match &key.form {
        Form::Der { parameters: Some(parameters), .. } => Some(&parameters[..]),
        _ => None,
    };
    Document::with_parameters(&key.bytes, parameters).map_err(explain)
}

fn explain(error: Error) -> Failure {
    Failure::new(error).advise(match error {
        Error::OtherCurve { .. } => "The supported curves are P-256, P-384 and P-521.",
        Error::UnnamedCurve => {
            "Export it again with its curve. Before a secret key in PEM, you can also put what \
             `openssl ecparam -name CURVE` prints."
        }
        _ => "Get an intact copy of the file.",
    })
}
