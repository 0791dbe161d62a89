//! Schnorr signatures, as ISO/IEC 14888-3 defines them (ECSDSA). This is not BIP 340.
//!
//! The signature's type names the hash function, which is the curve's own unless you give another.
//! The nonce is derived from the key, the hash function's name and the message, and also from fresh
//! randomness if you pass a generator. The message is therefore hashed twice, so it cannot be
//! streamed: pass it whole, or as a list of parts.
//!
//! ```
//! use tatu_ecc::signature::{Signer, Verifier};
//! use tatu_ecc::{P256, ecsdsa};
//!
//! let key = ecsdsa::SigningKey::<P256>::generate(&mut getrandom::SysRng)?;
//! let signature: ecsdsa::Signature<P256> = key.sign(b"firmware");
//! assert!(key.public_key().verify(b"firmware", &signature).is_ok());
//! assert!(key.public_key().verify(b"malware", &signature).is_err());
//! # Ok::<(), tatu_ecc::Error>(())
//! ```

use rand_core::TryCryptoRng;
use sha2::digest::{Digest, Output};
use signature::{MultipartSigner, MultipartVerifier, RandomizedMultipartSigner};
use tatu_simd_util::valgrind::declassify;

use crate::keys::protocol;
use crate::signatures::signature_traits;
use crate::{Curve, Encoded, Error, Point, Scalar, Sha2, nonce, sec1};

protocol!(Ecsdsa, "ECSDSA");

/// A secret key.
pub type SigningKey<C> = crate::SecretKey<C, Ecsdsa>;

/// A public key.
pub type VerifyingKey<C> = crate::PublicKey<C, Ecsdsa>;

/// A hash `R` and a scalar `S`. The [module](self) has an example.
#[derive(Clone)]
pub struct Signature<C: Curve, H: Sha2 = <C as Curve>::Hash> {
    challenge: Output<H>,
    response: Scalar<C>,
}

impl<C: Curve, H: Sha2> Signature<C, H> {
    /// Reads `R`, and then `S` at its full width.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let split =
            bytes.len().checked_sub(size_of::<C::ScalarBytes>()).ok_or(Error::SignatureEncoding)?;
        let challenge = bytes[..split].try_into().map_err(|_| Error::SignatureEncoding)?;
        let response = Scalar::from_be_bytes(&bytes[split..]).and_then(Scalar::nonzero);
        Ok(Self { challenge, response: response.map_err(|_| Error::SignatureEncoding)? })
    }

    /// `R`, and then `S` at its full width.
    pub fn to_bytes(&self) -> Encoded {
        Encoded::concat(&[&self.challenge, self.response.to_be_bytes().as_ref()])
    }
}

/// `None` for the identity.
fn challenge<C: Curve, H: Sha2>(commitment: &Point<C>, message: &[&[u8]]) -> Option<Output<H>> {
    let [x, y] = sec1::coordinates::<C>(&commitment.to_affine().ok()?);
    let mut hash = <H as Digest>::new().chain_update(x).chain_update(y);
    message.iter().for_each(|part| Digest::update(&mut hash, part));
    Some(hash.finalize())
}

impl<C: Curve> SigningKey<C> {
    fn sign_hedged<H: Sha2>(&self, randomness: &[u8], message: &[&[u8]]) -> Signature<C, H> {
        let secret = self.scalar_bytes();
        let fields = [H::NAME.as_bytes(), (*secret).as_ref(), randomness];
        nonce::hedged::<C, Ecsdsa, _>(&fields, message, |nonce| self.sign_with(nonce, message))
    }

    /// `None` if the nonce is no good.
    pub(crate) fn sign_with<H: Sha2>(
        &self,
        nonce: &Scalar<C>,
        message: &[&[u8]],
    ) -> Option<Signature<C, H>> {
        // These reveal `R` and `S`, which are the signature. The nonce hides the key in `S`.
        let challenge =
            declassify(challenge::<C, H>(&self.public_key().mul_generator(nonce), message)?);
        let response =
            declassify(Scalar::reduce(&challenge).nonzero().ok()? * &self.scalar + nonce);
        Some(Signature { challenge, response: response.nonzero().ok()? })
    }
}

impl<C: Curve, H: Sha2> MultipartSigner<Signature<C, H>> for SigningKey<C> {
    fn try_multipart_sign(&self, message: &[&[u8]]) -> signature::Result<Signature<C, H>> {
        C::guarded(|| Ok(self.sign_hedged(&[], message)))
    }
}

impl<C: Curve, H: Sha2> RandomizedMultipartSigner<Signature<C, H>> for SigningKey<C> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[&[u8]],
    ) -> signature::Result<Signature<C, H>> {
        C::guarded(|| Ok(self.sign_hedged(&*nonce::randomness(rng)?, message)))
    }
}

impl<C: Curve, H: Sha2> MultipartVerifier<Signature<C, H>> for VerifyingKey<C> {
    fn multipart_verify(
        &self,
        message: &[&[u8]],
        signature: &Signature<C, H>,
    ) -> signature::Result<()> {
        let e =
            Scalar::reduce(&signature.challenge).nonzero().map_err(|_| Error::InvalidSignature)?;
        let commitment = self.combine_vartime(&signature.response, &-e);
        let is_valid =
            challenge::<C, H>(&commitment, message).as_ref() == Some(&signature.challenge);
        Ok(is_valid.then_some(()).ok_or(Error::InvalidSignature)?)
    }
}

signature_traits!(H: Sha2);
