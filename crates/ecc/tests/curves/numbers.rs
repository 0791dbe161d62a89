//! Between the library's types and the model's, and inputs for both.

use num_bigint::BigUint;
use tatu_ecc::{Curve, Point, Protocol, Scalar, SecretKey};
use tatu_testkit::TestRng;

use crate::model::Model;

pub(crate) fn number(bytes: impl AsRef<[u8]>) -> BigUint {
    BigUint::from_bytes_be(bytes.as_ref())
}

pub(crate) fn scalar<C: Curve>(value: &BigUint) -> Scalar<C> {
    Scalar::reduce(&value.to_bytes_be())
}

pub(crate) fn signed<C: Curve>(value: i64) -> Scalar<C> {
    let size = Scalar::from(value.unsigned_abs());
    if value < 0 { -size } else { size }
}

/// Big-endian, and as long as a `T`.
pub(crate) fn padded<T>(value: &BigUint) -> Vec<u8> {
    let bytes = value.to_bytes_be();
    [vec![0; size_of::<T>() - bytes.len()], bytes].concat()
}

pub(crate) fn random<C: Curve>(label: &str) -> Scalar<C> {
    Scalar::random(&mut TestRng::new(label)).unwrap()
}

pub(crate) fn key<C: Curve, P: Protocol>(label: &str) -> SecretKey<C, P> {
    SecretKey::from_scalar(random(label)).unwrap()
}

pub(crate) fn x_of<C: Curve>(point: &Point<C>) -> BigUint {
    number(point.coordinates().unwrap()[0])
}

/// The curve's point with this `x`, if there is one. Each prime is 3 modulo 4.
pub(crate) fn lift(Model { p, b, .. }: &Model, x: &BigUint) -> Option<[BigUint; 2]> {
    let square = (x * x * x + (p - 3u8) * x + b) % p;
    let y = square.modpow(&((p + 1u8) >> 2), p);
    (&y * &y % p == square).then(|| [x.clone(), y])
}

/// The curve's first point from `x` up.
pub(crate) fn first_point_from(model: &Model, x: &BigUint) -> [BigUint; 2] {
    (0u32..).find_map(|step| lift(model, &(x + step))).unwrap()
}
