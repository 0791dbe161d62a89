//! Residues that borrow nothing.

use core::fmt;
use core::marker::PhantomData;

use tatu_simd_util::wiped::wipe;

use crate::size::Storage;
use crate::{Detached, Multiplier, Residue};

impl<M: Multiplier> Residue<'_, M> {
    /// A copy that does not borrow the multiplier. [`Detached`] has an example.
    pub fn detach(&self) -> Detached<M> {
        let copy = |limbs: &[u64]| {
            let mut copy = M::Size::zeroed(limbs.len());
            copy.as_mut()[..limbs.len()].copy_from_slice(limbs);
            copy
        };
        let (modulus, scale) = (self.multiplier.modulus(), self.multiplier.scale());
        let (limbs, bits) = (copy(self.limbs()), modulus.bits());
        Detached { limbs, modulus: copy(modulus.limbs()), bits, scale, method: PhantomData }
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
