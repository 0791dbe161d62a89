//! Small curves of the input's choosing, and every method on them, against repeated addition.

use tatu_ecc::Backend;
use tatu_ecc::custom::{Curve, Parameters, Point, Table};
use tatu_ecc::methods::{self, Coordinates, Doublings};
use tatu_ecc::tatu_modmul::{Barrett, Fixed, Modulus};
use tatu_fuzz::Input;

use crate::values::method;

/// `None` is the identity.
type Pair = Option<[u64; 2]>;

pub(crate) fn small_curve(mut input: Input, _: Backend) {
    let p = input.choose(&[5, 7, 11, 13, 23, 43, 97, 131, 251]);
    let [a, x, y] = [(); 3].map(|()| u64::from(input.byte()) % p);
    let b = (y * y + (p - x) * (x * x + a)) % p;
    let field = Barrett::<Fixed<1>>::new(Modulus::from_be_bytes(&p.to_be_bytes()).unwrap());
    let build = |[x, y]: [u64; 2], order: u64, cofactor: u64| {
        let [a, b, x, y, order, cofactor] = &[a, b, x, y, order, cofactor].map(u64::to_be_bytes);
        Curve::new(&field, &Parameters { a, b, generator: [x, y], order, cofactor })
    };
    if (4 * a * a * a + 27 * b * b).is_multiple_of(p) {
        return assert!(build([x, y], input.byte().into(), input.byte().into()).is_err());
    }

    // The subgroup is that of a prime factor of the chosen point's order.
    let next = |last: &Pair| add(p, a, *last, [x, y]).map(Some);
    let all: Vec<Pair> = std::iter::successors(Some(None), next).collect();
    let is_prime = |n: &usize| (2..*n).all(|divisor| !n.is_multiple_of(divisor));
    let factors = (2..=all.len()).filter(|n| all.len().is_multiple_of(*n)).filter(is_prime);
    let n = input.choose(&factors.collect::<Vec<_>>());
    let multiples: Vec<Pair> = all.iter().copied().step_by(all.len() / n).collect();
    let is_point = |i: &u64| (i % p).pow(2) % p == ((i / p).pow(3) + a * (i / p) + b) % p;
    let cofactor = (1 + (0..p * p).filter(is_point).count() as u64) / n as u64;
    let curve = build(multiples[1].unwrap(), n as u64, cofactor).unwrap();
    let wrong_order = n as u64 + 1 + u64::from(input.byte());
    assert!(build(multiples[1].unwrap(), wrong_order, cofactor).is_err());

    let (method, system) = (method(&mut input), input.choose(Coordinates::ALL));
    let [i, j, k] = [(); 3].map(|()| usize::from(input.byte()));
    let scalar = |number: usize| curve.reduce_scalar(&number.to_be_bytes());
    let pair = |point: Point<'_, _>| {
        point.coordinates().map(|both| both.map(|part| u64::from(part.to_be_bytes()[0])))
    };
    let point = curve.generator() * scalar(i);
    assert!(curve.point_from_sec1_bytes(&point.to_compressed_bytes()).unwrap() == point);
    for product in [
        &point * scalar(k),
        Table::new(&point).mul(&scalar(k)),
        methods::multiply_vartime(&point, &scalar(k), method, system),
        methods::ladder(&point, &scalar(k), system),
        Doublings::new(&point).multiply_vartime(&scalar(k), system),
    ] {
        assert_eq!(pair(product), multiples[i * k % n]);
    }
    let terms = [(&point, &scalar(k)), (&curve.generator(), &scalar(j))];
    assert_eq!(pair(methods::joint_multiply_vartime(terms, system)), multiples[(i * k + j) % n]);
}

/// The affine group law, by the book.
fn add(p: u64, a: u64, first: Pair, [x2, y2]: [u64; 2]) -> Pair {
    let Some([x1, y1]) = first else { return Some([x2, y2]) };
    let (rise, run) = match x1 == x2 {
        true if (y1 + y2).is_multiple_of(p) => return None,
        true => (3 * x1 * x1 + a, 2 * y1),
        false => (p + y2 - y1, p + x2 - x1),
    };
    let slope = (0..p).find(|slope| slope * run % p == rise % p).unwrap();
    let x = (slope * slope + 2 * p - x1 - x2) % p;
    Some([x, (slope * (p + x1 - x) + p - y1) % p])
}
