//! The two partial reductions that every method is made of. Neither corrects its result.

use tatu_simd_util::wiped::with_scratch;

use crate::arch::with_rows;
use crate::product::unbalanced_scratch_len;
use crate::wrapped::{add_wrapped, wrapped_len};
use crate::{Modulus, Size, limbs, schoolbook};

/// The fewest limbs for which a low and a wrapped product beat a reduction by rows.
pub(crate) const BY_PRODUCTS: usize = 128;
/// The fewest limbs for which a whole product beats the rows of its upper half.
const WHOLE_FOR_HIGH: usize = 192;

impl<Z: Size> Modulus<Z> {
    /// The work space that any function here needs.
    pub(crate) fn reduction_scratch_len(&self) -> usize {
        let n = self.limbs().len();
        3 * (n + 1) + unbalanced_scratch_len(n + 1)
    }

    /// Sets `quotient`, of `u <= n` limbs, to the `Q` for which `r^u` divides `value + Q·M`.
    pub(crate) fn low_quotient(&self, quotient: &mut [u64], value: &[u64], scratch: &mut [u64]) {
        self.kernel().multiply_low(quotient, value, self.mu(), scratch);
    }

    /// Montgomery's partial reduction, for an odd modulus: adds that `Q·M` to `value`, which has at
    /// least `n + u` limbs, and returns the carry. From limb `u` up, `value` is then `value / r^u`
    /// modulo `M`, and below `value / r^u + M`. Below [`BY_PRODUCTS`] limbs it needs no work space.
    #[inline]
    pub(crate) fn reduce_low(&self, value: &mut [u64], u: usize, scratch: &mut [u64]) -> bool {
        let modulus = self.limbs();
        if u < BY_PRODUCTS {
            return with_rows!(self.kernel(), |rows| schoolbook::clear_low_limbs(
                rows,
                value,
                u,
                modulus,
                self.mu()[0]
            ));
        }
        self.reduce_low_by_products(value, u, scratch)
    }

    /// [`reduce_low`](Self::reduce_low) by two products, whatever the length.
    #[inline]
    pub(crate) fn reduce_low_by_products(
        &self,
        value: &mut [u64],
        u: usize,
        scratch: &mut [u64],
    ) -> bool {
        let (modulus, (quotient, scratch)) = (self.limbs(), scratch.split_at_mut(u));
        self.low_quotient(quotient, value, scratch);
        if u == modulus.len() && u >= BY_PRODUCTS {
            return self.add_upper_half(value, quotient, scratch);
        }
        let (multiple, scratch) = scratch.split_at_mut(u + modulus.len());
        self.kernel().multiply(multiple, quotient, modulus, scratch);
        limbs::add(value, multiple)
    }

    /// Adds `Q·M` to `value` from limb `n` up, where it clears the `n` limbs `L` below.
    ///
    /// `L + Q·M` is some `U·r^n` with `U <= M`. Modulo `r^m - 1` that is `U` with its limbs rotated, so
    /// a wrapped product gives it.
    fn add_upper_half(&self, value: &mut [u64], quotient: &[u64], scratch: &mut [u64]) -> bool {
        let (n, m) = (quotient.len(), wrapped_len(quotient.len()));
        let (padded, scratch) = scratch.split_at_mut(2 * m);
        let (upper, modulus) = padded.split_at_mut(m);
        for (padded, number) in [(&mut *upper, quotient), (modulus, self.limbs())] {
            padded[..n].copy_from_slice(number);
            padded[n..].fill(0);
        }
        self.kernel().multiply_wrapped(upper, modulus, scratch);
        let (low, high) = value.split_at_mut(n);
        add_wrapped(upper, low);
        upper.rotate_left(n);
        // All ones stand for zero only if `L` is zero.
        limbs::add_if(!limbs::equals_word(low, 0), high, &upper[..n])
    }

    /// Sets `quotient`, of `u + 1` limbs, to an estimate of `value / M` that is too small by 3 at most.
    /// `value` has `n + u` limbs, with `u <= n`.
    ///
    /// Barrett's three floors lose less than 1 each; leaving out the low limb products loses one more.
    pub(crate) fn high_quotient(&self, quotient: &mut [u64], value: &[u64], scratch: &mut [u64]) {
        let (n, u) = (self.limbs().len(), quotient.len() - 1);
        let (top, nu) = (&value[n - 1..n + u], &self.nu()[n - u..]);
        let (product, scratch) = scratch.split_at_mut(2 * (u + 1));
        if u < WHOLE_FOR_HIGH {
            with_rows!(self.kernel(), |rows| schoolbook::multiply_high(
                rows,
                product,
                top,
                nu,
                u.saturating_sub(1)
            ));
        } else {
            self.kernel().multiply(product, top, nu, scratch);
        }
        quotient.copy_from_slice(&product[u + 1..]);
    }

    /// Barrett's partial reduction: subtracts that `Q·M` from `value`, which has `n + u` limbs with
    /// `1 <= u <= n`. Its low `n + 1` limbs are then below `4M`, and the rest are not to be read.
    pub(crate) fn reduce_high(&self, value: &mut [u64], scratch: &mut [u64]) {
        let n = self.limbs().len();
        let (quotient, scratch) = scratch.split_at_mut(value.len() - n + 1);
        self.high_quotient(quotient, value, scratch);
        let (multiple, scratch) = scratch.split_at_mut(n + 1);
        self.kernel().multiply_low(multiple, self.limbs(), quotient, scratch);
        limbs::sub(&mut value[..=n], multiple);
    }

    /// Replaces `value`, as for [`reduce_high`](Self::reduce_high), with its remainder.
    pub(crate) fn reduce_fully(&self, value: &mut [u64], scratch: &mut [u64]) {
        let n = self.limbs().len();
        self.reduce_high(value, scratch);
        limbs::ladder(&mut value[..=n], self.limbs(), 4, scratch);
        debug_assert!(limbs::is_below_vartime(&value[..=n], self.limbs()), "it was not below 4M");
        value[n..].fill(0);
    }

    /// Calls `work` with `2n` zero limbs, and work space for a product or a reduction.
    pub(crate) fn with_double_width<R>(&self, work: impl FnOnce(&mut [u64], &mut [u64]) -> R) -> R {
        let n = self.limbs().len();
        with_scratch(2 * n + self.reduction_scratch_len(), |scratch| {
            let (wide, scratch) = scratch.split_at_mut(2 * n);
            work(wide, scratch)
        })
    }
}
