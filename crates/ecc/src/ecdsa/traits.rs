//! ECDSA behind the `signature` traits.

use rand_core::TryCryptoRng;
use sha2::digest::{Digest, Output, Update};
use signature::hazmat::{PrehashSigner, PrehashVerifier, RandomizedPrehashSigner};
use signature::{
    DigestSigner, DigestVerifier, MultipartSigner, MultipartVerifier, RandomizedDigestSigner,
    RandomizedMultipartSigner,
};

use super::{Signature, SigningKey, VerifyingKey, scalar_of_hash};
use crate::signatures::signature_traits;
use crate::{Curve, Encoded, Error, Sha2};

/// Its own frame keeps the hash's state from lying on the stack under a multiplication.
#[inline(never)]
fn hash_parts<H: Sha2>(message: &[&[u8]]) -> Output<H> {
    message.iter().fold(<H as Digest>::new(), Digest::chain_update).finalize()
}

fn hash_stream<H: Sha2>(
    write: impl Fn(&mut H) -> signature::Result<()>,
) -> signature::Result<Output<H>> {
    let mut hash = <H as Digest>::new();
    write(&mut hash)?;
    Ok(hash.finalize())
}

impl<C: Curve> MultipartSigner<Signature<C>> for SigningKey<C> {
    fn try_multipart_sign(&self, message: &[&[u8]]) -> signature::Result<Signature<C>> {
        Ok(self.sign_hash::<C::Hash>(&hash_parts::<C::Hash>(message)))
    }
}

impl<C: Curve> RandomizedMultipartSigner<Signature<C>> for SigningKey<C> {
    fn try_multipart_sign_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[&[u8]],
    ) -> signature::Result<Signature<C>> {
        Ok(self.sign_hash_with_rng(rng, &hash_parts::<C::Hash>(message))?)
    }
}

impl<C: Curve> MultipartVerifier<Signature<C>> for VerifyingKey<C> {
    fn multipart_verify(
        &self,
        message: &[&[u8]],
        signature: &Signature<C>,
    ) -> signature::Result<()> {
        Ok(self.verify_hash(&hash_parts::<C::Hash>(message), signature)?)
    }
}

impl<C: Curve, H: Sha2 + Update> DigestSigner<H, Signature<C>> for SigningKey<C> {
    fn try_sign_digest<F: Fn(&mut H) -> signature::Result<()>>(
        &self,
        write: F,
    ) -> signature::Result<Signature<C>> {
        Ok(self.sign_hash::<H>(&hash_stream(write)?))
    }
}

impl<C: Curve, H: Sha2 + Update> RandomizedDigestSigner<H, Signature<C>> for SigningKey<C> {
    fn try_sign_digest_with_rng<
        R: TryCryptoRng + ?Sized,
        F: Fn(&mut H) -> signature::Result<()>,
    >(
        &self,
        rng: &mut R,
        write: F,
    ) -> signature::Result<Signature<C>> {
        Ok(self.sign_hash_with_rng(rng, &hash_stream(write)?)?)
    }
}

impl<C: Curve, H: Sha2 + Update> DigestVerifier<H, Signature<C>> for VerifyingKey<C> {
    fn verify_digest<F: Fn(&mut H) -> signature::Result<()>>(
        &self,
        write: F,
        signature: &Signature<C>,
    ) -> signature::Result<()> {
        Ok(self.verify_hash(&hash_stream(write)?, signature)?)
    }
}

/// RFC 6979 runs on the curve's own hash, whichever made `hash`.
impl<C: Curve> PrehashSigner<Signature<C>> for SigningKey<C> {
    fn sign_prehash(&self, hash: &[u8]) -> signature::Result<Signature<C>> {
        Ok(self.sign_deterministic::<C::Hash>(&scalar_of_hash(hash)?))
    }
}

impl<C: Curve> RandomizedPrehashSigner<Signature<C>> for SigningKey<C> {
    fn sign_prehash_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        hash: &[u8],
    ) -> signature::Result<Signature<C>> {
        Ok(self.sign_hash_with_rng(rng, hash)?)
    }
}

impl<C: Curve> PrehashVerifier<Signature<C>> for VerifyingKey<C> {
    fn verify_prehash(&self, hash: &[u8], signature: &Signature<C>) -> signature::Result<()> {
        Ok(self.verify_hash(hash, signature)?)
    }
}

signature_traits!();
