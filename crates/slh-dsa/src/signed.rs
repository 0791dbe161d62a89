//! The bytes of a signature, with its set in the type.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Deref;

use spki::der::{self, asn1::BitString};

use crate::{ParameterSet, Parameters};

/// A detached signature. It dereferences to its bytes, which are all that verifying needs.
///
/// ```
/// use tatu_slh_dsa::{Sha2_128f, Sha2_128s, Signature};
///
/// assert!(Signature::<Sha2_128s>::try_from(&[0; 7856][..]).is_ok());
/// assert!(Signature::<Sha2_128f>::try_from(&[0; 7856][..]).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<P: Parameters = ParameterSet>(pub(crate) Vec<u8>, pub(crate) PhantomData<P>);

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
        ParameterSet::all()
            .filter(|set| set.signature_len() == bytes.len())
            .find_map(P::from_set)
            .map(|_| Self(bytes.to_vec(), PhantomData))
            .ok_or_else(signature::Error::new)
    }
}

impl<P: Parameters> signature::SignatureEncoding for Signature<P> {
    type Repr = Vec<u8>;
}

impl<P: Parameters> spki::SignatureBitStringEncoding for Signature<P> {
    fn to_bitstring(&self) -> der::Result<BitString> {
        BitString::from_bytes(self)
    }
}
