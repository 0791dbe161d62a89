//! Points as bytes (SEC 1, section 2.3), and the checks on those that are received.

use tatu_modmul::fields::Element;
use tatu_simd_util::Backend;
use tatu_simd_util::ct::Mask;

use crate::arithmetic::{Affine, y_squared};
use crate::curve::Zeroed;
use crate::{Curve, Encoded, Error};

/// Reads any point of the subgroup but the identity.
pub(crate) fn decode<C: Curve>(bytes: &[u8]) -> Result<Affine<C::Base>, Error> {
    let width = size_of::<C::FieldBytes>();
    match bytes {
        [0] => Err(Error::Identity),
        [tag @ (2 | 3), x @ ..] if x.len() == width => {
            let (x, is_reduced) = Element::from_be_bytes(x);
            let y = C::solve(Backend::detect(), &x);
            let has_other_parity = Mask::from_low_bit(y.to_plain().as_ref()[0] ^ u64::from(*tag));
            check::<C>(Affine { x, y: Element::select(has_other_parity, -y, y) }, is_reduced)
        }
        [4, both @ ..] if both.len() == 2 * width => {
            from_coordinates::<C>(&both[..width], &both[width..])
        }
        _ => Err(Error::PointEncoding),
    }
}

pub(crate) fn from_coordinates<C: Curve>(x: &[u8], y: &[u8]) -> Result<Affine<C::Base>, Error> {
    let ((x, x_is_reduced), (y, y_is_reduced)) =
        (Element::from_be_bytes(x), Element::from_be_bytes(y));
    check::<C>(Affine { x, y }, x_is_reduced & y_is_reduced)
}

fn check<C: Curve>(point: Affine<C::Base>, is_reduced: Mask) -> Result<Affine<C::Base>, Error> {
    // This reveals whether the coordinates are those of a point of the curve. The result says so
    // anyway, and it is true of every point that is kept.
    if !(is_reduced & (point.y.square() - y_squared::<C>(point.x)).is_zero()).declassify() {
        Err(Error::NotOnCurve)
    } else if !C::is_in_subgroup_vartime(Backend::detect(), &point) {
        Err(Error::NotInSubgroup)
    } else {
        Ok(point)
    }
}

pub(crate) fn field_bytes<C: Curve>(coordinate: Element<C::Base>) -> C::FieldBytes {
    let mut bytes = C::FieldBytes::ZERO;
    coordinate.write_be_bytes(bytes.as_mut());
    bytes
}

pub(crate) fn coordinates<C: Curve>(point: &Affine<C::Base>) -> [C::FieldBytes; 2] {
    [point.x, point.y].map(field_bytes::<C>)
}

pub(crate) fn uncompressed<C: Curve>(point: &Affine<C::Base>) -> Encoded {
    let [x, y] = coordinates::<C>(point);
    Encoded::concat(&[&[4], x.as_ref(), y.as_ref()])
}

pub(crate) fn compressed<C: Curve>(point: &Affine<C::Base>) -> Encoded {
    let parity = point.y.to_plain().as_ref()[0] as u8 & 1;
    Encoded::concat(&[&[2 | parity], field_bytes::<C>(point.x).as_ref()])
}
