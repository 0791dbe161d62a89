//! Products outside a scope. They run on one thread, by the fastest method that gives the required
//! form.

use tatu_simd_util::wiped::wipe;

use super::reduction;
use crate::method::Products;
use crate::{Barrett, Error, Modulus, Montgomery, Multiplier, Size};

#[derive(Clone)]
pub(super) enum Alone<Z: Size> {
    Montgomery(Montgomery<Z>),
    Barrett(Barrett<Z>),
    BothEnds(BothEnds<Z>),
}

/// Evaluates `body` with `multiplier` bound to whichever it is.
macro_rules! with_multiplier {
    ($alone:expr, |$multiplier:ident| $body:expr) => {
        match $alone {
            Alone::Montgomery($multiplier) => $body,
            Alone::Barrett($multiplier) => $body,
            Alone::BothEnds($multiplier) => $body,
        }
    };
}

pub(super) use with_multiplier;

impl<Z: Size> Alone<Z> {
    /// For products that are divided by `r^scale`, which is `r^n` at most.
    pub(super) fn new(modulus: Modulus<Z>, scale: usize) -> Result<Self, Error> {
        Ok(if scale == 0 {
            Self::Barrett(Barrett::new(modulus))
        } else if !modulus.is_odd() {
            return Err(Error::EvenModulus);
        } else if scale == modulus.limbs().len() {
            Self::Montgomery(Montgomery::new(modulus)?)
        } else {
            let entry_factor = modulus.power_of_radix(2 * scale);
            Self::BothEnds(BothEnds { modulus, scale, entry_factor })
        })
    }
}

/// One whole product, reduced from the top down to `n + scale` limbs and then from the bottom.
#[derive(Clone)]
pub(super) struct BothEnds<Z: Size> {
    modulus: Modulus<Z>,
    scale: usize,
    entry_factor: Z::Limbs,
}

impl<Z: Size> BothEnds<Z> {
    fn product(&self, a: &mut [u64], b: Option<&[u64]>) {
        let (modulus, n, t) = (&self.modulus, a.len(), self.scale);
        modulus.with_double_width(|wide, scratch| {
            modulus.kernel().multiply_or_square(wide, a, b, scratch);
            reduction::reduce_high(modulus, &mut wide[t..], scratch);
            reduction::reduce_low(modulus, &mut wide[..=n + t], t, scratch);
            reduction::reduce_near(modulus, &mut wide[t..=n + t], scratch);
            a.copy_from_slice(&wide[t..n + t]);
        });
    }
}

impl<Z: Size> Products for BothEnds<Z> {
    fn multiply(&self, a: &mut [u64], b: &[u64]) {
        self.product(a, Some(b));
    }

    fn square(&self, a: &mut [u64]) {
        self.product(a, None);
    }

    fn scale(&self) -> usize {
        self.scale
    }

    fn entry_factor(&self) -> &[u64] {
        &self.entry_factor.as_ref()[..self.modulus.limbs().len()]
    }
}

impl<Z: Size> Multiplier for BothEnds<Z> {
    type Size = Z;

    fn modulus(&self) -> &Modulus<Z> {
        &self.modulus
    }
}

impl<Z: Size> Drop for BothEnds<Z> {
    fn drop(&mut self) {
        wipe(self.entry_factor.as_mut());
    }
}
