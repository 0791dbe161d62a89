//! Every method in every coordinate system, on groups so small that most sums are exceptional.

use std::fmt::Debug;

use tatu_ecc::custom::{Point, Scalar};
use tatu_ecc::methods::{self, Coordinates, Doublings, Method, Width};
use tatu_ecc::tatu_modmul::Multiplier;

use super::model::{Model, pair};

/// Gives `check` each scalar's index, a method and its product.
pub(crate) fn every_product<'c, M: Multiplier + Sync>(
    point: &Point<'c, M>,
    scalars: &[Scalar<'c, M>],
    widths: &[u8],
    check: impl Fn(usize, &dyn Debug, Point<'c, M>),
) {
    let mut all = vec![Method::LeftToRight, Method::RightToLeft, Method::Naf];
    all.extend([Method::DoubleBase, Method::MultiBase]);
    for width in widths.iter().map(|&bits| Width::new(bits).unwrap()) {
        all.extend([Method::WindowNaf(width), Method::WindowMof(width)]);
    }
    let doublings = Doublings::new(point);
    for (i, k) in scalars.iter().enumerate() {
        for &system in Coordinates::ALL {
            for &method in &all {
                check(i, &(method, system), methods::multiply_vartime(point, k, method, system));
            }
            check(i, &("ladder", system), methods::ladder(point, k, system));
            check(i, &("stored", system), doublings.multiply_vartime(k, system));
            check(i, &("split", system), doublings.multiply_parallel_vartime(k, system));
        }
    }
}

/// With `a` of 0, -3 and others.
fn models() -> impl Iterator<Item = Model> {
    let larger = [(0, 5), (94, 3), (2, 7)].map(|(a, b)| Model { p: 97, a, b });
    Model::all(7).chain(larger)
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

#[test]
#[ignore = "slow"]
fn every_product_is_right() {
    let pool = pool(1);
    for model in models() {
        model.for_each_subgroup(|curve, multiples| {
            let n = multiples.len();
            let scalars: Vec<_> = (0..n).map(|k| curve.reduce_scalar(&k.to_be_bytes())).collect();
            for base in [0, 1, n - 1] {
                let point = curve.generator() * &scalars[base];
                pool.install(|| {
                    every_product(&point, &scalars, &[2, 3, 4, 8], |k, how, product| {
                        let expected = multiples[base * k % n];
                        assert_eq!(
                            pair(&product),
                            expected,
                            "{model:?}, order {n}: {base}·{k}, {how:?}"
                        );
                    })
                });
            }
        });
    }
}

#[test]
fn every_joint_product_is_right() {
    for model in Model::all(5) {
        model.for_each_subgroup(|curve, multiples| {
            let (n, scalar) = (multiples.len(), |k: usize| curve.reduce_scalar(&k.to_be_bytes()));
            for i in 0..n * n * n {
                let [a, b, base] = [i % n, i / n % n, i / n / n];
                let (p, q) = (curve.generator(), curve.generator() * scalar(base));
                for &system in Coordinates::ALL {
                    let sum = methods::joint_multiply_vartime(
                        [(&p, &scalar(a)), (&q, &scalar(b))],
                        system,
                    );
                    assert_eq!(
                        pair(&sum),
                        multiples[(a + b * base) % n],
                        "{model:?}: {i}, {system:?}"
                    );
                }
            }
        });
    }
}

#[test]
fn the_number_of_threads_changes_no_product() {
    for pool in [2, 3, 8].map(pool) {
        for model in models().filter(|model| model.p > 7) {
            model.for_each_subgroup(|curve, multiples| {
                let doublings = Doublings::new(&curve.generator());
                for (k, &expected) in multiples.iter().enumerate() {
                    let (k, system) =
                        (curve.reduce_scalar(&k.to_be_bytes()), Coordinates::ALL[k % 5]);
                    let product = pool.install(|| doublings.multiply_parallel_vartime(&k, system));
                    assert_eq!(pair(&product), expected, "{model:?}");
                }
            });
        }
    }
}
