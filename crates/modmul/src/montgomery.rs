//! Montgomery's method.

use core::fmt;

use tatu_simd_util::wiped::{wipe, with_scratch};

use crate::arch::{Rows, add_carrying, select, sub_borrowing, with_rows};
use crate::lanes::{Constants, across};
use crate::method::Products;
use crate::power::{self, Exponent};
use crate::reduction::BY_PRODUCTS;
use crate::{Backend, Error, Modulus, Multiplier, Size, limbs, product, schoolbook};

/// The fewest limbs, and bits of exponent, for which a lazy power earns its last product back.
const LAZY_LIMBS: usize = 13;
const LAZY_BITS: usize = 128;

/// Montgomery's method, for an odd modulus: the fastest on one core.
///
/// The [crate's front page](crate) has an example.
#[derive(Clone)]
pub struct Montgomery<
    #[cfg(feature = "alloc")] Z: Size = crate::Dynamic,
    #[cfg(not(feature = "alloc"))] Z: Size,
> {
    modulus: Modulus<Z>,
    entry_factor: Z::Limbs,
}

impl<Z: Size> Montgomery<Z> {
    /// Fails for an even modulus.
    pub fn new(modulus: Modulus<Z>) -> Result<Self, Error> {
        if !modulus.is_odd() {
            return Err(Error::EvenModulus);
        }
        Ok(Self { entry_factor: modulus.power_of_radix(2 * modulus.limbs().len()), modulus })
    }

    /// Without `b`, a square.
    #[inline(always)]
    fn product(&self, a: &mut [u64], b: Option<&[u64]>) {
        let (modulus, mu) = (self.modulus.limbs(), self.modulus.mu()[0]);
        macro_rules! by_length {
            ($($function:ident: $($n:literal)+;)+) => {
                match modulus.len() {
                    $($($n => with_rows!(self.modulus.kernel(), |rows| $function::<_, $n>(rows, a, b, modulus, mu)),)+)+
                    _ => self.any_length(a, b),
                }
            };
        }
        by_length! {
            in_registers: 1 2 3 4 5 6;
            interleaved: 7 8 9 12;
        }
        debug_assert!(limbs::is_below_vartime(a, modulus), "the product was not below 2M");
    }

    fn any_length(&self, a: &mut [u64], b: Option<&[u64]>) {
        if across::wins(self.modulus.backend, a.len(), 1) {
            return across::multiply(self.modulus.backend, self.constants(), a, b);
        }
        // Clearing and wiping work space that is never used would cost up to 3%.
        let scratch_len = match a.len() {
            n @ ..BY_PRODUCTS => 2 * n + product::exact_scratch_len(n, b.is_none()),
            _ => self.scratch_len(),
        };
        with_scratch(scratch_len, |scratch| {
            let (unreduced, top) = self.unreduced_product(a, b, scratch);
            limbs::reduce_once_into(a, unreduced, top, self.modulus.limbs());
        });
    }

    fn scratch_len(&self) -> usize {
        let n = self.scale();
        2 * n
            + if n < BY_PRODUCTS {
                product::scratch_len(n)
            } else {
                self.modulus.reduction_scratch_len()
            }
    }

    /// `a·b / r^n` plus less than `M`, as `n` limbs of `scratch` and one more bit.
    #[inline]
    fn unreduced_product<'a>(
        &self,
        a: &[u64],
        b: Option<&[u64]>,
        scratch: &'a mut [u64],
    ) -> (&'a [u64], bool) {
        let (wide, scratch) = scratch.split_at_mut(2 * a.len());
        self.modulus.kernel().multiply_or_square(wide, a, b, scratch);
        let top = self.modulus.reduce_low(wide, a.len(), scratch);
        (&wide[a.len()..], top)
    }

    /// A power whose steps are only brought below `r^n`, which takes no comparison: a product of such
    /// numbers is below `r^n + M`, and loses `M` if it carries. They also share one work space.
    fn raise_lazily(&self, a: &mut [u64], exponent: Exponent<'_>) {
        let (n, modulus) = (a.len(), self.modulus.limbs());
        with_scratch(2 * n + self.scratch_len(), |memory| {
            let (one, memory) = memory.split_at_mut(n);
            let (power, scratch) = memory.split_at_mut(n);
            self.leave(one, self.entry_factor());
            power.copy_from_slice(one);
            let mut chain = |a: &mut [u64], b: Option<&[u64]>| {
                let (unreduced, top) = self.unreduced_product(a, b, scratch);
                limbs::difference_if(limbs::mask(top), a, unreduced, modulus);
            };
            power::raise(&mut chain, self.modulus.backend, [power, a], exponent);
            // One factor below `M` brings the product below `2M`.
            let (unreduced, top) = self.unreduced_product(power, Some(one), scratch);
            limbs::reduce_once_into(a, unreduced, top, modulus);
        });
    }

    pub(crate) fn constants(&self) -> Constants<'_> {
        let Self { modulus, .. } = self;
        let (backend, mu, entry_factor) = (modulus.backend, modulus.mu()[0], self.entry_factor());
        Constants { backend, modulus: modulus.limbs(), mu, entry_factor }
    }
}

/// At these sizes a square saves nothing: the time is that of the chain of reductions.
#[inline(never)]
pub(crate) fn in_registers<R: Rows, const N: usize>(
    rows: R,
    a: &mut [u64],
    b: Option<&[u64]>,
    modulus: &[u64],
    mu: u64,
) {
    let product = schoolbook::montgomery_product::<R, N>(
        rows,
        array(a),
        array(b.unwrap_or(a)),
        array(modulus),
        mu,
    );
    a.copy_from_slice(&product);
}

/// For usual lengths that are too short for Karatsuba's method. A row of the product runs while
/// the next row of the reduction waits for its factor.
#[inline(never)]
pub(crate) fn interleaved<R: Rows, const N: usize>(
    rows: R,
    a: &mut [u64],
    b: Option<&[u64]>,
    modulus: &[u64],
    mu: u64,
) {
    let (modulus, mut halves) = (array::<N>(modulus), [[0; N]; 2]);
    let wide = halves.as_flattened_mut();
    // Below this, the squares of the limbs and the doubling eat up what a square saves.
    let factor = b.or((N < 12).then_some(a)).map(array::<N>);
    if factor.is_none() {
        schoolbook::square(rows, wide, array::<N>(a));
    }
    let mut top = false;
    for i in 0..N {
        let (sum, above) = wide[i..].split_first_chunk_mut().expect("there is room");
        let product_carry = match factor {
            Some(factor) => rows.add_row(sum, factor, a[i], 0),
            None => above[0],
        };
        let reduction_carry = rows.add_row(sum, modulus, sum[0].wrapping_mul(mu), 0);
        (above[0], top) = add_carrying(product_carry, reduction_carry, top);
    }
    let ([difference, value], mut borrow) = (&mut halves, false);
    for i in 0..N {
        (difference[i], borrow) = sub_borrowing(value[i], modulus[i], borrow);
    }
    let (was_reduced, a) = (limbs::mask(borrow & !top), &mut a[..N]);
    for i in 0..N {
        a[i] = select(was_reduced, value[i], difference[i]);
    }
    wipe(halves.as_flattened_mut());
}

#[inline(always)]
fn array<const N: usize>(limbs: &[u64]) -> &[u64; N] {
    limbs.try_into().expect("the lengths agree")
}

impl<Z: Size> Products for Montgomery<Z> {
    #[inline]
    fn multiply(&self, a: &mut [u64], b: &[u64]) {
        self.product(a, Some(b));
    }

    #[inline]
    fn square(&self, a: &mut [u64]) {
        self.product(a, None);
    }

    fn scale(&self) -> usize {
        self.modulus.limbs().len()
    }

    fn entry_factor(&self) -> &[u64] {
        &self.entry_factor.as_ref()[..self.scale()]
    }

    fn leave(&self, plain: &mut [u64], a: &[u64]) {
        let n = a.len();
        if n < LAZY_LIMBS || across::wins(self.modulus.backend, n, 1) {
            plain[0] = 1;
            return self.multiply(plain, a);
        }
        // The reduction alone, which leaves a number below `M` as it was given one.
        with_scratch(self.scratch_len(), |scratch| {
            let (wide, scratch) = scratch.split_at_mut(2 * n);
            wide[..n].copy_from_slice(a);
            self.modulus.reduce_low(wide, n, scratch);
            plain.copy_from_slice(&wide[n..]);
        });
    }

    fn raise(&self, backend: Backend, a: &mut [u64], exponent: Exponent<'_>) {
        if across::wins(backend, a.len(), exponent.bits()) {
            across::raise(backend, self.constants(), a, exponent);
        } else if a.len() >= LAZY_LIMBS && exponent.bits() >= LAZY_BITS {
            self.raise_lazily(a, exponent);
        } else {
            crate::method::raise_by_products(self, backend, a, exponent);
        }
    }
}

impl<Z: Size> Multiplier for Montgomery<Z> {
    type Size = Z;

    #[inline]
    fn modulus(&self) -> &Modulus<Z> {
        &self.modulus
    }
}

impl<Z: Size> Drop for Montgomery<Z> {
    fn drop(&mut self) {
        wipe(self.entry_factor.as_mut());
    }
}

impl<Z: Size> fmt::Debug for Montgomery<Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Montgomery").field(&self.modulus).finish()
    }
}
