//! Tiny curves, exhaustively, against the model.

use tatu_ecc::Error;
use tatu_ecc::custom::{Curve, Table};

use super::model::{Field, Model, Pair, pair};

/// Every curve over the smallest fields, and some whose scalars fill two windows. 17, 97 and 193
/// are one more than multiples of 16, 32 and 64, which makes square roots hard.
fn models() -> impl Iterator<Item = Model> {
    let larger =
        [17, 97, 193].into_iter().flat_map(|p| Model::all(p).step_by((p * p / 6) as usize));
    [5, 7, 11, 13].into_iter().flat_map(Model::all).chain(larger)
}

#[test]
#[ignore = "slow"]
fn every_sum_and_product_is_right() {
    let mut orders = Vec::new();
    for model in models() {
        model.for_each_subgroup(|curve, multiples| {
            orders.push(multiples.len());
            check_group(model, curve, multiples);
        });
    }
    assert!(orders.contains(&2) && orders.contains(&3) && orders.iter().any(|&order| order > 64));
}

fn check_group(model: Model, curve: &Curve<'_, Field>, multiples: &[Pair]) {
    let n = multiples.len();
    let scalars: Vec<_> = (0..n).map(|k| curve.scalar(&k.to_be_bytes()).unwrap()).collect();
    let points: Vec<_> = scalars.iter().map(|k| curve.generator() * k).collect();
    for (i, p) in points.iter().enumerate().step_by(n.div_ceil(24)) {
        let table = Table::new(p);
        assert_eq!(pair(&-p), multiples[(n - i) % n], "{model:?}");
        for (j, (q, k)) in points.iter().zip(&scalars).enumerate() {
            let results = [p + q, p - q, p * k, table.mul(k)].map(|result| pair(&result));
            let expected = [i + j, n + i - j, i * j, i * j].map(|multiple| multiples[multiple % n]);
            assert_eq!((results, p == q), (expected, i == j), "{model:?}, order {n}: {i}, {j}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn exactly_the_points_of_the_right_order_are_received() {
    for model in models() {
        let on_curve = model.points();
        let orders: Vec<_> = on_curve.iter().map(|&point| model.multiples(point).len()).collect();
        model.for_each_subgroup(|curve, multiples| {
            let expect = |found: Option<usize>| match found {
                None => Err(Error::NotOnCurve),
                Some(i) if orders[i] != multiples.len() => Err(Error::NotInSubgroup),
                Some(i) => Ok(Some(on_curve[i])),
            };
            let read = |bytes: &[u8]| {
                let point = curve.point_from_sec1_bytes(bytes)?;
                assert!(
                    [point.to_compressed_bytes(), point.to_uncompressed_bytes()]
                        .contains(&bytes.to_vec())
                );
                Ok(pair(&point))
            };
            assert_eq!(read(&[0]), Ok(None));
            for x in 0..=model.p {
                for y in 0..=model.p {
                    let found = on_curve.iter().position(|&point| point == [x, y]);
                    assert_eq!(read(&[4, x as u8, y as u8]), expect(found), "{model:?}: {x}, {y}");
                }
                for odd in [0, 1] {
                    let found = on_curve.iter().position(|&[u, v]| [u, v % 2] == [x, odd]);
                    assert_eq!(read(&[2 + odd as u8, x as u8]), expect(found), "{model:?}: {x}");
                }
            }
        });
    }
}
