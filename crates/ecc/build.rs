//! Computes the generators' tables, so that they cost a program no time and no heap.
//!
//! It uses the affine group law, and so shares no formula with the code that reads the tables.

use std::fmt::Write;
use std::path::Path;

use tatu_modmul::fields::{Element, Field};

#[allow(dead_code, unreachable_pub)]
#[path = "src/parameters.rs"]
mod parameters;

use parameters::{GENERATOR_NAF_WIDTH, P256, P384, P521, Parameters, ROW, Ss1536, windows};

type Affine<F> = [Element<F>; 2];

fn main() {
    println!("cargo::rerun-if-changed=src/parameters.rs");
    let folder = std::env::var_os("OUT_DIR").expect("cargo names a folder");
    let curves = [
        ("P256", tables::<P256> as fn() -> String),
        ("P384", tables::<P384>),
        ("P521", tables::<P521>),
        ("Ss1536", tables::<Ss1536>),
    ];
    std::thread::scope(|scope| {
        for (name, tables) in curves {
            let path = Path::new(&folder).join(name).with_extension("rs");
            scope.spawn(move || std::fs::write(path, tables()).expect("the folder is writable"));
        }
    });
}

/// An array of limbs: a row of multiples for each window, and then the odd multiples.
fn tables<C: Parameters>() -> String {
    let generator = C::GENERATOR.map(|coordinate| Element::<C::Base>::from_plain(&coordinate));
    let (mut points, mut base) = (Vec::new(), generator);
    for _ in 0..windows::<C::Order>() {
        let row = multiples(base, ROW);
        base = double(row[ROW - 1]);
        points.extend(row);
    }
    points.extend(multiples(generator, 1 << (GENERATOR_NAF_WIDTH - 1)).into_iter().step_by(2));

    let mut source = String::from("[");
    for limb in points.as_flattened().iter().flat_map(|coordinate| coordinate.limbs.as_ref()) {
        write!(source, "{limb},").expect("a string grows");
    }
    source + "]"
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
    // A product brings a sum back to magnitude 1.
    let x = (slope.square() - x1 - x2) * Element::ONE;
    [x, (slope * (x1 - x) - y1) * Element::ONE]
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
