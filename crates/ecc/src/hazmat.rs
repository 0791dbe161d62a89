//! Operations with a chosen nonce or ephemeral key, for test vectors and for study.
//!
//! **If a signature's nonce repeats, or if a few of its bits can be guessed, the signing key is
//! revealed.**
//!
//! ```
//! use tatu_ecc::{P256, Scalar, ecdsa, hazmat};
//!
//! let key = ecdsa::SigningKey::<P256>::from_scalar(Scalar::from(1))?;
//! let signature = hazmat::ecdsa_sign(&key, &Scalar::from(2), &[3; 32])?;
//! key.public_key().verify_hash(&[3; 32], &signature)?;
//! # Ok::<(), tatu_ecc::Error>(())
//! ```

use crate::{
    Curve, EphemeralKey, Error, Point, Protocol, Scalar, SecretKey, Sha2, ecdsa, ecsdsa, elgamal,
};

/// Signs a message's hash. It fails if the nonce is 0, or makes `r` or `s` 0.
pub fn ecdsa_sign<C: Curve>(
    key: &ecdsa::SigningKey<C>,
    nonce: &Scalar<C>,
    hash: &[u8],
) -> Result<ecdsa::Signature<C>, Error> {
    C::guarded(|| {
        key.sign_with(nonce, &ecdsa::scalar_of_hash(hash)?).ok_or(Error::ScalarOutOfRange)
    })
}

/// Signs a message. It fails if the nonce is 0, or makes either part 0.
pub fn ecsdsa_sign<C: Curve, H: Sha2>(
    key: &ecsdsa::SigningKey<C>,
    nonce: &Scalar<C>,
    message: &[u8],
) -> Result<ecsdsa::Signature<C, H>, Error> {
    C::guarded(|| key.sign_with(nonce, &[message]).ok_or(Error::ScalarOutOfRange))
}

/// Encrypts a point. It fails if the nonce is 0.
pub fn elgamal_encrypt<C: Curve>(
    key: &elgamal::EncryptionKey<C>,
    nonce: &Scalar<C>,
    message: &Point<C>,
) -> Result<elgamal::Ciphertext<C>, Error> {
    C::guarded(|| Ok(key.encrypt_with(&nonce.clone().nonzero()?, message)))
}

/// Lets a known key stand in for an ephemeral one.
pub fn ephemeral<C: Curve, P: Protocol>(key: SecretKey<C, P>) -> EphemeralKey<C, P> {
    EphemeralKey(key)
}
