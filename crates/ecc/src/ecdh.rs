//! Diffie-Hellman key agreement, in the cofactor form of SP 800-56A.
//!
//! ```
//! use getrandom::SysRng;
//! use tatu_ecc::{P256, ecdh};
//!
//! let server = ecdh::SecretKey::<P256>::generate(&mut SysRng)?;
//! let client = ecdh::EphemeralKey::<P256>::generate(&mut SysRng)?;
//! let sent = client.public_key().to_uncompressed_bytes();
//!
//! let at_client = client.agree(server.public_key());
//! let at_server = server.agree(&ecdh::PublicKey::from_sec1_bytes(&sent)?);
//! assert_eq!(at_client.as_bytes(), at_server.as_bytes());
//! # Ok::<(), tatu_ecc::Error>(())
//! ```

use crate::keys::protocol;
use crate::{Curve, SharedSecret};

protocol!(Ecdh, "ECDH");

/// A secret key that serves many agreements.
pub type SecretKey<C> = crate::SecretKey<C, Ecdh>;

/// A secret key that serves one.
pub type EphemeralKey<C> = crate::EphemeralKey<C, Ecdh>;

/// The public key of either.
pub type PublicKey<C> = crate::PublicKey<C, Ecdh>;

impl<C: Curve> SecretKey<C> {
    /// The secret that this key shares with `peer`.
    pub fn agree(&self, peer: &PublicKey<C>) -> SharedSecret<C> {
        C::guarded(|| self.secret_shared_with(peer))
    }

    /// [`agree`](Self::agree), within an operation that has its guard.
    pub(crate) fn secret_shared_with(&self, peer: &PublicKey<C>) -> SharedSecret<C> {
        SharedSecret::new(&self.scalar, |scalar| peer.mul(scalar, self.public_key().backend()))
            .expect("neither factor is 0, and the order is prime")
    }
}

impl<C: Curve> EphemeralKey<C> {
    /// The secret that this key shares with `peer`.
    pub fn agree(self, peer: &PublicKey<C>) -> SharedSecret<C> {
        self.0.agree(peer)
    }
}
