//! Sums of products on P-256, in variable time. Points and scalars are read beforehand on every side.

use std::hint::black_box;

use tatu_ecc::{Backend, P256, Point, Scalar};

use super::job::scalar;
use crate::{Case, Work};

type Terms = Vec<(Point<P256>, Scalar<P256>)>;

pub(super) fn cases() -> [Case; 3] {
    let in_threads = Case::new("ecc/P-256/msm-4096/2t".into(), |backend| {
        timing(4096, backend, |terms| Point::sum_of_products_parallel_vartime(pairs(terms)))
    });
    [case(64), case(4096), in_threads]
}

fn case(count: usize) -> Case {
    let mut case = Case::new(format!("ecc/P-256/msm-{count}"), move |backend| {
        timing(count, backend, |terms| Point::sum_of_products_vartime(pairs(terms)))
    });
    case.add_peer("own-loop", move || {
        timing(count, Backend::detect(), |terms| {
            terms.iter().fold(Point::identity(), |sum, (point, scalar)| sum + point * scalar)
        })
    });
    #[cfg(feature = "peers")]
    case.add_peer("rustcrypto", move || rustcrypto(&terms(count, Backend::detect())));
    case
}

fn terms(count: usize, backend: Backend) -> Terms {
    let point = |i| Point::mul_generator(&scalar(&format!("point {i}"))).with_backend(backend);
    (0..count).map(|i| (point(i), scalar(&format!("scalar {i}")))).collect()
}

fn pairs(terms: &Terms) -> impl Iterator<Item = (&Point<P256>, &Scalar<P256>)> {
    terms.iter().map(|(point, scalar)| (point, scalar))
}

fn timing(count: usize, backend: Backend, sum: fn(&Terms) -> Point<P256>) -> Work {
    let terms = terms(count, backend);
    Work::repeating(move || sum(black_box(&terms)).to_uncompressed_bytes())
}

#[cfg(feature = "peers")]
fn rustcrypto(terms: &Terms) -> Work {
    use p256::elliptic_curve::ff::PrimeField;
    use p256::elliptic_curve::ops::LinearCombination;
    use p256::elliptic_curve::sec1::ToSec1Point;

    let read = |(point, scalar): &(Point<P256>, Scalar<P256>)| {
        let point = p256::PublicKey::from_sec1_bytes(&point.to_uncompressed_bytes());
        let scalar = p256::Scalar::from_repr(scalar.to_be_bytes().into());
        (point.expect("a point").to_projective(), scalar.expect("a reduced number"))
    };
    let terms: Vec<_> = terms.iter().map(read).collect();
    Work::repeating(move || {
        p256::ProjectivePoint::lincomb_vartime(black_box(&terms[..])).to_sec1_point(false)
    })
}
