//! A multiplier and the two kinds of residue that it makes. Their definitions refer to each other,
//! so they share this file. The operations on residues have files of their own.

use core::marker::PhantomData;

use rand_core::TryCryptoRng;
use tatu_simd_util::wiped::with_scratch;

use crate::method::Products;
use crate::size::Storage;
use crate::{Error, Modulus, Size, limbs};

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
        let modulus = self.modulus();
        let is_alike = (detached.bits, detached.scale) == (modulus.bits(), self.scale());
        // This reveals whether the moduli are equal, as the result must; where they differ stays hidden.
        if !(is_alike && limbs::equal(detached.modulus.as_ref(), modulus.limbs()).declassify()) {
            return Err(Error::DifferentModuli);
        }
        let mut residue = self.zero();
        residue.limbs_mut().copy_from_slice(&detached.limbs.as_ref()[..modulus.limbs().len()]);
        Ok(residue)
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

/// A number modulo the modulus of the [`Multiplier`] that made it.
///
/// `+`, `-` and `*` take residues or references to them, and reuse the memory of an operand that
/// they are given to keep. The [crate's front page](crate) has an example.
///
/// # Panics
///
/// Combining or comparing residues of different moduli, or of different forms, panics.
pub struct Residue<'a, M: Multiplier> {
    pub(crate) multiplier: &'a M,
    pub(crate) limbs: <M::Size as Storage>::Limbs,
}

impl<'a, M: Multiplier> Residue<'a, M> {
    pub(crate) fn zero(multiplier: &'a M) -> Self {
        Self { multiplier, limbs: M::Size::zeroed(multiplier.modulus().limbs().len()) }
    }

    /// The residue of the reduced number that `write` puts into `n` zero limbs.
    pub(crate) fn from_plain(multiplier: &'a M, write: impl FnOnce(&mut [u64])) -> Self {
        let mut residue = Self::zero(multiplier);
        write(residue.limbs_mut());
        if multiplier.scale() > 0 {
            multiplier.multiply(residue.limbs_mut(), multiplier.entry_factor());
        }
        residue
    }

    #[inline]
    pub(crate) fn limbs(&self) -> &[u64] {
        &self.limbs.as_ref()[..self.multiplier.modulus().limbs().len()]
    }

    #[inline]
    pub(crate) fn limbs_mut(&mut self) -> &mut [u64] {
        &mut self.limbs.as_mut()[..self.multiplier.modulus().limbs().len()]
    }
}

/// A [`Residue`] that does not borrow its multiplier, so that one struct can hold both.
///
/// [`Residue::detach`] makes one and [`Multiplier::attach`] turns it back, each by a copy and with no
/// product. It is wiped on drop, and hidden from `Debug`.
///
/// ```
/// use tatu_modmul::{Detached, Modulus, Montgomery, Multiplier};
///
/// struct Group {
///     ring: Montgomery,
///     generator: Detached<Montgomery>,
/// }
///
/// let ring = Montgomery::new(Modulus::from_be_bytes(&[101])?)?;
/// let generator = ring.residue(&[2])?.detach();
/// let group = Group { ring, generator };
/// assert_eq!(group.ring.attach(&group.generator)?.pow(&[7]).to_be_bytes(), [27]);
/// # Ok::<(), tatu_modmul::Error>(())
/// ```
pub struct Detached<M: Multiplier> {
    pub(crate) limbs: <M::Size as Storage>::Limbs,
    /// These three tell which multipliers may have it back.
    pub(crate) modulus: <M::Size as Storage>::Limbs,
    pub(crate) bits: usize,
    pub(crate) scale: usize,
    pub(crate) method: PhantomData<fn() -> M>,
}
