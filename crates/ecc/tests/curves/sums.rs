//! Sums of products. Every point is a known multiple of the generator, so a sum is one product.

use rayon::ThreadPoolBuilder;
use tatu_ecc::{Curve, Point, Scalar};

use crate::kernels;
use crate::numbers::{random, signed};

on_every_curve!(short_sums, points_that_meet, long_sums);

#[test]
fn sums_on_a_binary_curve() {
    short_sums::<tatu_ecc::K233>();
}

/// A point's logarithm, and the scalar to multiply the point by.
type Term<C> = (Scalar<C>, Scalar<C>);

/// The most terms that are also summed in constant time, which is slow for many.
const FEW: usize = 13;

#[track_caller]
fn check<C: Curve>(terms: &[Term<C>]) {
    let total = terms.iter().fold(Scalar::ZERO, |total, (log, scalar)| total + log * scalar);
    let expected = Point::mul_generator(&total);
    let mut points: Vec<_> = terms.iter().map(|(log, _)| Point::mul_generator(log)).collect();
    for backend in kernels() {
        points = points.into_iter().map(|point| point.with_backend(backend)).collect();
        let pairs = || points.iter().zip(terms.iter().map(|(_, scalar)| scalar));
        assert_eq!(Point::sum_of_products_vartime(pairs()), expected, "{} terms", terms.len());
        if terms.len() <= FEW {
            assert_eq!(Point::sum_of_products(pairs()), expected, "{} terms", terms.len());
        }
    }
}

fn random_terms<C: Curve>(count: usize) -> Vec<Term<C>> {
    (0..count).map(|i| (random(&format!("point {i}")), random(&format!("scalar {i}")))).collect()
}

fn short_sums<C: Curve>() {
    for count in [0, 1, 4, 5, 7, FEW] {
        check(&random_terms::<C>(count));
    }
}

fn points_that_meet<C: Curve>() {
    let (p, k, zero) = (random::<C>("point"), random::<C>("scalar"), Scalar::<C>::ZERO);
    let term = |log: &Scalar<C>, scalar: &Scalar<C>| (log.clone(), scalar.clone());
    let other = term(&k, &p.invert().unwrap());
    check(&[term(&p, &k), term(&p, &k)]);
    check(&[term(&p, &k), term(&-&p, &k)]);
    check(&[term(&p, &k), term(&-&p, &k), other.clone()]);
    check(&[term(&p, &k), term(&p, &-&k)]);
    check(&[term(&zero, &k), term(&p, &zero), other, term(&zero, &zero)]);
    // Enough terms for IFMA's lanes.
    let (own, opposite) = (term(&p, &k), term(&-&p, &k));
    check(&[own.clone(), own, term(&zero, &k), opposite.clone(), term(&p, &zero), opposite]);
    // The first product is the second point when that is added.
    check(&[term(&p, &signed(32)), term(&(&p * signed(32)), &Scalar::ONE)]);
    check(&[term(&p, &signed(-1)), term(&p, &signed(-16)), term(&p, &signed(17))]);
}

fn long_sums<C: Curve>() {
    let mut terms = random_terms::<C>(if C::NAME == "P-256" { 2100 } else { 70 });
    [31, 32, terms.len()].into_iter().for_each(|count| check(&terms[..count]));

    terms.truncate(40);
    let (p, k) = terms[0].clone();
    // One scalar fills one bucket of each window, which takes the most rounds.
    check(&terms.iter().map(|(log, _)| (log.clone(), k.clone())).collect::<Vec<_>>());
    terms[1] = terms[0].clone();
    terms[3] = (-&terms[2].0, terms[2].1.clone());
    (terms[4].0, terms[5].1, terms[6].1) = (Scalar::ZERO, Scalar::ZERO, signed(-1));
    check(&terms);
    check(&vec![(Scalar::ZERO, k); 32]);
    check(&vec![(p, Scalar::ZERO); 32]);
}

#[test]
fn threads_change_no_sum() {
    let (logs, scalars): (Vec<_>, Vec<_>) = random_terms::<tatu_ecc::P256>(100).into_iter().unzip();
    let points: Vec<_> = logs.iter().map(Point::mul_generator).collect();
    for (threads, count) in [(1, 100), (3, 0), (3, 5), (3, 100)] {
        let terms = || points.iter().zip(&scalars).take(count);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sum = pool.install(|| Point::sum_of_products_parallel_vartime(terms()));
        assert_eq!(sum, Point::sum_of_products_vartime(terms()));
    }
}
