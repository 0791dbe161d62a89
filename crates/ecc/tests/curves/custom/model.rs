//! Tiny curves by the book, in plain integers.

use tatu_ecc::custom::{Curve, ParameterError, Parameters, Point};
use tatu_ecc::tatu_modmul::{Barrett, Fixed, Modulus};

pub(crate) type Field = Barrett<Fixed<1>>;

/// `None` is the identity.
pub(crate) type Pair = Option<[u64; 2]>;

pub(crate) fn field(p: u64) -> Field {
    Barrett::new(Modulus::from_be_bytes(&p.to_be_bytes()).unwrap())
}

pub(crate) fn is_prime(number: u64) -> bool {
    number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

/// Takes `a`, `b`, the generator's `x` and `y`, the order and the cofactor.
pub(crate) fn curve(field: &Field, numbers: [u64; 6]) -> Result<Curve<'_, Field>, ParameterError> {
    let [a, b, x, y, order, cofactor] = &numbers.map(u64::to_be_bytes);
    Curve::new(field, &Parameters { a, b, generator: [x, y], order, cofactor })
}

pub(crate) fn pair(point: &Point<'_, Field>) -> Pair {
    let number = |bytes: Vec<u8>| bytes.iter().fold(0, |high, &low| high << 8 | u64::from(low));
    point.coordinates().map(|both| both.map(|coordinate| number(coordinate.to_be_bytes())))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    pub(crate) p: u64,
    pub(crate) a: u64,
    pub(crate) b: u64,
}

impl Model {
    /// Every curve modulo `p` that is not singular.
    pub(crate) fn all(p: u64) -> impl Iterator<Item = Self> {
        let all = (0..p * p).map(move |i| Self { p, a: i / p, b: i % p });
        all.filter(move |Self { a, b, .. }| !(4 * a * a * a + 27 * b * b).is_multiple_of(p))
    }

    /// All but the identity.
    pub(crate) fn points(self) -> Vec<[u64; 2]> {
        let Self { p, a, b } = self;
        let all = (0..p * p).map(|i| [i / p, i % p]);
        all.filter(|[x, y]| y * y % p == (x * x * x + a * x + b) % p).collect()
    }

    pub(crate) fn add(self, first: Pair, second: Pair) -> Pair {
        let (Some([x1, y1]), Some([x2, y2]), p) = (first, second, self.p) else {
            return first.or(second);
        };
        let (rise, run) = match x1 == x2 {
            true if (y1 + y2).is_multiple_of(p) => return None,
            true => (3 * x1 * x1 + self.a, 2 * y1),
            false => (p + y2 - y1, p + x2 - x1),
        };
        let slope = (0..p).find(|slope| slope * run % p == rise % p).unwrap();
        let x = (slope * slope + 2 * p - x1 - x2) % p;
        Some([x, (slope * (p + x1 - x) + p - y1) % p])
    }

    /// 0, 1, 2 and so on times `point`, as many as its order.
    pub(crate) fn multiples(self, point: [u64; 2]) -> Vec<Pair> {
        let next = |last: &Pair| self.add(*last, Some(point)).map(Some);
        std::iter::successors(Some(None), next).collect()
    }

    /// Calls `check` with a subgroup of each prime order, and the multiples of its generator.
    pub(crate) fn for_each_subgroup(self, mut check: impl FnMut(&Curve<'_, Field>, &[Pair])) {
        let (points, field) = (self.points(), field(self.p));
        let count = points.len() as u64 + 1;
        for order in (2..=count).filter(|&order| count.is_multiple_of(order) && is_prime(order)) {
            let mut groups = points.iter().map(|&point| self.multiples(point));
            let multiples = groups.find(|group| group.len() as u64 == order).unwrap();
            let [x, y] = multiples[1].unwrap();
            check(
                &curve(&field, [self.a, self.b, x, y, order, count / order]).unwrap(),
                &multiples,
            );
        }
    }
}
