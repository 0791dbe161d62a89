//! The signature type whose bytes are DER.

use core::fmt;
use core::ops::Deref;

use rand_core::TryCryptoRng;
use signature::{RandomizedSigner, SignatureEncoding, Signer, Verifier};

use super::{Signature, SigningKey, VerifyingKey};
use crate::{Curve, Encoded, Error};

/// A signature whose bytes are DER, as X.509, TLS and OpenSSL have them. It dereferences to its
/// [`Signature`], so every method that verifies takes it.
///
/// ```
/// use tatu_ecc::P256;
/// use tatu_ecc::ecdsa::{DerSignature, SigningKey};
/// use tatu_ecc::signature::{SignatureEncoding, Signer};
///
/// let key = SigningKey::<P256>::generate(&mut getrandom::SysRng)?;
/// let signature: DerSignature<P256> = key.sign(b"firmware");
/// let der = signature.to_vec();
/// assert_eq!(der[0], 0x30);
/// let received = DerSignature::from_der(&der)?;
/// key.public_key().verify(b"firmware", &received)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct DerSignature<C: Curve> {
    signature: Signature<C>,
    der: Encoded,
}

impl<C: Curve> DerSignature<C> {
    /// Reads DER as strictly as [`Signature::from_der`] does.
    pub fn from_der(bytes: &[u8]) -> Result<Self, Error> {
        Signature::from_der(bytes).map(Self::from)
    }

    /// The DER bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.der
    }

    /// A copy of the DER bytes.
    pub fn to_bytes(&self) -> Encoded {
        self.der.clone()
    }
}

impl<C: Curve> Deref for DerSignature<C> {
    type Target = Signature<C>;

    fn deref(&self) -> &Signature<C> {
        &self.signature
    }
}

impl<C: Curve> AsRef<[u8]> for DerSignature<C> {
    fn as_ref(&self) -> &[u8] {
        &self.der
    }
}

impl<C: Curve> From<Signature<C>> for DerSignature<C> {
    fn from(signature: Signature<C>) -> Self {
        Self { der: signature.to_der(), signature }
    }
}

impl<C: Curve> From<DerSignature<C>> for Signature<C> {
    fn from(der: DerSignature<C>) -> Self {
        der.signature
    }
}

impl<C: Curve> From<DerSignature<C>> for Encoded {
    fn from(signature: DerSignature<C>) -> Self {
        signature.der
    }
}

impl<C: Curve> TryFrom<&[u8]> for DerSignature<C> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_der(bytes)
    }
}

impl<C: Curve> SignatureEncoding for DerSignature<C> {
    type Repr = Encoded;
}

impl<C: Curve> fmt::Debug for DerSignature<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DerSignature<{}>({:?})", C::NAME, self.der)
    }
}

impl<C: Curve> Signer<DerSignature<C>> for SigningKey<C> {
    fn try_sign(&self, message: &[u8]) -> signature::Result<DerSignature<C>> {
        Signer::<Signature<C>>::try_sign(self, message).map(DerSignature::from)
    }
}

impl<C: Curve> RandomizedSigner<DerSignature<C>> for SigningKey<C> {
    fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> signature::Result<DerSignature<C>> {
        RandomizedSigner::<Signature<C>>::try_sign_with_rng(self, rng, message)
            .map(DerSignature::from)
    }
}

impl<C: Curve> Verifier<DerSignature<C>> for VerifyingKey<C> {
    fn verify(&self, message: &[u8], der: &DerSignature<C>) -> signature::Result<()> {
        Verifier::verify(self, message, &der.signature)
    }
}
