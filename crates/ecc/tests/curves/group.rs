//! Scalars and points against the model, and the additions that the fast formulas get wrong.

use num_bigint::BigUint;
use tatu_ecc::{Curve, Error, Point, Scalar, Table};
use tatu_testkit::TestRng;

use crate::kernels;
use crate::model::{Model, affine};
use crate::numbers::{number, random, scalar, signed};

on_every_curve!(
    scalars_match_the_model,
    products_match_the_model,
    scalars_around_0_and_n,
    scalars_whose_top_digit_meets_the_rest,
    addition_has_no_exceptions,
);

fn scalars_match_the_model<C: Curve>() {
    let (n, mut rng) = (Model::of::<C>().n, TestRng::new("scalars"));
    let mut values = vec![BigUint::ZERO, 1u8.into(), &n - 1u8, &n - 2u8, &n >> 1];
    values.extend((0..8).map(|_| number(rng.bytes(80)) % &n));
    for a in &values {
        let x = Scalar::<C>::from_be_bytes(&a.to_bytes_be()).unwrap();
        assert_eq!(x.invert().map(|inverse| number(inverse.to_be_bytes())), a.modinv(&n));
        for (b, y) in values.iter().map(|b| (b, scalar::<C>(b))) {
            let found = [&x + &y, &x - &y, &x * &y].map(|result| number(result.to_be_bytes()));
            assert_eq!(found, [a + b, a + &n - b, a * b].map(|result| result % &n));
            assert_eq!(x == y, a == b);
        }
    }
    for bytes in (0..200).flat_map(|len| [rng.bytes(len), vec![0xff; len]]) {
        assert_eq!(number(Scalar::<C>::reduce(&bytes).to_be_bytes()), number(&bytes) % &n);
        assert_eq!(Scalar::<C>::from_be_bytes(&bytes).is_ok(), number(&bytes) < n);
    }
    assert_eq!(Scalar::<C>::from_be_bytes(&n.to_bytes_be()), Err(Error::ScalarOutOfRange));
    assert_eq!(scalar::<C>(&n), Scalar::ZERO);
}

fn products_match_the_model<C: Curve>() {
    let model = Model::of::<C>();
    let repeated = |digit: u8, width: usize| {
        let digits = vec![digit; (model.n.bits() as usize - 1) / width];
        BigUint::from_radix_be(&digits, 1 << width).unwrap()
    };
    // Digits at the ends of their range, a carry through them all, and a run of zeros.
    let sparse = BigUint::from(1u8) << (model.n.bits() - 2);
    let factors = [
        repeated(15, 5),
        repeated(16, 5),
        repeated(31, 5),
        sparse,
        number(random::<C>("k").to_be_bytes()),
        repeated(64, 7),
    ];
    let other = Point::<C>::mul_generator(&random("point"));
    for factor in &factors {
        let k = scalar(factor);
        let [of_generator, of_other] =
            [&Point::generator(), &other].map(|point| model.multiply(&affine(point), factor));
        for backend in kernels() {
            assert_eq!(affine(&Table::generator().with_backend(backend).mul(&k)), of_generator);
            assert_eq!(affine(&(other.clone().with_backend(backend) * &k)), of_other);
        }
    }
    let expected = model.multiply(&affine(&other), &factors[4]);
    for backend in kernels() {
        let table = Table::new(&other.clone().with_backend(backend)).unwrap();
        assert_eq!(affine(&table.mul(&scalar(&factors[4]))), expected);
    }
}

/// From the top, `n - 2d` with the last digit `-d` ends in a doubling. Only `n` would end in a
/// cancellation, and as a scalar that is 0.
fn scalars_around_0_and_n<C: Curve>() {
    let (model, generator) = (Model::of::<C>(), Point::<C>::generator());
    for size in 0..=34 {
        let positive = model.multiply(&affine(&generator), &BigUint::from(size as u8));
        let negative = positive.clone().map(|[x, y]| [x, &model.p - y]);
        for (k, expected) in [(signed(size), positive), (signed(-size), negative)] {
            for backend in kernels() {
                assert_eq!(affine(&(generator.clone().with_backend(backend) * &k)), expected);
                assert_eq!(affine(&Table::generator().with_backend(backend).mul(&k)), expected);
            }
        }
    }
}

/// From the bottom, the last addition is a doubling if the scalar is twice the top digit's worth,
/// modulo `n`. These steps reach every such value for windows of up to 7 bits.
fn scalars_whose_top_digit_meets_the_rest<C: Curve>() {
    let model = Model::of::<C>();
    let step = BigUint::from(1u8) << (model.n.bits() - 6);
    let stride = Point::<C>::generator() * scalar(&step);
    assert_eq!(affine(&stride), model.multiply(&affine(&Point::<C>::generator()), &step));
    let (mut k, mut expected) = (Scalar::<C>::ZERO, Point::identity());
    for count in 1..=128 {
        (k, expected) = (k + scalar(&step), expected + &stride);
        for backend in kernels() {
            let product = Table::generator().with_backend(backend).mul(&k);
            assert_eq!(affine(&product), affine(&expected), "{count} steps on {backend}");
        }
    }
}

fn addition_has_no_exceptions<C: Curve>() {
    let (model, base) = (Model::of::<C>(), Point::<C>::mul_generator(&random("point")));
    let multiple = |count: i64| {
        let positive = model.multiply(&affine(&base), &count.unsigned_abs().into());
        positive.map(|[x, y]| [x, if count < 0 { &model.p - y } else { y }])
    };
    let expected: Vec<_> = (-4..=4).map(multiple).collect();
    for backend in kernels() {
        // Each point comes twice, with different `Z`.
        let forms = |count: i64| {
            let product = base.clone().with_backend(backend) * signed(count);
            let read = Point::from_sec1_bytes(&product.to_uncompressed_bytes()).unwrap();
            [(count, product), (count, read.with_backend(backend))]
        };
        let points: Vec<_> = (-2..=2).flat_map(forms).collect();
        for ((i, a), (j, b)) in points.iter().flat_map(|a| points.iter().map(move |b| (a, b))) {
            assert_eq!(affine(&(a + b)), expected[(4 + i + j) as usize], "{i} + {j}");
            assert_eq!(affine(&(a - b)), expected[(4 + i - j) as usize], "{i} - {j}");
            assert_eq!((a == b, (a + b).is_identity().into()), (i == j, i + j == 0));
        }
        for identity in [Point::identity().with_backend(backend), &points[0].1 - &points[1].1] {
            assert_eq!(affine(&(&identity * random("k") + &base)), affine(&base));
            assert_eq!(Table::new(&identity).unwrap_err(), Error::Identity);
        }
    }
}
