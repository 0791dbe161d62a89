//! Generators that fail or repeat. One nonce in two signatures would reveal the key.

use std::collections::HashSet;
use std::fmt;

use tatu_ecc::rand_core::{TryCryptoRng, TryRng, utils};
use tatu_ecc::sha2::{Digest, Sha256, Sha512, Sha512_256};
use tatu_ecc::signature::{RandomizedSigner, Signer};
use tatu_ecc::{Curve, Error, Point, Scalar, Sha2, ecdh, ecdsa, ecsdsa, elgamal};

use crate::numbers::{key, random, x_of};

on_two_curves!(a_failing_generator_is_an_error, no_nonce_serves_twice);

/// Gives one byte for ever, or without one fails.
struct Stuck(Option<u8>);

impl TryRng for Stuck {
    type Error = fmt::Error;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), fmt::Error> {
        self.0.map(|byte| bytes.fill(byte)).ok_or(fmt::Error)
    }

    fn try_next_u32(&mut self) -> Result<u32, fmt::Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, fmt::Error> {
        utils::next_word_via_fill(self)
    }
}

impl TryCryptoRng for Stuck {}

fn a_failing_generator_is_an_error<C: Curve>() {
    for rng in &mut [Stuck(None), Stuck(Some(0))] {
        assert_eq!(Scalar::<C>::random(rng), Err(Error::Rng));
        assert_eq!(ecdsa::SigningKey::<C>::generate(rng).unwrap_err(), Error::Rng);
        assert_eq!(ecdh::EphemeralKey::<C>::generate(rng).unwrap_err(), Error::Rng);
    }
    let (rng, dsa) = (&mut Stuck(None), key::<C, ecdsa::Ecdsa>("d"));
    assert_eq!(dsa.sign_hash_with_rng(rng, &[1; 32]), Err(Error::Rng));
    assert!(RandomizedSigner::<ecdsa::Signature<C>>::try_sign_with_rng(&dsa, rng, b"").is_err());
    let schnorr: Result<ecsdsa::Signature<C>, _> =
        key::<C, ecsdsa::Ecsdsa>("d").try_sign_with_rng(rng, b"");
    assert!(schnorr.is_err());
    let recipient = key::<C, elgamal::ElGamal>("d");
    assert_eq!(recipient.public_key().encrypt(rng, &Point::generator()), Err(Error::Rng));
}

/// One scalar is the key of every protocol, and the generator repeats. With the key, each nonce can
/// be solved for, and the `x` of its multiple tells it apart from all others but its opposite.
fn no_nonce_serves_twice<C: Curve>() {
    let mut seen = HashSet::new();
    for (label, message) in [("d", [1; 32]), ("d", [2; 32]), ("other", [1; 32])] {
        let (d, dsa) = (random::<C>(label), key::<C, ecdsa::Ecdsa>(label));
        let of_dsa = |signature: ecdsa::Signature<C>| {
            let [r, s] = signature.integers().map(|part| Scalar::<C>::reduce(part.as_ref()));
            Point::mul_generator(&((Scalar::reduce(&message) + r * &d) * s.invert().unwrap()))
        };
        let mut points = vec![
            of_dsa(dsa.sign_hash::<Sha256>(&message.into())),
            of_dsa(dsa.sign_hash::<Sha512_256>(&message.into())),
        ];
        for byte in [None, Some(0), Some(0xff)] {
            points.push(schnorr_commitment::<C, Sha256>(label, byte, &message));
            points.push(schnorr_commitment::<C, Sha512_256>(label, byte, &message));
            points.push(schnorr_commitment::<C, Sha512>(label, byte, &message));
        }
        for rng in &mut [Stuck(Some(0)), Stuck(Some(0xff))] {
            points.push(of_dsa(dsa.sign_hash_with_rng(rng, &message).unwrap()));
            let recipient = key::<C, elgamal::ElGamal>(label);
            let plain = Point::mul_generator(&Scalar::reduce(&message));
            for plain in [-&plain, plain] {
                points.push(recipient.public_key().encrypt(rng, &plain).unwrap().ephemeral);
            }
        }
        for (index, point) in points.iter().enumerate() {
            assert!(seen.insert(x_of(point)), "nonce {index} of {label} and {}", message[0]);
        }
    }
}

/// Without a byte, the signature is deterministic.
fn schnorr_commitment<C: Curve, H: Sha2>(
    label: &str,
    byte: Option<u8>,
    message: &[u8],
) -> Point<C> {
    let key = key::<C, ecsdsa::Ecsdsa>(label);
    let signature: ecsdsa::Signature<C, H> = match byte {
        None => key.sign(message),
        _ => key.try_sign_with_rng(&mut Stuck(byte), message).unwrap(),
    };
    let bytes = signature.to_bytes();
    let (challenge, response) = bytes.split_at(<H as Digest>::output_size());
    Point::mul_generator(&(Scalar::reduce(response) - Scalar::reduce(challenge) * random(label)))
}
