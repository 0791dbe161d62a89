//! What all methods of multiplying have in common.

use rand_core::TryCryptoRng;
use tatu_simd_util::wiped::with_scratch;

use crate::{Detached, Error, Modulus, Residue, Size, limbs};

pub(crate) use sealed::Products;

mod sealed {
    use crate::Backend;
    use crate::power::{self, Exponent};

    /// All that a method implements. Values have `n` limbs and are below the modulus.
    #[doc(hidden)]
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
            power::raise_by_products(self, backend, a, exponent);
        }
    }
}

/// A modulus and a method of multiplying by it, which makes [`Residue`]s. Each method keeps them
/// in a form of its own, so those of different methods are different types.
///
/// It is sealed. The items of `Products` are internal, and may change.
///
/// ```
/// use tatu_modmul::{Multiplier, Residue};
///
/// fn cube<'a, M: Multiplier>(x: &Residue<'a, M>) -> Residue<'a, M> {
///     x.square() * x
/// }
/// ```
pub trait Multiplier: Products + Sized {
    /// How its residues are stored.
    type Size: Size;

    /// The modulus.
    fn modulus(&self) -> &Modulus<Self::Size>;

    /// The residue 0.
    fn zero(&self) -> Residue<'_, Self> {
        Residue::zero(self)
    }

    /// The residue 1.
    fn one(&self) -> Residue<'_, Self> {
        Residue::from_plain(self, |limbs| limbs[0] = 1)
    }

    /// Reads a big-endian number that is below the modulus. It may have leading zeros.
    fn residue(&self, bytes: &[u8]) -> Result<Residue<'_, Self>, Error> {
        let mut is_reduced = false;
        let residue = Residue::from_plain(self, |value| {
            let fits = limbs::read_be_bytes(value, bytes);
            let is_below = limbs::mask(limbs::sub(value, self.modulus().limbs()));
            limbs::add(value, self.modulus().limbs());
            // This reveals whether the number is below the modulus. The result says so anyway, and it
            // is true of every number that is kept.
            is_reduced = (fits & is_below).declassify();
            if !is_reduced {
                value.fill(0);
            }
        });
        is_reduced.then_some(residue).ok_or(Error::Unreduced)
    }

    /// Reads and reduces a big-endian number of any length.
    fn reduce(&self, bytes: &[u8]) -> Residue<'_, Self> {
        Residue::from_plain(self, |value| {
            let n = value.len();
            self.modulus().with_double_width(|wide, scratch| {
                for digit in bytes.rchunks(8 * n).rev() {
                    wide.copy_within(..n, n);
                    limbs::read_be_bytes(&mut wide[..n], digit);
                    self.modulus().reduce_fully(wide, scratch);
                }
                value.copy_from_slice(&wide[..n]);
            });
        })
    }

    /// A residue drawn uniformly, zero included. It reduces 128 bits more than the modulus has, so the
    /// bias is below 2^-128 and nothing is drawn again. Fails only if `rng` does.
    ///
    /// ```
    /// use tatu_modmul::{Fixed, Modulus, Montgomery, Multiplier};
    ///
    /// let field = Montgomery::new(Modulus::<Fixed<4>>::from_be_bytes(&[0xfd; 32])?)?;
    /// assert_ne!(field.random(&mut getrandom::SysRng)?, field.random(&mut getrandom::SysRng)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn random<R: TryCryptoRng + ?Sized>(&self, rng: &mut R) -> Result<Residue<'_, Self>, R::Error> {
        with_scratch(self.modulus().byte_len() + 16, |bytes| {
            rng.try_fill_bytes(bytes)?;
            Ok(self.reduce(bytes))
        })
    }

    /// The residue that `detached` was made from. Fails unless that had this modulus, and this form.
    fn attach(&self, detached: &Detached<Self>) -> Result<Residue<'_, Self>, Error> {
        detached.attach_to(self)
    }

    /// Takes a `BigUint` that is below the modulus. That type is not constant-time.
    #[cfg(feature = "num-bigint")]
    fn residue_from_biguint(
        &self,
        value: &num_bigint::BigUint,
    ) -> Result<Residue<'_, Self>, Error> {
        self.residue(&value.to_bytes_be())
    }
}
