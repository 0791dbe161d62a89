//! The protocols that RustCrypto lacks, against their definitions.

use tatu_ecc::{Backend, Curve, Point, Scalar, ecmqv, elgamal, hazmat};
use tatu_fuzz::Input;

use crate::values::{key, point, scalar};

/// Both sides agree, or both fail. They fail when one's implicit signature is 0, which the input can
/// ask for.
pub(crate) fn mqv<C: Curve>(mut input: Input, backend: Backend) {
    let is_cancelled = input.below(4) == 0;
    let mut scalars = [(); 4].map(|()| scalar::<C>(&mut input));
    if is_cancelled {
        scalars[0] = -(&scalars[1] * associate_value(&scalars[1]).invert().unwrap());
    }
    let [Some(a), Some(a_once), Some(b), Some(b_once)] =
        scalars.each_ref().map(|scalar| key::<C, ecmqv::Ecmqv>(scalar, backend))
    else {
        return;
    };
    let (from_a, from_b) = (a_once.public_key().clone(), b_once.public_key().clone());
    let at_a = a.agree(hazmat::ephemeral(a_once), b.public_key(), &from_b);
    let at_b = b.agree(hazmat::ephemeral(b_once), a.public_key(), &from_a);
    let [at_a, at_b] = [at_a, at_b].map(|shared| shared.map(|shared| *shared.as_bytes()));
    assert_eq!(at_a, at_b);
    let is_zero = |i: usize| -&scalars[i + 1] == associate_value(&scalars[i + 1]) * &scalars[i];
    assert_eq!(at_a.is_err(), is_zero(0) || is_zero(2));
}

/// The low half of the public key's `x`, with a 1 above it.
fn associate_value<C: Curve>(secret: &Scalar<C>) -> Scalar<C> {
    let number = |bytes: &[u8]| num_bigint::BigUint::from_bytes_be(bytes);
    let half = number((-Scalar::<C>::ONE).to_be_bytes().as_ref()).bits().div_ceil(2);
    let x = Point::mul_generator(secret).coordinates().map(|[x, _]| number(x.as_ref()));
    let top = number(&[1]) << half;
    Scalar::reduce(&(x.unwrap_or_default() % &top + top).to_bytes_be())
}

pub(crate) fn encryption<C: Curve>(mut input: Input, backend: Backend) {
    let (is_cancelled, secret, nonce) =
        (input.below(4) == 0, scalar(&mut input), scalar(&mut input));
    let Some(key) = key::<C, elgamal::ElGamal>(&secret, backend) else { return };
    let mask = Point::mul_generator(&(secret * &nonce));
    let message = if is_cancelled { -&mask } else { point(&mut input, backend) };
    match hazmat::elgamal_encrypt(key.public_key(), &nonce, &message) {
        Ok(sent) => {
            assert_eq!(sent.ephemeral, Point::generator() * nonce);
            assert_eq!(sent.masked, &message + mask);
            assert_eq!(key.decrypt(&sent), message);
        }
        Err(_) => assert_eq!(nonce, Scalar::ZERO),
    }
}
