//! On the binary curves, the ladder, the tables and the textbook methods check one another.

use tatu_ecc::methods::binary::{self, BinaryCurve, Coordinates, KoblitzCurve};
use tatu_ecc::{Backend, Point, Scalar};
use tatu_fuzz::Input;

use crate::values::{method, point, scalar};

pub(crate) fn products<C: BinaryCurve>(mut input: Input, backend: Backend) {
    let (method, system) = (method(&mut input), input.choose(Coordinates::ALL));
    let (p, k) = (point::<C>(&mut input, backend), scalar(&mut input));
    let product = &p * &k;
    assert_eq!(binary::multiply_vartime(&p, &k, method, system), product);
    assert_eq!(binary::halve_and_add_vartime(&p, &k, system), product);
    assert_eq!(Point::generator() * &k, Point::mul_generator(&k));
    // This holds only in the subgroup, so a point that was wrongly accepted fails it.
    assert_eq!(&p * -Scalar::ONE, -&p);
    let q = point(&mut input, backend);
    assert_eq!((p + &q) * &k, product + q * k);
}

pub(crate) fn tau<C: KoblitzCurve>(mut input: Input, backend: Backend) {
    let system = input.choose(Coordinates::ALL);
    let (k, p) = (scalar(&mut input), point::<C>(&mut input, backend));
    assert_eq!(binary::tau_naf_vartime(&p, &k, system), p * k);
}
