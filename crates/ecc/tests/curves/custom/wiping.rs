//! Scalars and points are wiped on drop.

use std::hint::black_box;

use tatu_ecc::P256;
use tatu_ecc::custom::{Curve, Table, prime_of};
use tatu_modmul::{Barrett, Dynamic, Fixed};
use tatu_testkit::TestRng;
use tatu_testkit::wiping::{assert_wiped, assert_wiped_inline};

/// A big-endian number, as Barrett's method keeps it.
fn in_memory(number: &[u8]) -> Vec<u8> {
    let limbs = number.as_rchunks().1.iter().rev();
    limbs.flat_map(|limb| u64::from_be_bytes(*limb).to_ne_bytes()).collect()
}

#[test]
fn inline_and_on_the_heap() {
    let field = Barrett::new(prime_of::<P256, Fixed<4>>().unwrap());
    let curve = Curve::named::<P256>(&field).unwrap();
    let k = curve.random_scalar(&mut TestRng::new("wiping")).unwrap();
    let [x, y] = (curve.generator() * &k).coordinates().unwrap().map(|both| both.to_be_bytes());
    let k = k.to_be_bytes();
    let [k_limbs, x_limbs, y_limbs] = [&k, &x, &y].map(|number| in_memory(number));
    assert_wiped_inline(&[&k_limbs], || curve.scalar(&k).unwrap());
    assert_wiped_inline(&[&x_limbs, &y_limbs], || curve.point_from_coordinates(&x, &y).unwrap());

    let field = Barrett::new(prime_of::<P256, Dynamic>().unwrap());
    let curve = Curve::named::<P256>(&field).unwrap();
    assert_wiped(&[&k, &k_limbs, &x_limbs, &y_limbs], || {
        let (k, point) = (curve.scalar(&k).unwrap(), curve.point_from_coordinates(&x, &y).unwrap());
        black_box((&point * &k, Table::new(&point).mul(&k)));
    });
}
