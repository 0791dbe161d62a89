//! Scalars, points and keys of any named curve, from the input.

use tatu_ecc::methods::{Method, Width};
use tatu_ecc::{Backend, Curve, Point, Protocol, Scalar, SecretKey};
use tatu_fuzz::Input;

/// As often near the order as near 0.
pub(crate) fn scalar<C: Curve>(input: &mut Input) -> Scalar<C> {
    let is_negative = input.below(2) == 1;
    let size = Scalar::reduce(&input.number(size_of::<C::ScalarBytes>()));
    if is_negative { -size } else { size }
}

/// One whose `x` is near a chosen number, or else a multiple of the generator.
pub(crate) fn point<C: Curve>(input: &mut Input, backend: Backend) -> Point<C> {
    let (kind, width) = (input.byte(), size_of::<C::FieldBytes>());
    let mut bytes = [vec![2 + kind % 2], input.number(width)].concat();
    // That brings `x` within every field.
    bytes[1] &= kind >> 1 & 1;
    for _ in 0..kind / 16 {
        if let Ok(point) = Point::<C>::from_sec1_bytes(&bytes) {
            assert_eq!(*point.to_compressed_bytes(), *bytes);
            assert!(Point::from_sec1_bytes(&point.to_uncompressed_bytes()).as_ref() == Ok(&point));
            return point.with_backend(backend);
        }
        bytes[width] = bytes[width].wrapping_add(1);
    }
    Point::mul_generator(&scalar(input)).with_backend(backend)
}

pub(crate) fn key<C: Curve, P: Protocol>(
    scalar: &Scalar<C>,
    backend: Backend,
) -> Option<SecretKey<C, P>> {
    Some(SecretKey::from_scalar(scalar.clone()).ok()?.with_backend(backend))
}

pub(crate) fn method(input: &mut Input) -> Method {
    use Method::*;
    let width = Width::new(2 + input.below(7) as u8).unwrap();
    let (naf, mof) = (WindowNaf(width), WindowMof(width));
    input.choose(&[LeftToRight, RightToLeft, Naf, naf, mof, DoubleBase, MultiBase])
}
