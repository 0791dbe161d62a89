//! The tables and constants of a curve `y^2 = x^3 - 3x + b`.

use std::iter::successors;

use crate::entry::{Entry, bit, bit_length};
use crate::montgomery::{Element, Field};

/// The point `(x / z, y / z)`. No sum here is the identity.
type Point = [Element; 3];

/// The names and the contents of a curve's files. The code that reads a table tells the width of its
/// digits from its length.
pub(crate) fn files(entry: &Entry, is_64_bit: bool) -> Vec<(String, String)> {
    let (field, order) = (&Field::new(entry.number("p")), entry.number("n"));
    let window = entry.text("window").and_then(|bits| bits.parse().ok()).expect("a width");
    // A 32-bit CPU has little flash or cache to spare for wide digits.
    let (fixed, sliding): (usize, usize) = if is_64_bit { (window, 8) } else { (5, 6) };
    assert!(
        !bit_length(&order).is_multiple_of(fixed),
        "the bound in `prime/windows.rs` needs this"
    );
    let generator =
        [entry.number("x"), entry.number("y"), vec![1]].map(|plain| field.enter(&plain));
    let double = |point: &Point| add(field, point, point);
    let progression = |first: &Point, step: &Point, count| {
        let next = |last: &Point| Some(add(field, last, step));
        Vec::from_iter(successors(Some(first.clone()), next).take(count))
    };

    // Constant-time code reads a row of `2^(fixed - 1)` multiples for each window.
    let (mut rows, mut base) = (Vec::new(), generator.clone());
    for _ in 0..=bit_length(&order) / fixed {
        rows.extend(progression(&base, &base, 1 << (fixed - 1)));
        base = double(&rows[rows.len() - 1]);
    }
    // A verifier reads `2^(sliding - 2)` odd multiples.
    let odd = progression(&generator, &double(&generator), 1 << (sliding - 2));

    let source = |points: &[Point]| {
        let limbs =
            affine_coordinates(field, points).into_iter().flat_map(|coordinate| {
                match entry.text("field") {
                    Some("fields::P521") => limbs_of_58_bits(&field.leave(&coordinate)),
                    _ => coordinate,
                }
            });
        format!("{:?}", Vec::from_iter(limbs))
    };
    let mut files = vec![("rows", source(&rows)), ("odd", source(&odd))];
    if let Some(root) = entry.text("primitive_root") {
        files.push(("order", of_order(&Field::new(order), root.parse().expect("a number"))));
    }
    files.into_iter().map(|(kind, source)| (format!("{}.{kind}.rs", entry.curve), source)).collect()
}

/// The chord or the tangent, with the slope kept as the fraction `rise / run`.
fn add(field: &Field, first: &Point, second: &Point) -> Point {
    let times = |a: &Element, b: &Element| field.multiply(a, b);
    let z = times(&first[2], &second[2]);
    let [x1, y1] = [0, 1].map(|axis| times(&first[axis], &second[2]));
    let [x2, y2] = [0, 1].map(|axis| times(&second[axis], &first[2]));
    let (rise, run) = if x1 == x2 {
        let third = field.subtract(&times(&x1, &x1), &times(&z, &z));
        (field.add(&field.add(&third, &third), &third), times(&field.add(&y1, &y1), &z))
    } else {
        (field.subtract(&y2, &y1), field.subtract(&x2, &x1))
    };
    // Here `x` is over `z·run^2`, and `y` is over `z·run^3`.
    let run_squared = times(&run, &run);
    let run_cubed = times(&run_squared, &run);
    let x = times(&times(&rise, &rise), &z);
    let x = field.subtract(&x, &times(&field.add(&x1, &x2), &run_squared));
    let y = times(&rise, &field.subtract(&times(&x1, &run_squared), &x));
    [times(&x, &run), field.subtract(&y, &times(&y1, &run_cubed)), times(&z, &run_cubed)]
}

/// Each point's `x` and then its `y`, with one inversion for all (Montgomery's trick).
fn affine_coordinates(field: &Field, points: &[Point]) -> Vec<Element> {
    let mut products = vec![field.enter(&[1])];
    for [_, _, z] in points {
        products.push(field.multiply(&products[products.len() - 1], z));
    }
    let (mut inverse, mut backwards) = (field.invert(&products[points.len()]), Vec::new());
    for ([x, y, z], earlier) in points.iter().zip(&products).rev() {
        let scale = field.multiply(&inverse, earlier);
        backwards.extend([field.multiply(y, &scale), field.multiply(x, &scale)]);
        inverse = field.multiply(&inverse, z);
    }
    backwards.into_iter().rev().collect()
}

/// P-521's field keeps a plain number, with 58 bits in each limb.
fn limbs_of_58_bits(plain: &[u64]) -> Vec<u64> {
    let wide = |i: usize| plain.get(i).copied().map_or(0, u128::from);
    let limb = |at: usize| ((wide(at / 64 + 1) << 64 | wide(at / 64)) >> (at % 64)) as u64;
    (0..plain.len()).map(|i| limb(58 * i) & ((1 << 58) - 1)).collect()
}

/// The constants of `ff::PrimeField`, where the order is `2^s·t + 1` for an odd `t`.
fn of_order(field: &Field, primitive_root: u64) -> String {
    let s = (1..).find(|&place| bit(&field.prime, place)).expect("the order is above 1");
    let generator = field.enter(&[primitive_root]);
    let root = field.power(&generator, &field.prime, s);
    let hex = String::from_iter(field.prime.iter().rev().map(|limb| format!("{limb:016x}")));
    let mut source = format!("OfOrder {{ modulus: \"0x{}\", s: {s},", hex.trim_start_matches('0'));
    for (name, value) in [
        ("two_inv", &field.invert(&field.enter(&[2]))),
        ("multiplicative_generator", &generator),
        ("root_of_unity", &root),
        ("root_of_unity_inv", &field.invert(&root)),
        ("delta", &field.power(&generator, &[1 << s], 0)),
    ] {
        source += &format!("{name}: {value:?},");
    }
    source + "}"
}
