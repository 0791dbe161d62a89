//! The checks on a point that is received.

use tatu_modmul::fields::{Element, Kernel};
use tatu_modmul::with_rows;
use tatu_simd_util::Backend;
use tatu_simd_util::ct::Mask;

use super::jacobian::Affine;
use super::vartime::is_in_subgroup;
use crate::Error;
use crate::named::Parameters;

pub(super) fn from_coordinates<C: Parameters>(
    x: &[u8],
    y: &[u8],
) -> Result<Affine<C::Base>, Error> {
    let ((x, x_is_reduced), (y, y_is_reduced)) =
        (Element::from_be_bytes(x), Element::from_be_bytes(y));
    check::<C>(Affine { x, y }, x_is_reduced & y_is_reduced)
}

pub(super) fn decompress<C: Parameters>(x: &[u8], parity: u8) -> Result<Affine<C::Base>, Error> {
    let (x, is_reduced) = Element::from_be_bytes(x);
    let (square, kernel) = (y_squared::<C>(x), Kernel::of(Backend::detect()));
    let y = with_rows!(kernel, |rows| square.on(rows).root_candidate().on(x.rows));
    let has_other_parity = Mask::from_low_bit(y.to_plain().as_ref()[0] ^ u64::from(parity));
    check::<C>(Affine { x, y: Element::select(has_other_parity, -y, y) }, is_reduced)
}

fn check<C: Parameters>(
    point: Affine<C::Base>,
    is_reduced: Mask,
) -> Result<Affine<C::Base>, Error> {
    // This reveals whether the coordinates are those of a point of the curve. The result says so
    // anyway, and it is true of every point that is kept.
    if !(is_reduced & (point.y.square() - y_squared::<C>(point.x)).is_zero()).declassify() {
        return Err(Error::NotOnCurve);
    }
    let is_multiple = const { C::COFACTOR.is_none() }
        || with_rows!(Kernel::of(Backend::detect()), |rows| is_in_subgroup::<C, _>(
            &point.on(rows)
        ));
    is_multiple.then_some(point).ok_or(Error::NotInSubgroup)
}

/// The right side of the curve's equation.
fn y_squared<C: Parameters>(x: Element<C::Base>) -> Element<C::Base> {
    let one = Element::ONE;
    (x.square() - one - one - one) * x + Element::from_plain(&C::B)
}
