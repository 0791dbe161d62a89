//! The bytes of a signature, with its set in the type.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Deref;

use super::{ParameterSet, Parameters};

/// A detached signature. It dereferences to its bytes, which are all that
/// [`VerifyingKey::verify`](crate::VerifyingKey::verify) needs.
///
/// ```
/// use tatu_perk::{IFast3, IShort3, Signature};
///
/// assert!(Signature::<IFast3>::try_from(&[0; 8345][..]).is_ok());
/// assert!(Signature::<IShort3>::try_from(&[0; 8345][..]).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<P: Parameters = ParameterSet>(pub(super) Vec<u8>, pub(super) PhantomData<P>);

impl<P: Parameters> Signature<P> {
    /// The signature's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl<P: Parameters> AsRef<[u8]> for Signature<P> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<P: Parameters> Deref for Signature<P> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<P: Parameters> From<Signature<P>> for Vec<u8> {
    fn from(signature: Signature<P>) -> Self {
        signature.0
    }
}

/// Checks the length only: that of the type's set, or of any set for [`ParameterSet`].
impl<P: Parameters> TryFrom<&[u8]> for Signature<P> {
    type Error = signature::Error;

    fn try_from(bytes: &[u8]) -> signature::Result<Self> {
        let mut sets = ParameterSet::all().filter(|&set| P::FIXED.is_none_or(|fixed| fixed == set));
        let is_possible = sets.any(|set| set.signature_len() == bytes.len());
        is_possible.then(|| Self(bytes.to_vec(), PhantomData)).ok_or_else(signature::Error::new)
    }
}

impl<P: Parameters> signature::SignatureEncoding for Signature<P> {
    type Repr = Vec<u8>;
}
