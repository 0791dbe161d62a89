//! The tables of the binary curves, made by the library's own arithmetic.

#[path = "../src/binary/element.rs"]
mod element;
#[path = "../src/binary/lopez_dahab.rs"]
mod lopez_dahab;
#[path = "../src/binary/named.rs"]
mod named;
#[path = "../src/binary/polynomials.rs"]
mod polynomials;
#[path = "../src/binary/rows.rs"]
mod rows;

use std::path::Path;

use tatu_modmul::fields::Field as _;
use tatu_simd_util::{Backend, with_carryless};

use element::Element;
use lopez_dahab::Affine;
use named::{Parameters, with_binary_curves};
use polynomials::{Degree233, Degree283, Field, Limbs};

pub(crate) fn write_tables(folder: &Path) {
    let write = |name: &str, limbs: Vec<u64>| {
        let path = folder.join(name).with_extension("rs");
        std::fs::write(path, format!("{limbs:?}")).expect("the folder is writable");
    };
    macro_rules! write_each {
        ($($curve:ident: $name:literal;)+) => {
            $(write(stringify!($curve), generator_table::<named::$curve>());)+
        };
    }
    with_binary_curves!(write_each);
    write("Degree233", half_traces::<Degree233>());
    write("Degree283", half_traces::<Degree283>());
}

fn generator_table<C: Parameters>() -> Vec<u64> {
    let mut table = vec![0; rows::table_len::<C::Base>(C::Order::BITS)];
    with_carryless!(Backend::detect(), |token| {
        rows::fill_table(Affine::<C::Base, _>::load(token, &C::GENERATOR), C::EQUATION, &mut table);
    });
    table
}

/// For each four bits of an element, the half-traces of their 16 values.
fn half_traces<F: Field>() -> Vec<u64> {
    with_carryless!(Backend::detect(), |token| {
        let mut of_bits: Vec<Element<F, _>> = Vec::new();
        for place in 0..F::DEGREE.next_multiple_of(4) {
            let mut power = Limbs::default();
            power[place / 64] = 1 << (place % 64);
            of_bits.push(match place > 0 && place % 2 == 0 {
                true => of_bits[place / 2].square(),
                false => Element::new(token, &power).half_trace(),
            });
        }
        let mut table = Vec::new();
        for (four, value) in of_bits.chunks(4).flat_map(|four| (0..16).map(move |v| (four, v))) {
            let set = (0..4).filter(|bit| value >> bit & 1 == 1);
            let sum = set.fold(Element::zero(token), |sum, bit| sum + four[bit]);
            table.extend(&sum.limbs()[..F::LIMBS]);
        }
        table
    })
}
