//! The trait that each method of multiplication implements. Users cannot name it, so they cannot
//! implement `Multiplier`.

use tatu_simd_util::wiped::with_scratch;

use crate::Backend;
use crate::power::{Exponent, raise};

/// All that a method implements. Values have `n` limbs and are below the modulus.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Products {
    /// `a = a·b / r^scale`.
    fn multiply(&self, a: &mut [u64], b: &[u64]);

    /// `a = a·a / r^scale`.
    fn square(&self, a: &mut [u64]);

    /// A residue `x` is kept as `x·r^scale`.
    fn scale(&self) -> usize;

    /// `r^(2·scale)`, a product by which enters that form.
    fn entry_factor(&self) -> &[u64];

    /// Sets `plain`, which is zero, to `a / r^scale`.
    fn leave(&self, plain: &mut [u64], a: &[u64]) {
        plain[0] = 1;
        self.multiply(plain, a);
    }

    /// Replaces `a` with its power. `backend` scans the table.
    fn raise(&self, backend: Backend, a: &mut [u64], exponent: Exponent<'_>) {
        raise_by_products(self, backend, a, exponent);
    }
}

/// Replaces `a` with its power, by the multiplier's own products.
pub(crate) fn raise_by_products<M: Products + ?Sized>(
    multiplier: &M,
    backend: Backend,
    a: &mut [u64],
    exponent: Exponent<'_>,
) {
    let mut chain = |a: &mut [u64], b: Option<&[u64]>| match b {
        Some(b) => multiplier.multiply(a, b),
        None => multiplier.square(a),
    };
    with_scratch(a.len(), |base| {
        base.copy_from_slice(a);
        // Sliding windows begin from the base, and a short power would feel this product.
        if !matches!(exponent, Exponent::Public(_)) || exponent.bits() == 0 {
            a.fill(0);
            multiplier.leave(a, multiplier.entry_factor());
        }
        raise(&mut chain, backend, [a, base], exponent);
    });
}
