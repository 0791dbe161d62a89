//! How a key file names its curve and spells its points.

use core::fmt;

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use tatu_modmul::fields::{Element, Field};

use super::document::{Document, fields};
use super::{names, pem};
use crate::named::{Parameters, with_nist_curves};
use crate::{Curve, Error, Point};

const PRIME_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.1");

/// A curve that key files can name: [`P256`], [`P384`] or [`P521`].
///
/// ```
/// use tatu_ecc::{P384, formats::NistCurve};
///
/// assert_eq!(P384::OID.to_string(), "1.3.132.0.34");
/// ```
pub trait NistCurve: Curve {
    /// Its object identifier (RFC 5480).
    const OID: ObjectIdentifier;
    /// The curve as a value.
    const ID: CurveId;
}

macro_rules! nist_curves {
    ($($curve:ident: $oid:literal, $primitive_root:literal;)+) => {
        use crate::named::{$($curve),+};

        /// A [`NistCurve`] that is known only at run time. It displays as its [name](Curve::NAME).
        ///
        /// ```
        /// use tatu_ecc::{P521, ecdh::SecretKey, formats::CurveId};
        ///
        /// let file = SecretKey::<P521>::generate(&mut getrandom::SysRng)?.public_key().to_pem();
        /// assert_eq!(CurveId::of_pem(&file)?, CurveId::P521);
        /// # Ok::<(), tatu_ecc::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum CurveId {
            $(#[doc = concat!("[`", stringify!($curve), "`].")] $curve,)+
        }

        $(impl NistCurve for $curve {
            const OID: ObjectIdentifier = ObjectIdentifier::new_unwrap($oid);
            const ID: CurveId = CurveId::$curve;
        })+

        impl CurveId {
            pub(super) fn name(self) -> &'static str {
                match self {
                    $(Self::$curve => $curve::NAME,)+
                }
            }

            /// From `ECParameters`: an OID, or the numbers that define the curve.
            pub(super) fn of_parameters(parameters: AnyRef<'_>) -> Result<Self, Error> {
                if parameters.tag() == Tag::ObjectIdentifier {
                    let oid = parameters.decode_as().map_err(|_| Error::KeyEncoding)?;
                    $(if oid == $curve::OID { return Ok(Self::$curve); })+
                    return Err(Error::OtherCurve { name: names::curve(oid) });
                }
                let numbers = fields(parameters)?;
                $(if defines::<$curve>(&numbers)? { return Ok(Self::$curve); })+
                Err(Error::OtherCurve { name: None })
            }

            fn of_point(point: &[u8]) -> Result<Self, Error> {
                $(if read_point::<$curve>(point).is_ok() { return Ok(Self::$curve); })+
                Err(Error::OtherCurve { name: None })
            }
        }
    };
}

with_nist_curves!(nist_curves);

impl CurveId {
    /// The curve of a secret or public key in DER. The key itself is not checked.
    pub fn of_der(bytes: &[u8]) -> Result<Self, Error> {
        Self::of_document(&Document::parse(bytes)?)
    }

    /// The curve of the secret key in a PEM file, or if there is none, of the public key.
    pub fn of_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let found = match pem::find(text.as_ref(), pem::SECRET) {
            Err(Error::NotSecretKey) => pem::find(text.as_ref(), pem::PUBLIC),
            found => found,
        };
        Self::of_document(&found?.document()?)
    }

    /// The scalar's length would be no evidence: other curves have the same.
    fn of_document(document: &Document<'_>) -> Result<Self, Error> {
        match (document.curve, document.points.first()) {
            (Some(curve), _) => Ok(curve),
            (None, Some(point)) => Self::of_point(point),
            (None, None) => Err(Error::UnnamedCurve),
        }
    }
}

impl fmt::Display for CurveId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a SEC1 point, or the hybrid form of X9.62, which has both `y` and its parity.
pub(super) fn read_point<C: Curve>(bytes: &[u8]) -> Result<Point<C>, Error> {
    let width = size_of::<C::FieldBytes>();
    match bytes {
        [tag @ (6 | 7), both @ .., last] if bytes.len() == 1 + 2 * width => {
            if tag & 1 != last & 1 {
                return Err(Error::PointEncoding);
            }
            Point::from_coordinates(&both[..width], &bytes[1 + width..])
        }
        // PKCS#11 holds a point in an OCTET STRING, and some exports leave that around it.
        [4, ..] if bytes.len() != 1 + 2 * width => {
            Point::from_sec1_bytes(AnyRef::from_der(bytes).map_or(bytes, AnyRef::value))
        }
        _ => Point::from_sec1_bytes(bytes),
    }
}

/// Whether the fields of a `SpecifiedECDomain` (SEC 1, C.2) are those of `C`. The seed and its hash
/// say only where the numbers came from.
fn defines<C: Curve + Parameters>(domain: &[AnyRef<'_>]) -> Result<bool, Error> {
    let &[_version, field, equation, base, order, ref rest @ ..] = domain else {
        return Err(Error::KeyEncoding);
    };
    let (&[kind, prime], &[a, b, ..]) = (&fields(field)?[..], &fields(equation)?[..]) else {
        return Err(Error::KeyEncoding);
    };
    let (a, a_is_reduced) = Element::<C::Base>::from_be_bytes(a.value());
    let one = Element::ONE;
    Ok(kind.decode_as() == Ok(PRIME_FIELD)
        && is_number(prime, C::Base::PRIME.as_ref())
        && (a_is_reduced & (a + one + one + one).is_zero()).declassify()
        && is_number(b, C::B.as_ref())
        && read_point::<C>(base.value()) == Ok(Point::generator())
        && is_number(order, C::Order::PRIME.as_ref())
        && rest.iter().all(|&cofactor| cofactor.tag() != Tag::Integer || is_number(cofactor, &[1])))
}

fn is_number(number: AnyRef<'_>, limbs: &[u64]) -> bool {
    let expected = limbs.iter().rev().flat_map(|limb| limb.to_be_bytes());
    let is_zero = |byte: &u8| *byte == 0;
    number.value().iter().copied().skip_while(is_zero).eq(expected.skip_while(is_zero))
}
