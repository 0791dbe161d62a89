//! Residues that borrow nothing.

use core::fmt;
use core::marker::PhantomData;

use tatu_simd_util::wiped::wipe;

use crate::size::Storage;
use crate::{Error, Multiplier, Residue, limbs};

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
    limbs: <M::Size as Storage>::Limbs,
    /// These three tell which multipliers may have it back.
    modulus: <M::Size as Storage>::Limbs,
    bits: usize,
    scale: usize,
    method: PhantomData<fn() -> M>,
}

impl<M: Multiplier> Detached<M> {
    pub(crate) fn new(residue: &Residue<'_, M>) -> Self {
        let copy = |limbs: &[u64]| {
            let mut copy = M::Size::zeroed(limbs.len());
            copy.as_mut()[..limbs.len()].copy_from_slice(limbs);
            copy
        };
        let (modulus, scale) = (residue.multiplier.modulus(), residue.multiplier.scale());
        let (limbs, bits) = (copy(residue.limbs()), modulus.bits());
        Self { limbs, modulus: copy(modulus.limbs()), bits, scale, method: PhantomData }
    }

    pub(crate) fn attach_to<'a>(&self, multiplier: &'a M) -> Result<Residue<'a, M>, Error> {
        let modulus = multiplier.modulus();
        let is_alike = (self.bits, self.scale) == (modulus.bits(), multiplier.scale());
        // This reveals whether the moduli are equal, as the result must; where they differ stays hidden.
        if !(is_alike && limbs::equal(self.modulus.as_ref(), modulus.limbs()).declassify()) {
            return Err(Error::DifferentModuli);
        }
        let mut residue = multiplier.zero();
        residue.limbs_mut().copy_from_slice(&self.limbs.as_ref()[..modulus.limbs().len()]);
        Ok(residue)
    }
}

impl<M: Multiplier> Clone for Detached<M> {
    fn clone(&self) -> Self {
        Self { limbs: self.limbs.clone(), modulus: self.modulus.clone(), ..*self }
    }
}

impl<M: Multiplier> Drop for Detached<M> {
    fn drop(&mut self) {
        wipe(self.limbs.as_mut());
        wipe(self.modulus.as_mut());
    }
}

impl<M: Multiplier> zeroize::ZeroizeOnDrop for Detached<M> {}

impl<M: Multiplier> fmt::Debug for Detached<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detached").field("bits", &self.bits).finish_non_exhaustive()
    }
}
