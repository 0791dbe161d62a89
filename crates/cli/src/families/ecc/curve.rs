//! Presents a NIST curve as a parameter set of the command.

use std::fmt;
use std::marker::PhantomData;

use der::Decode;
use der::asn1::OctetStringRef;
use tatu_ecc::ecdsa::{SigningKey, VerifyingKey};
use tatu_ecc::formats::NistCurve;
use tatu_ecc::{P256, P384, P521, Point};

use crate::family::{Algorithm, Family, Listing, ParameterSet, PublicKey};
use crate::key_pair::{KeyPairFiles, cannot_generate};
use crate::options::{Hash, Machine};
use crate::pem::{PRIVATE_KEY, Pem};
use crate::report::{Failure, Result};
use crate::text::Bytes;

pub(super) trait Curve: NistCurve {
    /// Its own, and those that OpenSSL, Java and OpenSSH use.
    const NAMES: &[&str];
    const DEFAULT_HASH: Hash;
    /// The longest in DER.
    const SIGNATURE_LEN: usize;
    /// The bytes of a scalar, and of a coordinate.
    const WIDTH: usize = size_of::<Self::ScalarBytes>();
}

impl Curve for P256 {
    const NAMES: &[&str] = &["P-256", "secp256r1", "nistp256", "prime256v1"];
    const DEFAULT_HASH: Hash = Hash::Sha256;
    const SIGNATURE_LEN: usize = 72;
}

impl Curve for P384 {
    const NAMES: &[&str] = &["P-384", "secp384r1", "nistp384"];
    const DEFAULT_HASH: Hash = Hash::Sha384;
    const SIGNATURE_LEN: usize = 104;
}

impl Curve for P521 {
    const NAMES: &[&str] = &["P-521", "secp521r1", "nistp521"];
    const DEFAULT_HASH: Hash = Hash::Sha512;
    const SIGNATURE_LEN: usize = 139;
}

pub(super) struct Set<C>(PhantomData<C>);

impl<C: Curve> Set<C> {
    pub(super) fn algorithm() -> Algorithm {
        Algorithm::new(Self(PhantomData))
    }
}

impl<C: Curve> fmt::Display for Set<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(C::NAME)
    }
}

impl<C: Curve> ParameterSet for Set<C> {
    fn family(&self) -> &'static dyn Family {
        &super::Ecc
    }

    fn listing(&self) -> Listing {
        Listing {
            public_key_len: 1 + 2 * C::WIDTH,
            signature_len: C::SIGNATURE_LEN,
            capacity: None,
            standard: "FIPS 186-5",
        }
    }

    fn seeds(&self) -> (usize, &'static str) {
        (C::WIDTH, "the secret scalar")
    }

    fn generate(&self, scalar: Option<Bytes>, files: &KeyPairFiles, _: Machine) -> Result<()> {
        let key = match scalar {
            Some(scalar) => SigningKey::<C>::from_bytes(&scalar).map_err(|_| {
                Failure::new(format_args!("--seed-file holds no secret scalar of {self}"))
                    .advise("The number must be above 0 and below the curve's order.")
            }),
            None => SigningKey::generate(&mut getrandom::SysRng).map_err(cannot_generate),
        }?;
        files.write(Pem::new(PRIVATE_KEY, key.to_der()), &PublicKey::to_pem(key.public_key()), self)
    }

    /// A SEC1 point, also in PKCS#11's OCTET STRING, or `x` and `y` alone as secure elements give.
    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>> {
        let point = match bytes.split_at_checked(C::WIDTH) {
            Some((x, y)) if x.len() == y.len() => Point::<C>::from_coordinates(x, y),
            // The tag of an OCTET STRING is also the first byte of an uncompressed point.
            _ if bytes.len() == 1 + 2 * C::WIDTH => Point::from_sec1_bytes(bytes),
            _ => Point::from_sec1_bytes(
                <&OctetStringRef>::from_der(bytes).map_or(bytes, |it| it.as_bytes()),
            ),
        };
        let key = point.and_then(|point| VerifyingKey::from_point(&point)).map_err(Failure::new)?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }
}
