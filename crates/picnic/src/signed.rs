//! The bytes of a signature, with its set in the type.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Deref;

use crate::proof::check_encoding;
use crate::{Error, ParameterSet, Parameters};

/// A detached signature. It dereferences to its bytes, which are all that
/// [`VerifyingKey::verify_message`](crate::VerifyingKey::verify_message) needs.
///
/// ```
/// use tatu_picnic::signature::Signer;
/// use tatu_picnic::{L1Fs, L1Ur, Signature, SigningKey};
///
/// let bytes = SigningKey::generate(L1Fs, &mut getrandom::SysRng)?.sign(b"hello").to_vec();
/// assert!(Signature::<L1Fs>::try_from(&bytes[..]).is_ok());
/// assert!(Signature::<L1Ur>::try_from(&bytes[..]).is_err());
/// # Ok::<(), tatu_picnic::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature<P: Parameters = ParameterSet>(pub(crate) Vec<u8>, pub(crate) PhantomData<P>);

impl<P: Parameters> Signature<P> {
    /// The signature's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl<P: Parameters> AsRef<[u8]> for Signature<P> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<P: Parameters> Deref for Signature<P> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<P: Parameters> From<Signature<P>> for Vec<u8> {
    fn from(Signature(bytes, _): Signature<P>) -> Self {
        bytes
    }
}

/// Checks the length and the padding: for the type's set, or for any set with [`ParameterSet`].
impl<P: Parameters> TryFrom<&[u8]> for Signature<P> {
    type Error = signature::Error;

    fn try_from(bytes: &[u8]) -> signature::Result<Self> {
        let check = |set: ParameterSet| check_encoding(set.shape(), bytes);
        match P::FIXED {
            Some(set) => check(set)?,
            None => ParameterSet::all()
                .find_map(|set| check(set).ok())
                .ok_or(Error::SignatureEncoding)?,
        }
        Ok(Self(bytes.to_vec(), PhantomData))
    }
}

impl<P: Parameters> signature::SignatureEncoding for Signature<P> {
    type Repr = Vec<u8>;
}
