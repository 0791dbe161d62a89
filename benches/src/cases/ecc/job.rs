//! The work that every side of a comparison does, and the keys that it is given.

use std::hint::black_box;

use sha2::{Digest, Sha512};
use tatu_ecc::signature::Signer;
use tatu_ecc::{Curve, Point, Scalar, ecdsa};

use crate::Work;

/// A pass verifies this many different signatures, since the time depends on the signature.
const SIGNATURES: u8 = 8;

pub(super) const MESSAGE: [u8; 32] = [0; 32];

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

/// Which item of a batch a side works on. A case that is not a batch has `None`.
pub(super) type Item = Option<u32>;

/// What every side is given.
pub(super) struct Keys {
    pub(super) secret: Vec<u8>,
    pub(super) public: Vec<u8>,
    /// The other party's public key.
    pub(super) other: Vec<u8>,
}

impl Keys {
    pub(super) fn new<C: Curve>(item: Item) -> Self {
        let public = |scalar| Point::<C>::mul_generator(&scalar).to_uncompressed_bytes().to_vec();
        let (own, other) = (item_scalar::<C>("key", item), item_scalar("other key", item));
        Self {
            secret: own.to_be_bytes().as_ref().to_vec(),
            public: public(own),
            other: public(other),
        }
    }
}

fn item_scalar<C: Curve>(label: &str, item: Item) -> Scalar<C> {
    scalar(&item.map_or(label.into(), |item| format!("{label} {item}")))
}

pub(super) fn scalar<C: Curve>(label: &str) -> Scalar<C> {
    Scalar::reduce(&[Sha512::digest(label), Sha512::digest(C::NAME)].concat())
}

pub(super) fn signing_key<C: Curve>(item: Item) -> ecdsa::SigningKey<C> {
    ecdsa::SigningKey::from_scalar(item_scalar("key", item)).expect("it is not 0")
}

/// Times `sign`. Nonces are random, so the sides agree on the key under which tatu finds their
/// signatures valid.
pub(super) fn signing<C: Curve, T: AsRef<[u8]>>(
    item: Item,
    mut sign: impl FnMut(&[u8]) -> T + Send + 'static,
) -> Work {
    Work::repeating(move || sign(black_box(&MESSAGE)))
        .map_output(move |bytes| signer_of::<C>(item, &bytes))
}

/// The public key, once `signature` is seen to be valid under it.
pub(super) fn signer_of<C: Curve>(item: Item, signature: &[u8]) -> Vec<u8> {
    let (key, signature) = (signing_key::<C>(item), ecdsa::Signature::from_bytes(signature));
    key.public_key().verify(&MESSAGE, &signature.expect("its form")).expect("a valid signature");
    key.public_key().to_uncompressed_bytes().to_vec()
}

/// Times `is_valid` on messages and tatu's signatures, having seen it refuse a wrong message.
pub(super) fn verifying<C: Curve>(
    item: Item,
    is_valid: impl Fn(&[u8], &[u8]) -> bool + Send + 'static,
) -> Work {
    let key = signing_key::<C>(item);
    let signed: [_; SIGNATURES as usize] = std::array::from_fn(|index| {
        let message = [index as u8; 32];
        (message, ecdsa::Signature::to_bytes(&key.sign(&message)))
    });
    assert!(is_valid(&signed[0].0, &signed[0].1) && !is_valid(&signed[1].0, &signed[0].1));
    if item.is_some() {
        // An item of a batch has one signature, which is that of `MESSAGE`.
        return Work::repeating(move || {
            [u8::from(is_valid(&signed[0].0, black_box(&signed[0].1)))]
        });
    }
    Work::repeating(move || {
        black_box(&signed).each_ref().map(|pair| u8::from(is_valid(&pair.0, &pair.1)))
    })
}
