//! What X.509 asks of ECDSA (RFC 5758, section 3.2).

use der::asn1::{AnyRef, BitString, ObjectIdentifier};
use spki::{AlgorithmIdentifierRef, SignatureAlgorithmIdentifier, SignatureBitStringEncoding};

use super::NistCurve;
use crate::{Curve, ecdsa};

/// With the curve's own hash.
const fn algorithm<C: NistCurve>() -> AlgorithmIdentifierRef<'static> {
    let oid = ObjectIdentifier::new_unwrap(match size_of::<sha2::digest::Output<C::Hash>>() {
        32 => "1.2.840.10045.4.3.2",
        48 => "1.2.840.10045.4.3.3",
        64 => "1.2.840.10045.4.3.4",
        _ => panic!("each curve hashes with SHA-256, SHA-384 or SHA-512"),
    });
    AlgorithmIdentifierRef { oid, parameters: None }
}

impl<C: NistCurve> SignatureAlgorithmIdentifier for ecdsa::SigningKey<C> {
    type Params = AnyRef<'static>;

    const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = algorithm::<C>();
}

impl<C: NistCurve> SignatureAlgorithmIdentifier for ecdsa::VerifyingKey<C> {
    type Params = AnyRef<'static>;

    const SIGNATURE_ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = algorithm::<C>();
}

impl<C: Curve> SignatureBitStringEncoding for ecdsa::Signature<C> {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(&self.to_der())
    }
}

impl<C: Curve> SignatureBitStringEncoding for ecdsa::DerSignature<C> {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self.as_bytes())
    }
}
