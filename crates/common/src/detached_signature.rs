//! The type that holds the bytes of a signature.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::SignatureFormat;

/// A detached signature of the parameter set `P`. It dereferences to its bytes, which are all that
/// verifying needs.
///
/// Each scheme's crate exports this type under the same name, with an example. `try_from` checks
/// what can be checked without a key, such as the length.
#[derive(Clone, PartialEq, Eq)]
pub struct Signature<P>(Vec<u8>, PhantomData<P>);

impl<P> Signature<P> {
    /// Wraps the bytes that a signer has just made, without checking them.
    #[doc(hidden)]
    pub fn from_signer(bytes: Vec<u8>) -> Self {
        Self(bytes, PhantomData)
    }

    /// The signature's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl<P> AsRef<[u8]> for Signature<P> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<P> Deref for Signature<P> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<P> fmt::Debug for Signature<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Signature(")?;
        self.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        f.write_str(")")
    }
}

impl<P> From<Signature<P>> for Vec<u8> {
    fn from(signature: Signature<P>) -> Self {
        signature.0
    }
}

impl<P: SignatureFormat> TryFrom<&[u8]> for Signature<P> {
    type Error = signature::Error;

    fn try_from(bytes: &[u8]) -> signature::Result<Self> {
        P::check_signature(bytes)?;
        Ok(Self(bytes.to_vec(), PhantomData))
    }
}

impl<P: SignatureFormat + Clone> signature::SignatureEncoding for Signature<P> {
    type Repr = Vec<u8>;
}

#[cfg(feature = "spki")]
impl<P> spki::SignatureBitStringEncoding for Signature<P> {
    fn to_bitstring(&self) -> spki::der::Result<spki::der::asn1::BitString> {
        spki::der::asn1::BitString::from_bytes(self)
    }
}
