//! The tables of the curves `y^2 + xy = x^3 + ax^2 + b` over binary fields.

use std::ops::BitXor;

use crate::entry::{Entry, bit_length};

/// Each field's name, and the exponents of its polynomial's terms, the highest first.
const FIELDS: [(&str, &[usize]); 2] =
    [("Degree233", &[233, 74, 0]), ("Degree283", &[283, 12, 7, 5, 0])];

/// The names and the contents of the files of all the curves and their fields.
pub(crate) fn files(curves: &[Entry]) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for (name, terms) in FIELDS {
        let modulus = terms.iter().fold(ZERO, |sum, &term| sum ^ Polynomial::monomial(term));
        let field = Field { degree: terms[0], modulus };
        files.push((format!("{name}.rs"), field.source(&half_traces(&field))));
        for entry in curves.iter().filter(|entry| entry.text("field") == Some(name)) {
            files.push((format!("{}.rs", entry.curve), field.source(&rows(&field, entry))));
        }
    }
    files
}

/// The generator's table, in the layout of `binary/rows.rs`.
fn rows(field: &Field, entry: &Entry) -> Vec<Polynomial> {
    // Only the Koblitz curves, which have no `b` in the table, have an `a` of 0.
    let a = if entry.text("b").is_some() { ONE } else { ZERO };
    let add = |[x1, y1]: [Polynomial; 2], [x2, y2]: [Polynomial; 2]| {
        let slope =
            if x1 == x2 { x1 ^ field.divide(y1, x1) } else { field.divide(y1 ^ y2, x1 ^ x2) };
        let x = field.multiply(slope, slope) ^ slope ^ x1 ^ x2 ^ a;
        [x, field.multiply(slope, x1 ^ x) ^ x ^ y1]
    };
    let mut base = ["x", "y"].map(|axis| Polynomial::from_limbs(&entry.number(axis)));
    let mut table = Vec::new();
    for _ in 0..=bit_length(&entry.number("n")) / 5 {
        let mut multiple = base;
        table.extend(multiple);
        for _ in 1..16 {
            multiple = add(multiple, base);
            table.extend(multiple);
        }
        base = add(multiple, multiple);
    }
    table
}

/// For each four bits of an element, the half-traces of their 16 values. The half-trace of `z^k` is
/// the sum of `(z^(4^i))^k`, for `i` up to half the degree.
fn half_traces(field: &Field) -> Vec<Polynomial> {
    let square = |value| field.multiply(value, value);
    let mut of_bits = vec![ZERO; field.degree.next_multiple_of(4)];
    let mut conjugate = Polynomial::monomial(1);
    for _ in 0..=field.degree / 2 {
        of_bits[0] = of_bits[0] ^ ONE;
        let (mut power, step) = (conjugate, square(conjugate));
        for sum in of_bits[1..].iter_mut().step_by(2) {
            (*sum, power) = (*sum ^ power, field.multiply(power, step));
        }
        conjugate = square(step);
    }
    // The half-trace of a square is the square of the half-trace.
    for place in (2..of_bits.len()).step_by(2) {
        of_bits[place] = square(of_bits[place / 2]);
    }
    let sum = |four: &[Polynomial], value: usize| {
        (0..4).filter(|bit| value >> bit & 1 == 1).fold(ZERO, |sum, bit| sum ^ four[bit])
    };
    of_bits.chunks(4).flat_map(|four| (0..16).map(|value| sum(four, value))).collect()
}

/// 384 coefficients, the highest first, so that the order of two values is that of their degrees.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Polynomial(u128, u128, u128);

const ZERO: Polynomial = Polynomial(0, 0, 0);
const ONE: Polynomial = Polynomial(0, 0, 1);

impl Polynomial {
    fn monomial(exponent: usize) -> Self {
        let mut limbs = [0; 6];
        limbs[exponent / 64] = 1 << (exponent % 64);
        Self::from_limbs(&limbs)
    }

    fn from_limbs(limbs: &[u64]) -> Self {
        let limb = |i: usize| limbs.get(i).copied().map_or(0, u128::from);
        Self(limb(5) << 64 | limb(4), limb(3) << 64 | limb(2), limb(1) << 64 | limb(0))
    }

    /// Divides by `z`, and drops the remainder.
    fn shifted_down(self) -> Self {
        Self(self.0 >> 1, self.1 >> 1 | self.0 << 127, self.2 >> 1 | self.1 << 127)
    }
}

impl BitXor for Polynomial {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1 ^ other.1, self.2 ^ other.2)
    }
}

struct Field {
    degree: usize,
    modulus: Polynomial,
}

impl Field {
    fn multiply(&self, mut a: Polynomial, mut b: Polynomial) -> Polynomial {
        let (mut product, top) = (ZERO, Polynomial::monomial(self.degree));
        while b.0 | b.1 | b.2 != 0 {
            if b.2 & 1 == 1 {
                product = product ^ a;
            }
            a = Polynomial(a.0 << 1 | a.1 >> 127, a.1 << 1 | a.2 >> 127, a.2 << 1);
            if a.0 & top.0 | a.1 & top.1 != 0 {
                a = a ^ self.modulus;
            }
            b = b.shifted_down();
        }
        product
    }

    /// The binary form of Euclid's algorithm. Each pair `(u, g)` keeps `g = u·dividend / divisor`.
    fn divide(&self, dividend: Polynomial, divisor: Polynomial) -> Polynomial {
        let ((mut u, mut g), mut other) = ((divisor, dividend), (self.modulus, ZERO));
        while u != ONE {
            if u.2 & 1 == 0 {
                u = u.shifted_down();
                g = if g.2 & 1 == 0 { g } else { g ^ self.modulus }.shifted_down();
            } else {
                let smaller = if u < other.0 { (u, g) } else { other };
                (u, g, other) = (u ^ other.0, g ^ other.1, smaller);
            }
        }
        g
    }

    /// An array of the elements' limbs, the lowest first.
    fn source(&self, elements: &[Polynomial]) -> String {
        let limbs = elements.iter().flat_map(|element| {
            let halves = [element.2, element.1, element.0].map(|part| [part, part >> 64]);
            halves.into_iter().flatten().map(|half| half as u64).take(self.degree.div_ceil(64))
        });
        format!("{:?}", Vec::from_iter(limbs))
    }
}
