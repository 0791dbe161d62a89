//! Montgomery's method.

use core::fmt;

use tatu_simd_util::wiped::{wipe, with_scratch};

use crate::arch::{Rows, add_carrying, select, sub_borrowing, with_rows};
use crate::multiplier::Products;
use crate::reduction::BY_PRODUCTS;
use crate::{Error, Modulus, Multiplier, Size, limbs, product, schoolbook};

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
            interleaved: 7 8 9 12 16 24 32;
        }
        debug_assert!(limbs::is_below_vartime(a, modulus), "the product was not below 2M");
    }

    fn any_length(&self, a: &mut [u64], b: Option<&[u64]>) {
        let (modulus, n) = (&self.modulus, a.len());
        let spare =
            if n < BY_PRODUCTS { product::scratch_len(n) } else { modulus.reduction_scratch_len() };
        with_scratch(2 * n + spare, |scratch| {
            let (wide, scratch) = scratch.split_at_mut(2 * n);
            modulus.kernel().multiply_or_square(wide, a, b, scratch);
            let top = modulus.reduce_low(wide, n, scratch);
            let was_reduced = limbs::difference_of(a, &wide[n..], modulus.limbs()) & !top;
            limbs::assign_if(limbs::mask(was_reduced), a, &wide[n..]);
        });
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
