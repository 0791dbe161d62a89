//! The `assembly` step compiles this and never runs it. The inline assembly is in generic
//! functions, so no assembler sees it until something calls them.

#![no_std]

use tatu_modmul::fields::{Element, Field, Kernel, P256, P384, P521};
use tatu_modmul::{Fixed, Montgomery, Residue, with_rows};
use tatu_simd_util::order::Order;
use tatu_simd_util::{Portable, Simd};

fn field<F: Field>(kernel: Kernel, a: Element<F>, b: Element<F>) -> F::Limbs {
    with_rows!(kernel, |rows| {
        let (a, b) = (a.on(rows), b.on(rows));
        Element::select(a.is_zero(), (a + b) * (a - b), a.square().half()).to_plain()
    })
}

fn residues<const LIMBS: usize>(a: &mut Residue<'_, Montgomery<Fixed<LIMBS>>>) {
    *a *= &a.square();
}

/// A pointer to each instance makes the compiler emit it.
#[inline(never)]
pub fn instances() -> [*const (); 9] {
    [
        field::<P256> as _,
        field::<P384> as _,
        field::<P521> as _,
        residues::<4> as _,
        residues::<6> as _,
        residues::<9> as _,
        residues::<32> as _,
        <Portable as Simd>::U32::min_max as _,
        <Portable as Simd>::U64::min_max as _,
    ]
}
