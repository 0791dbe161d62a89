//! Computes the generators' tables and the orders' constants, so that they cost a program no time and no heap.
//!
//! On the prime curves it uses the affine group law, and so shares no formula with the code that
//! reads the tables.

use std::path::Path;

use tatu_modmul::fields::{Element, Field};

#[cfg(feature = "binary-curves")]
#[allow(dead_code, unreachable_pub)]
#[path = "build/binary.rs"]
mod binary;
#[cfg(feature = "binary-curves")]
#[allow(dead_code)]
#[path = "src/digits.rs"]
mod digits;
#[allow(dead_code, unreachable_pub)]
#[path = "src/named.rs"]
mod named;

use named::{Parameters, with_nist_curves, with_prime_curves};

type Affine<F> = [Element<F>; 2];

/// The widths of the generator's digits. The code that reads a table tells them by its length.
#[derive(Clone, Copy)]
struct Widths {
    /// In constant time, with `2^(width - 1)` multiples for each window.
    fixed: usize,
    /// When verifying, with `2^(width - 2)` odd multiples in all.
    sliding: usize,
}

fn main() {
    println!("cargo::rerun-if-changed=src/named.rs");
    let folder = std::env::var_os("OUT_DIR").expect("cargo names a folder");
    let folder = Path::new(&folder);
    // A 32-bit CPU has little flash or cache to spare for wide digits.
    let is_large = std::env::var("CARGO_CFG_TARGET_POINTER_WIDTH").is_ok_and(|bits| bits == "64");
    let widths = |fixed| match is_large {
        true => Widths { fixed, sliding: 8 },
        false => Widths { fixed: 5, sliding: 6 },
    };
    std::thread::scope(|scope| {
        macro_rules! write_each {
            ($($curve:ident: $name:literal, $hash:ident, $window:literal;)+) => {$(
                let stem = folder.join(stringify!($curve));
                scope.spawn(move || write_tables::<named::$curve>(&stem, widths($window)));
            )+};
        }
        with_prime_curves!(write_each);
        macro_rules! write_each_order {
            ($($curve:ident: $oid:literal, $primitive_root:literal;)+) => {$(
                let path = folder.join(concat!(stringify!($curve), ".order.rs"));
                write_order::<named::$curve>(&path, $primitive_root);
            )+};
        }
        with_nist_curves!(write_each_order);
        #[cfg(feature = "binary-curves")]
        binary::write_tables(folder);
    });
}

fn write_tables<C: Parameters>(stem: &Path, widths: Widths) {
    let generator = C::GENERATOR.map(|coordinate| Element::<C::Base>::from_plain(&coordinate));
    assert!(C::Order::BITS % widths.fixed != 0, "the bound in `prime/windows.rs` needs this");
    let (mut rows, mut base) = (Vec::new(), generator);
    for _ in 0..=C::Order::BITS / widths.fixed {
        rows.extend(multiples(base, 1 << (widths.fixed - 1)));
        base = double(rows[rows.len() - 1]);
    }
    write_limbs(&stem.with_extension("rows.rs"), rows);
    let odd = multiples(generator, 1 << (widths.sliding - 1)).into_iter().step_by(2);
    write_limbs(&stem.with_extension("odd.rs"), odd);
}

/// Writes the points as an array of limbs.
fn write_limbs<F: Field>(path: &Path, points: impl IntoIterator<Item = Affine<F>>) {
    let coordinates = points.into_iter().flatten();
    let limbs: Vec<u64> = coordinates.flat_map(|each| each.limbs.as_ref().to_vec()).collect();
    std::fs::write(path, format!("{limbs:?}")).expect("the folder is writable");
}

/// Writes the constants of `ff::PrimeField`, where the order is `2^s·t + 1` for an odd `t`.
fn write_order<C: Parameters>(path: &Path, primitive_root: u8) {
    let order = C::Order::PRIME;
    let is_set = |place: &usize| order.as_ref()[place / 64] >> (place % 64) & 1 == 1;
    let s = (1..).find(is_set).expect("the order is above 1");
    let [two, generator] = [2, primitive_root].map(|n| Element::<C::Order>::reduce_be_bytes(&[n]));
    let root = (s..C::Order::BITS).rev().fold(Element::ONE, |power, place| match is_set(&place) {
        true => power.square() * generator,
        false => power.square(),
    });
    let hex: String = order.as_ref().iter().rev().map(|limb| format!("{limb:016x}")).collect();
    let mut source = format!("OfOrder {{ modulus: \"0x{}\", s: {s},", hex.trim_start_matches('0'));
    for (name, value) in [
        ("two_inv", two.invert()),
        ("multiplicative_generator", generator),
        ("root_of_unity", root),
        ("root_of_unity_inv", root.invert()),
        ("delta", (0..s).fold(generator, |power, _| power.square())),
    ] {
        source += &format!("{name}: {:?},", value.limbs.as_ref());
    }
    std::fs::write(path, source + "}").expect("the folder is writable");
}

/// The first `count` multiples, a power of two. Each pass adds the last to all that there are.
fn multiples<F: Field>(point: Affine<F>, count: usize) -> Vec<Affine<F>> {
    let mut all = vec![point];
    while all.len() < count {
        let last = all[all.len() - 1];
        let slopes = quotients(all.iter().map(|&other| slope(last, other)).collect());
        let sums: Vec<_> =
            all.iter().zip(slopes).map(|(&other, slope)| sum(last, other, slope)).collect();
        all.extend(sums);
    }
    all
}

fn double<F: Field>(point: Affine<F>) -> Affine<F> {
    multiples(point, 2)[1]
}

/// The numerator and denominator of the slope of the chord, or of the tangent.
fn slope<F: Field>([x1, y1]: Affine<F>, [x2, y2]: Affine<F>) -> [Element<F>; 2] {
    if (x2 - x1).is_zero().declassify() {
        let third = x1.square() - Element::ONE;
        [third + third + third, y1 + y1]
    } else {
        [y2 - y1, x2 - x1]
    }
}

fn sum<F: Field>([x1, y1]: Affine<F>, [x2, _]: Affine<F>, slope: Element<F>) -> Affine<F> {
    let x = (slope.square() - x1 - x2).carried();
    [x, (slope * (x1 - x) - y1).carried()]
}

/// Divides with one inversion for all, since build scripts run unoptimised.
fn quotients<F: Field>(mut fractions: Vec<[Element<F>; 2]>) -> Vec<Element<F>> {
    let mut product = Element::ONE;
    for [numerator, denominator] in &mut fractions {
        (*numerator, product) = (*numerator * product, product * *denominator);
    }
    let mut inverse = product.invert();
    for [numerator, denominator] in fractions.iter_mut().rev() {
        (*numerator, inverse) = (*numerator * inverse, inverse * *denominator);
    }
    fractions.into_iter().map(|[quotient, _]| quotient).collect()
}
