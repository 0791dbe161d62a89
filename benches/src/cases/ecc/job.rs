//! The work that every side of a comparison does, and the keys that it is given.

use std::hint::black_box;

use sha2::{Digest, Sha512};
use tatu_ecc::signature::Signer;
use tatu_ecc::{Curve, Point, Scalar, ecdsa};

use crate::Work;

/// A pass verifies this many different signatures, since the time depends on the signature.
const SIGNATURES: u8 = 8;

#[derive(Clone, Copy)]
pub(super) enum Job {
    Ecdh,
    Sign,
    Verify,
    VerifyPrepared,
}

impl Job {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ecdh => "ecdh",
            Self::Sign => "sign",
            Self::Verify => "verify",
            Self::VerifyPrepared => "verify-prepared",
        }
    }

    pub(super) fn operations(self) -> u32 {
        match self {
            Self::Ecdh | Self::Sign => 1,
            Self::Verify | Self::VerifyPrepared => SIGNATURES.into(),
        }
    }
}

/// What every side is given.
pub(super) struct Keys {
    pub(super) secret: Vec<u8>,
    pub(super) public: Vec<u8>,
    /// The other party's public key.
    pub(super) other: Vec<u8>,
}

impl Keys {
    pub(super) fn new<C: Curve>() -> Self {
        let public =
            |label| Point::<C>::mul_generator(&scalar(label)).to_uncompressed_bytes().to_vec();
        let secret = scalar::<C>("key").to_be_bytes().as_ref().to_vec();
        Self { secret, public: public("key"), other: public("other key") }
    }
}

pub(super) fn scalar<C: Curve>(label: &str) -> Scalar<C> {
    Scalar::reduce(&[Sha512::digest(label), Sha512::digest(C::NAME)].concat())
}

pub(super) fn signing_key<C: Curve>() -> ecdsa::SigningKey<C> {
    ecdsa::SigningKey::from_scalar(scalar("key")).expect("it is not 0")
}

/// Times `sign`. Nonces are random, so the sides agree on the key under which tatu finds their
/// signatures valid.
pub(super) fn signing<C: Curve, T: AsRef<[u8]>>(
    mut sign: impl FnMut(&[u8]) -> T + Send + 'static,
) -> Work {
    let (key, message) = (signing_key::<C>().public_key().clone(), [0; 32]);
    Work::repeating(move || sign(black_box(&message))).map_output(move |bytes| {
        let signature = ecdsa::Signature::from_bytes(&bytes).expect("a well-formed signature");
        key.verify(&message, &signature).expect("a valid signature");
        key.to_uncompressed_bytes().to_vec()
    })
}

/// Times `is_valid` on messages and tatu's signatures, having seen it refuse a wrong message.
pub(super) fn verifying<C: Curve>(
    is_valid: impl Fn(&[u8], &[u8]) -> bool + Send + 'static,
) -> Work {
    let key = signing_key::<C>();
    let signed: [_; SIGNATURES as usize] = std::array::from_fn(|index| {
        let message = [index as u8; 32];
        (message, ecdsa::Signature::to_bytes(&key.sign(&message)))
    });
    assert!(is_valid(&signed[0].0, &signed[0].1) && !is_valid(&signed[1].0, &signed[0].1));
    Work::repeating(move || {
        black_box(&signed).each_ref().map(|pair| u8::from(is_valid(&pair.0, &pair.1)))
    })
}
