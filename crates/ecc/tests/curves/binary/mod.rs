//! The curves over binary fields: their group, the points that they refuse, and the textbook methods.

mod model;

use num_bigint::BigUint;
use tatu_ecc::custom::{ParameterError, prime_of};
use tatu_ecc::methods::binary::{self, BinaryCurve, Coordinates, KoblitzCurve};
use tatu_ecc::methods::{Method, Width};
use tatu_ecc::tatu_modmul::Fixed;
use tatu_ecc::{Backend, Curve, Error, K233, K283, Point, Scalar, Table};

use crate::model::{Affine, affine};
use crate::numbers::{number, padded, random, scalar, signed};
use model::BinaryModel;

on_binary_curves!(
    products_match_the_model,
    sums_have_no_exceptions,
    only_the_subgroup_is_accepted,
    every_method_gives_the_ladders_product,
);

/// Without the CPU's carry-less product, and with it.
pub(crate) fn kernels() -> Vec<Backend> {
    let mut backends = tatu_testkit::backends();
    backends.dedup_by_key(|backend| backend.carryless().is_some());
    backends
}

/// Near 0, the order, its half, and the start of a table's last window, where equal points can meet.
fn edges<C: Curve>() -> Vec<Scalar<C>> {
    let n = BinaryModel::of::<C>().n;
    let last_window = scalar::<C>(&(BigUint::from(1u8) << (n.bits() / 5 * 5)));
    let centres = [Scalar::ZERO, scalar(&(n >> 1))];
    let near = centres.iter().flat_map(|centre| (-3..=3).map(move |i| centre + signed(i)));
    near.chain((1..=8).map(|i| &last_window * signed(2 * i))).chain([random("k")]).collect()
}

fn products_match_the_model<C: Curve>() {
    let (model, base, k) = (BinaryModel::of::<C>(), random::<C>("point"), random::<C>("k"));
    let expected =
        model.multiply(&affine(&Point::<C>::generator()), &number((&base * &k).to_be_bytes()));
    for backend in kernels() {
        let generator = Table::generator().with_backend(backend);
        let point = generator.mul(&base);
        let table = Table::new(&point).unwrap();
        assert_eq!(affine(&(&point * &k)), expected, "on {backend}");
        for k in edges::<C>() {
            let product = affine(&(&point * &k));
            assert_eq!(affine(&table.mul(&k)), product, "on {backend}");
            assert_eq!(affine(&generator.mul(&(&base * &k))), product, "on {backend}");
            assert_eq!(affine(&(Point::identity().with_backend(backend) * k)), None);
        }
    }
}

fn sums_have_no_exceptions<C: Curve>() {
    let model = BinaryModel::of::<C>();
    for backend in kernels() {
        // The two sides come by different ways, and so have different denominators.
        let multiple =
            |i| Table::<C>::generator().with_backend(backend).mul(&(random("a") * signed(i)));
        let others = [-2, -1, 0, 1, 2].map(|i| multiple(1) * signed(i));
        for (a, b) in (-2..=2).flat_map(|i| others.iter().map(move |b| (multiple(i), b))) {
            let opposite = affine(b).map(|[x, y]| [x.clone(), x ^ y]);
            assert_eq!(affine(&(&a + b)), model.add(&affine(&a), &affine(b)), "on {backend}");
            assert_eq!(affine(&(&a - b)), model.add(&affine(&a), &opposite), "on {backend}");
            assert_eq!(a == *b, affine(&a) == affine(b));
        }
    }
}

fn only_the_subgroup_is_accepted<C: Curve>() {
    let (model, zero, one) = (BinaryModel::of::<C>(), BigUint::ZERO, BigUint::from(1u8));
    let encode = |tag: u8, parts: &[&BigUint]| {
        let parts = parts.iter().flat_map(|part| padded::<C::FieldBytes>(part));
        Point::<C>::from_sec1_bytes(&[tag].into_iter().chain(parts).collect::<Vec<_>>())
    };
    let degree = model.f.bits() - 1;
    let root_of_b = (1..degree).fold(model.b.clone(), |power, _| model.product(&power, &power));
    let mut small_orders: Vec<Affine> = vec![Some([zero.clone(), root_of_b])];
    if model.h == 4u8.into() {
        small_orders.extend([&zero, &one].map(|y| Some([one.clone(), y.clone()])));
    }
    for point in (0..8).map(|i| Point::<C>::mul_generator(&(random("point") * signed(i)))) {
        for bytes in [point.to_compressed_bytes(), point.to_uncompressed_bytes()] {
            assert_eq!(Point::from_sec1_bytes(&bytes).as_ref(), Ok(&point));
        }
        for small in &small_orders {
            let [x, y] = &model.add(&affine(&point), small).unwrap();
            for refusal in [encode(4, &[x, y]), encode(2, &[x]), encode(3, &[x])] {
                assert_eq!(refusal, Err(Error::NotInSubgroup));
            }
        }
        let Some([x, y]) = &affine(&point) else { continue };
        // Adding `f` gives the same element, in a form that is too long.
        let (long_x, long_y) = (&(x ^ &model.f), &(y ^ &model.f));
        for both in [[x, &(y ^ &one)], [long_x, y], [x, long_y]] {
            assert_eq!(encode(4, &both), Err(Error::NotOnCurve));
        }
        assert_eq!(encode(2, &[long_x]), Err(Error::NotOnCurve));
    }
    assert_eq!(encode(4, &[&zero, &zero]), Err(Error::NotOnCurve));
    let no_points = (2..40u8).filter(|&x| encode(2, &[&x.into()]) == Err(Error::NotOnCurve));
    assert!((8..30).contains(&no_points.count()), "about every second x has no point");
}

/// Calls `check` with points, scalars and their products, on each kernel and in each system.
fn for_each_product<C: BinaryCurve>(check: impl Fn(&Point<C>, &Scalar<C>, Coordinates, &Point<C>)) {
    for backend in kernels() {
        let point = Point::mul_generator(&random("point")).with_backend(backend);
        // The portable product is slow, and an affine step takes an inversion.
        let is_fast = backend.carryless().is_some();
        let scalars = if is_fast { edges() } else { vec![random("k")] };
        for (i, k) in scalars.iter().enumerate() {
            let has_affine = is_fast && [1, scalars.len() - 1].contains(&i);
            let product = binary::ladder(&point, k);
            for &system in &Coordinates::ALL[usize::from(!has_affine)..] {
                check(&point, k, system, &product);
                check(&Point::identity(), k, system, &Point::identity());
            }
        }
    }
}

fn every_method_gives_the_ladders_product<C: BinaryCurve>() {
    use Method::*;
    let (naf, mof) = (WindowNaf(Width::new(4).unwrap()), WindowMof(Width::new(3).unwrap()));
    for_each_product::<C>(|point, k, system, product| {
        for method in [LeftToRight, RightToLeft, Naf, naf, mof, DoubleBase, MultiBase] {
            let found = binary::multiply_vartime(point, k, method, system);
            assert_eq!(&found, product, "{method:?}, {system:?}");
        }
        assert_eq!(&binary::halve_and_add_vartime(point, k, system), product, "{system:?}");
    });
}

#[test]
fn a_binary_curve_is_no_custom_one() {
    assert_eq!(prime_of::<K233, Fixed<4>>().err(), Some(ParameterError::FieldNotPrime));
}

#[test]
fn the_tau_naf_gives_the_ladders_product() {
    fn check<C: KoblitzCurve>() {
        for_each_product::<C>(|point, k, system, product| {
            assert_eq!(&binary::tau_naf_vartime(point, k, system), product, "{system:?}");
        });
    }
    check::<K233>();
    check::<K283>();
}
