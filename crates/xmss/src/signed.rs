//! The bytes of a signature.

use alloc::vec::Vec;
use core::ops::Deref;

use crate::ParameterSet;

/// A detached signature in the format of RFC 8391. It dereferences to its bytes, which are all
/// that [`VerifyingKey::verify`](crate::VerifyingKey::verify) needs.
///
/// ```
/// use tatu_xmss::Signature;
///
/// assert_eq!(Signature::try_from(&[0; 2500][..]).unwrap().len(), 2500);
/// assert!(Signature::try_from(&[0; 2499][..]).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature(pub(crate) Vec<u8>);

impl Signature {
    /// The signature's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Deref for Signature {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Signature> for Vec<u8> {
    fn from(signature: Signature) -> Self {
        signature.0
    }
}

/// Accepts any bytes that have the length of some parameter set's signatures.
impl TryFrom<&[u8]> for Signature {
    type Error = signature::Error;

    fn try_from(bytes: &[u8]) -> signature::Result<Self> {
        let is_possible = ParameterSet::all().any(|set| set.signature_len() == bytes.len());
        is_possible.then(|| Self(bytes.to_vec())).ok_or_else(signature::Error::new)
    }
}

impl signature::SignatureEncoding for Signature {
    type Repr = Vec<u8>;
}
