//! ElGamal encryption of points: `(k·G, M + k·Q)`.
//!
//! **The ciphertexts are malleable**, and the scheme is not suitable for encrypting data: see "The
//! schemes" in the repository's `docs/security.md`.
//!
//! ```
//! use getrandom::SysRng;
//! use tatu_ecc::{P256, Point, Scalar, elgamal};
//!
//! let key = elgamal::DecryptionKey::<P256>::generate(&mut SysRng)?;
//! let votes = |count: u64| Point::mul_generator(&Scalar::from(count));
//! let first = key.public_key().encrypt(&mut SysRng, &votes(2))?;
//! let second = key.public_key().encrypt(&mut SysRng, &votes(3))?;
//! assert_eq!(key.decrypt(&(first + second)), votes(5));
//! # Ok::<(), tatu_ecc::Error>(())
//! ```

use rand_core::TryCryptoRng;
use tatu_simd_util::valgrind::mark_public;
use zeroize::Zeroizing;

use crate::keys::protocol;
use crate::operators::operator;
use crate::{Curve, Error, Point, Scalar, nonce, sec1};

protocol!(ElGamal, "EC-ElGamal");

/// A secret key.
pub type DecryptionKey<C> = crate::SecretKey<C, ElGamal>;

/// A public key.
pub type EncryptionKey<C> = crate::PublicKey<C, ElGamal>;

/// An encrypted point. Send its two points in their SEC1 form. The [module](self) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ciphertext<C: Curve> {
    /// `k·G`.
    pub ephemeral: Point<C>,
    /// `M + k·Q`.
    pub masked: Point<C>,
}

impl<C: Curve> EncryptionKey<C> {
    /// Encrypts any point. The nonce is hedged with the key and the message, so a generator that
    /// repeats shows which messages are equal, but not the differences of the others. One that can
    /// be predicted lets anyone confirm a guess of the message.
    pub fn encrypt<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &Point<C>,
    ) -> Result<Ciphertext<C>, Error> {
        C::guarded(|| {
            let (randomness, key) = (nonce::randomness(rng)?, self.to_compressed_bytes());
            // The identity comes out as `(0, 0)`, which is no other point of the subgroup.
            let affine = C::normalize(self.backend(), &message.projective);
            let [x, y] = sec1::coordinates::<C>(&affine).map(Zeroizing::new);
            let fields = [&randomness[..], &key, (*x).as_ref(), (*y).as_ref()];
            Ok(nonce::hedged::<C, ElGamal, _>(&fields, &[], |nonce| {
                Some(self.encrypt_with(nonce, message))
            }))
        })
    }

    pub(crate) fn encrypt_with(&self, nonce: &Scalar<C>, message: &Point<C>) -> Ciphertext<C> {
        let (ephemeral, masked) =
            (self.mul_generator(nonce), self.mul(nonce, self.backend()) + message);
        Ciphertext { ephemeral: published(&ephemeral), masked: published(&masked) }
    }
}

/// The point with `Z = 1`, since the `Z` that a multiplication leaves tells of its scalar.
fn published<C: Curve>(point: &Point<C>) -> Point<C> {
    let mut point = point
        .to_affine()
        .map_or_else(|_| Point::identity(), Point::from_affine)
        .with_backend(point.backend);
    // This reveals a point of the ciphertext, which is sent in the open.
    mark_public(&mut point.projective);
    point
}

impl<C: Curve> DecryptionKey<C> {
    /// Every ciphertext decrypts to some point.
    pub fn decrypt(&self, ciphertext: &Ciphertext<C>) -> Point<C> {
        let ephemeral = ciphertext.ephemeral.clone().with_backend(self.public_key().backend());
        C::guarded(|| -ephemeral.product(&self.scalar) + &ciphertext.masked)
    }
}

operator!([C: Curve] Add, |a: Ciphertext<C>, b: Ciphertext<C>| Ciphertext {
    ephemeral: &a.ephemeral + &b.ephemeral,
    masked: &a.masked + &b.masked,
});
