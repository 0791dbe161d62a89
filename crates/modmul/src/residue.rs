//! Powers, inverses, comparisons and conversions of residues.

use core::fmt;

use subtle::{Choice, ConstantTimeEq};
use tatu_simd_util::ct::Mask;
use tatu_simd_util::wiped::{wipe, with_scratch};

use crate::power::Exponent;
use crate::{Error, Multiplier, Residue, inverse, limbs};

impl<'a, M: Multiplier> Residue<'a, M> {
    /// The multiplier that made this residue.
    pub fn multiplier(&self) -> &'a M {
        self.multiplier
    }

    /// `self * self`, faster.
    #[must_use]
    #[inline]
    pub fn square(&self) -> Self {
        let mut square = self.clone();
        square.square_in_place();
        square
    }

    /// Replaces `self` with its square.
    #[inline]
    pub fn square_in_place(&mut self) {
        self.multiplier.square(self.limbs_mut());
    }

    /// `self` to the power of a big-endian number. The time depends on its length, not its value.
    #[must_use]
    pub fn pow(&self, exponent: &[u8]) -> Self {
        self.raised(Exponent::Secret(exponent))
    }

    /// [`pow`](Self::pow) for a public exponent, such as RSA's 65,537. The time shows the exponent's
    /// value, and nothing of `self` or the modulus.
    ///
    /// ```
    /// use tatu_modmul::{Fixed, Modulus, Montgomery, Multiplier};
    ///
    /// let ring = Montgomery::new(Modulus::<Fixed<4>>::from_be_bytes(&[0xfd; 32])?)?;
    /// let x = ring.reduce(b"any number");
    /// assert_eq!(x.pow_vartime(&65_537u32.to_be_bytes()), x.pow(&[1, 0, 1]));
    /// # Ok::<(), tatu_modmul::Error>(())
    /// ```
    #[must_use]
    pub fn pow_vartime(&self, exponent: &[u8]) -> Self {
        self.raised(Exponent::Public(exponent))
    }

    fn raised(&self, exponent: Exponent<'_>) -> Self {
        let mut power = self.clone();
        self.multiplier.raise(self.multiplier.modulus().backend, power.limbs_mut(), exponent);
        power
    }

    /// The inverse, if `self` has no factor in common with the modulus. Whether it has is not hidden.
    pub fn invert(&self) -> Option<Self> {
        let mut exists = false;
        let inverse = self.with_plain(|plain| {
            Self::from_plain(self.multiplier, |inverse| {
                // This reveals whether it shares a factor with the modulus, as the `Option` must. Modulo
                // a prime, that is only whether it is 0.
                exists = inverse::invert(inverse, plain, self.multiplier.modulus()).declassify();
                if !exists {
                    inverse.fill(0);
                }
            })
        });
        exists.then_some(inverse)
    }

    /// Whether this is 0.
    pub fn is_zero(&self) -> Choice {
        choice(limbs::equals_word(self.limbs(), 0))
    }

    /// Replaces `self` with `other` if `choice` is true.
    pub fn conditional_assign(&mut self, other: &Self, choice: Choice) {
        let other = self.operand(other);
        limbs::assign_if(Mask::from_low_bit(choice.unwrap_u8().into()), self.limbs_mut(), other);
    }

    /// Writes the number, big-endian, with leading zeros to fill `bytes`.
    pub fn write_be_bytes(&self, bytes: &mut [u8]) -> Result<(), Error> {
        let needed = self.multiplier.modulus().byte_len();
        if bytes.len() < needed {
            return Err(Error::OutputLength { needed });
        }
        self.with_plain(|plain| limbs::write_be_bytes(plain, bytes));
        Ok(())
    }

    /// The number, big-endian, in as many bytes as the modulus has.
    #[cfg(feature = "alloc")]
    pub fn to_be_bytes(&self) -> alloc::vec::Vec<u8> {
        let mut bytes = alloc::vec![0; self.multiplier.modulus().byte_len()];
        self.with_plain(|plain| limbs::write_be_bytes(plain, &mut bytes));
        bytes
    }

    /// The number as a `BigUint`, which is not constant-time.
    #[cfg(feature = "num-bigint")]
    pub fn to_biguint(&self) -> num_bigint::BigUint {
        num_bigint::BigUint::from_bytes_be(&self.to_be_bytes())
    }

    /// The limbs of `other`, which must be of the same modulus and form.
    #[inline]
    #[track_caller]
    pub(crate) fn operand<'b>(&self, other: &'b Residue<'_, M>) -> &'b [u64] {
        #[cold]
        #[track_caller]
        fn check<M: Multiplier>(a: &M, b: &M) {
            assert!(a.modulus() == b.modulus(), "residues of different moduli were combined");
            assert!(a.scale() == b.scale(), "residues of different forms were combined");
        }
        if !core::ptr::eq(self.multiplier, other.multiplier) {
            check(self.multiplier, other.multiplier);
        }
        other.limbs()
    }

    fn with_plain<R>(&self, read: impl FnOnce(&[u64]) -> R) -> R {
        if self.multiplier.scale() == 0 {
            return read(self.limbs());
        }
        with_scratch(self.limbs().len(), |plain| {
            self.multiplier.leave(plain, self.limbs());
            read(plain)
        })
    }
}

fn choice(condition: Mask) -> Choice {
    (condition.select(1, 0) as u8).into()
}

impl<M: Multiplier> Clone for Residue<'_, M> {
    #[inline]
    fn clone(&self) -> Self {
        Self { multiplier: self.multiplier, limbs: self.limbs.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if self.limbs.as_ref().len() == source.limbs.as_ref().len() {
            self.multiplier = source.multiplier;
            self.limbs.as_mut().copy_from_slice(source.limbs.as_ref());
        } else {
            *self = source.clone();
        }
    }
}

impl<M: Multiplier> ConstantTimeEq for Residue<'_, M> {
    #[track_caller]
    fn ct_eq(&self, other: &Self) -> Choice {
        choice(limbs::equal(self.limbs(), self.operand(other)))
    }
}

/// Only the answer shows, not where they differ.
impl<M: Multiplier> PartialEq for Residue<'_, M> {
    #[track_caller]
    fn eq(&self, other: &Self) -> bool {
        // This reveals whether they are equal, which the caller asked; where they differ stays hidden.
        Mask::from_low_bit(self.ct_eq(other).unwrap_u8().into()).declassify()
    }
}

impl<M: Multiplier> Eq for Residue<'_, M> {}

impl<M: Multiplier> zeroize::ZeroizeOnDrop for Residue<'_, M> {}

impl<M: Multiplier> fmt::Debug for Residue<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Residue")
            .field("modulus", self.multiplier.modulus())
            .finish_non_exhaustive()
    }
}

impl<M: Multiplier> Drop for Residue<'_, M> {
    #[inline]
    fn drop(&mut self) {
        wipe(self.limbs.as_mut());
    }
}
