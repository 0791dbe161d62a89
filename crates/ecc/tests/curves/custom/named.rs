//! The named curves over general multipliers, against the production path.

use tatu_ecc::custom::{Curve, Table, prime_of};
use tatu_ecc::methods::{self, Coordinates, Doublings};
use tatu_ecc::tatu_modmul::threaded::{Method, Threaded};
use tatu_ecc::tatu_modmul::{Fixed, Montgomery};
use tatu_ecc::{Error, P256, P384, P521, Point, Scalar, Ss1536};
use tatu_testkit::heap;

use super::methods::every_product;

/// The first is as good as random. `n - 2` and the like end in a sum of equal points.
fn scalars<C: tatu_ecc::Curve>() -> Vec<Scalar<C>> {
    let small = [1, 2, 6].map(Scalar::<C>::from);
    let mut all = vec![Scalar::from(0x7a70_7a70).invert().unwrap(), Scalar::ZERO];
    all.extend(small.iter().flat_map(|k| [k.clone(), -k]));
    all
}

fn agrees_with_production<C: tatu_ecc::Curve>() {
    let field: Montgomery = Montgomery::new(prime_of::<C, _>().unwrap()).unwrap();
    let (curve, scalars) = (Curve::named::<C>(&field).unwrap(), scalars::<C>());
    let base = Point::mul_generator(&scalars[0]);
    let ours: Vec<_> =
        scalars.iter().map(|k| curve.scalar(k.to_be_bytes().as_ref()).unwrap()).collect();
    let read = |point: Point<C>| curve.point_from_sec1_bytes(&point.to_compressed_bytes()).unwrap();
    let (point, expected) = (curve.generator() * &ours[0], scalars.iter().map(|k| read(&base * k)));
    let expected: Vec<_> = expected.collect();
    assert_eq!(point.to_uncompressed_bytes(), *base.to_uncompressed_bytes());

    let table = Table::new(&point);
    for (k, expected) in ours.iter().zip(&expected) {
        assert_eq!([&(&point * k), &table.mul(k)], [expected; 2]);
    }
    every_product(&point, &ours[..6], &[4], |i, how, product| {
        assert_eq!(product, expected[i], "scalar {i}: {how:?}");
    });
    for &coordinates in Coordinates::ALL {
        for (other, k) in [&point, &-&point, &expected[0]].into_iter().zip(ours.iter().step_by(3)) {
            let sum =
                methods::joint_multiply_vartime([(&point, &ours[0]), (other, k)], coordinates);
            assert_eq!(sum, &expected[0] + other * k, "{coordinates:?}");
        }
    }
}

#[test]
fn p256() {
    agrees_with_production::<P256>();
}

#[test]
fn p384() {
    agrees_with_production::<P384>();
}

#[test]
fn p521() {
    agrees_with_production::<P521>();
}

#[test]
#[ignore = "slow"]
fn ss1536() {
    agrees_with_production::<Ss1536>();
}

#[test]
fn the_supersingular_curves_point_of_order_2_is_refused() {
    let field: Montgomery = Montgomery::new(prime_of::<Ss1536, _>().unwrap()).unwrap();
    let curve = Curve::named::<Ss1536>(&field).unwrap();
    assert_eq!(curve.point_from_coordinates(&[0], &[0]), Err(Error::NotInSubgroup));
}

#[test]
fn threaded_multipliers_give_the_same_point() {
    let k = &scalars::<P521>()[0];
    let expected = Point::mul_generator(k).to_uncompressed_bytes();
    for method in [Method::Barrett, Method::Bipartite, Method::MultipartiteV1 { parts: 4 }] {
        let field: Threaded = Threaded::new(prime_of::<P521, _>().unwrap(), method, 2).unwrap();
        let curve = Curve::named::<P521>(&field).unwrap();
        let (doublings, k) =
            (Doublings::new(&curve.generator()), curve.scalar(&k.to_be_bytes()).unwrap());
        let product =
            field.scope(|| doublings.multiply_parallel_vartime(&k, Coordinates::Jacobian));
        assert_eq!(product.to_uncompressed_bytes(), *expected, "{method}");
    }
}

#[test]
fn fixed_sizes_need_no_heap() {
    let modulus = tatu_ecc::tatu_modmul::Modulus::<Fixed<1>>::from_be_bytes(&[23]).unwrap();
    let (field, mut output) = (super::model::Field::new(modulus), [0; 2]);
    let ((), peak) = heap::peak_of(|| {
        let curve = super::model::curve(&field, [1, 1, 17, 3, 7, 4]).unwrap();
        let point = curve.point_from_sec1_bytes(&[3, 17]).unwrap() * curve.reduce_scalar(&[6]);
        point.write_compressed(&mut output).unwrap();
    });
    assert_eq!((output, peak), ([2, 17], 0));
}
