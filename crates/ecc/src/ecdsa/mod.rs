//! ECDSA (FIPS 186-5).
//!
//! If you sign without a random generator, the nonce is the deterministic one of RFC 6979. With a
//! generator, the nonce is *hedged*: it is SHAKE256 of the key, the message's hash and fresh
//! randomness. The hedged nonce is also faster to compute.
//!
//! By default, messages are hashed with the curve's own hash function. The `Digest` traits stream a
//! message through any SHA-2 function, and the `_hash` methods take a hash that you have already
//! computed.
//!
//! ```
//! use tatu_ecc::sha2::{Digest, Sha512};
//! use tatu_ecc::signature::{DigestVerifier, RandomizedSigner};
//! use tatu_ecc::{P256, ecdsa};
//!
//! let key = ecdsa::SigningKey::<P256>::generate(&mut getrandom::SysRng)?;
//! let signature = key.try_sign_with_rng(&mut getrandom::SysRng, b"firmware")?;
//! key.public_key().verify(b"firmware", &signature)?;
//!
//! let signature = key.sign_hash::<Sha512>(&Sha512::digest(b"firmware"));
//! let stream = |hash: &mut Sha512| Ok([b"firm", b"ware"].iter().for_each(|part| hash.update(part)));
//! key.public_key().clone().prepared().verify_digest(stream, &signature)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! As in the standard, `(r, -s)` is valid whenever `(r, s)` is. So do not use a signature as a unique
//! identifier.

mod der;
mod der_signature;
pub(crate) mod rfc6979;
mod traits;

use rand_core::TryCryptoRng;
use sha2::digest::Output;
use tatu_simd_util::valgrind::declassify;

pub use der_signature::DerSignature;

use crate::keys::protocol;
use crate::{Curve, Encoded, Error, Point, Scalar, Sha2, nonce, sec1};

protocol!(Ecdsa, "ECDSA");

/// A secret key.
pub type SigningKey<C> = crate::SecretKey<C, Ecdsa>;

/// A public key.
pub type VerifyingKey<C> = crate::PublicKey<C, Ecdsa>;

/// Two scalars `r` and `s`, neither of them 0. Its bytes are the two at their full width, and
/// [`DerSignature`] is the same signature with DER as its bytes. The [module](self) has an example.
#[derive(Clone)]
pub struct Signature<C: Curve> {
    pub(crate) r: Scalar<C>,
    pub(crate) s: Scalar<C>,
}

impl<C: Curve> Signature<C> {
    /// Takes big-endian numbers, which may be short or have leading zeros.
    pub fn from_integers(r: &[u8], s: &[u8]) -> Result<Self, Error> {
        let read = |bytes| {
            Scalar::from_be_bytes(bytes)
                .and_then(Scalar::nonzero)
                .map_err(|_| Error::SignatureEncoding)
        };
        Ok(Self { r: read(r)?, s: read(s)? })
    }

    /// Reads `r` and then `s`, each at its full width (IEEE 1363).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        match bytes.split_at_checked(size_of::<C::ScalarBytes>()) {
            Some((r, s)) if r.len() == s.len() => Self::from_integers(r, s),
            _ => Err(Error::SignatureEncoding),
        }
    }

    /// `r` and `s`, big-endian.
    pub fn integers(&self) -> [C::ScalarBytes; 2] {
        [self.r.to_be_bytes(), self.s.to_be_bytes()]
    }

    /// `r` and then `s`, each at its full width (IEEE 1363).
    pub fn to_bytes(&self) -> Encoded {
        let [r, s] = self.integers();
        Encoded::concat(&[r.as_ref(), s.as_ref()])
    }
}

/// The scalar that is signed: the hash's leftmost bits, reduced.
pub(crate) fn scalar_of_hash<C: Curve>(hash: &[u8]) -> Result<Scalar<C>, Error> {
    // A hash that is too short is most likely a message, or a hash of 0, which anyone can sign.
    if hash.len() < 16 {
        return Err(Error::HashTooShort);
    }
    Ok(Scalar::reduce((*Scalar::<C>::leftmost_bits(hash)).as_ref()))
}

impl<C: Curve> SigningKey<C> {
    /// Signs a message's hash, with the nonce that RFC 6979 derives by HMAC with `H`.
    pub fn sign_hash<H: Sha2>(&self, hash: &Output<H>) -> Signature<C> {
        self.sign_deterministic::<H>(&scalar_of_hash(hash).expect("SHA-2 is long enough"))
    }

    /// Signs a message's hash, of 16 bytes or more, with a hedged nonce.
    pub fn sign_hash_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        hash: &[u8],
    ) -> Result<Signature<C>, Error> {
        C::guarded(|| {
            let (e, randomness) = (scalar_of_hash::<C>(hash)?, nonce::randomness(rng)?);
            Ok(self.hedged_nonces(&e, &randomness, |nonce| self.sign_with(nonce, &e)))
        })
    }

    /// Calls `attempt` with one hedged nonce for `e` after another, until it gives a result.
    pub(crate) fn hedged_nonces<T>(
        &self,
        e: &Scalar<C>,
        randomness: &[u8; 32],
        attempt: impl FnMut(&Scalar<C>) -> Option<T>,
    ) -> T {
        let secret = self.scalar_bytes();
        let fields = [(*secret).as_ref(), randomness];
        nonce::hedged::<C, Ecdsa, _>(&fields, &[e.to_be_bytes().as_ref()], attempt)
    }

    pub(crate) fn sign_deterministic<H: Sha2>(&self, e: &Scalar<C>) -> Signature<C> {
        C::guarded(|| rfc6979::nonces::<C, H, _>(&self.scalar, e, |nonce| self.sign_with(nonce, e)))
    }

    /// `None` if the nonce is no good.
    pub(crate) fn sign_with(&self, nonce: &Scalar<C>, e: &Scalar<C>) -> Option<Signature<C>> {
        let point = self.public_key().mul_generator(nonce).to_affine().ok()?;
        self.finish_signature(&point, &nonce.inverse()?, e)
    }

    /// From the nonce's multiple of the generator, and its inverse. `None` if the nonce is no good.
    pub(crate) fn finish_signature(
        &self,
        point: &C::Affine,
        inverse: &Scalar<C>,
        e: &Scalar<C>,
    ) -> Option<Signature<C>> {
        // These reveal `r` and `s`, which are the signature. The nonce and its inverse stay secret.
        let r = declassify(x_as_scalar::<C>(point));
        let s = declassify((&r * &self.scalar + e) * inverse);
        Some(Signature { r: r.nonzero().ok()?, s: s.nonzero().ok()? })
    }
}

impl<C: Curve> VerifyingKey<C> {
    /// Verifies a signature on `message`, with the curve's own hash. It takes a [`DerSignature`] too.
    ///
    /// [`signature::Verifier`] does the same. This method also tells the compiler which of the two
    /// types a signature has, so that you need not name the type when you sign.
    pub fn verify(&self, message: &[u8], signature: &Signature<C>) -> signature::Result<()> {
        signature::Verifier::verify(self, message, signature)
    }

    /// Verifies a signature on a message's hash, of 16 bytes or more. Compute that yourself: for a
    /// "hash" of their choice, anyone can make a signature.
    pub fn verify_hash(&self, hash: &[u8], signature: &Signature<C>) -> Result<(), Error> {
        let [u1, u2] = &multipliers(hash, signature)?;
        let point = self.combine_vartime(u1, u2);
        has_x_vartime(&point, &signature.r).then_some(()).ok_or(Error::InvalidSignature)
    }
}

/// The standard's `u1` and `u2`. Each step of verifying has a frame of its own, so that none lies on
/// a microcontroller's stack under the multiplication.
#[inline(never)]
fn multipliers<C: Curve>(
    hash: &[u8],
    Signature { r, s }: &Signature<C>,
) -> Result<[Scalar<C>; 2], Error> {
    let (e, inverse) = (scalar_of_hash::<C>(hash)?, C::invert_scalar_vartime(&s.0));
    Ok([Scalar(e.0 * inverse), Scalar(r.0 * inverse)])
}

fn x_as_scalar<C: Curve>(point: &C::Affine) -> Scalar<C> {
    Scalar::reduce(sec1::x::<C>(point).as_ref())
}

/// Whether the point's `x` is `r` modulo the order. The identity has none.
#[inline(never)]
pub(crate) fn has_x_vartime<C: Curve>(point: &Point<C>, r: &Scalar<C>) -> bool {
    // On the NIST prime curves `x` is below `n` but for one point in 2^128 or more. So comparing it
    // with `r` itself, which takes no inversion, settles every real valid signature. The identity is
    // normalised to an `x` of 0, which `r` never is.
    C::plainly_has_x_vartime(&point.projective, r.to_be_bytes().as_ref())
        || x_as_scalar::<C>(&C::normalize_vartime(point.backend, &point.projective)) == *r
}
