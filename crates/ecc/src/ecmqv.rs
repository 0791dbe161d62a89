//! Full MQV key agreement (SP 800-56A): each side has a static key and an ephemeral one.
//!
//! ```
//! use getrandom::SysRng;
//! use tatu_ecc::P384;
//! use tatu_ecc::ecmqv::{EphemeralKey, SecretKey};
//!
//! let (a, b) = (SecretKey::<P384>::generate(&mut SysRng)?, SecretKey::generate(&mut SysRng)?);
//! let (a_once, b_once) = (EphemeralKey::generate(&mut SysRng)?, EphemeralKey::generate(&mut SysRng)?);
//! let (from_a, from_b) = (a_once.public_key().clone(), b_once.public_key().clone());
//!
//! let at_a = a.agree(a_once, b.public_key(), &from_b)?;
//! let at_b = b.agree(b_once, a.public_key(), &from_a)?;
//! assert_eq!(at_a.as_bytes(), at_b.as_bytes());
//! # Ok::<(), tatu_ecc::Error>(())
//! ```

use tatu_modmul::fields::Field;

use crate::keys::protocol;
use crate::{Curve, Error, Scalar, SharedSecret};

protocol!(Ecmqv, "ECMQV");

/// A static secret key.
pub type SecretKey<C> = crate::SecretKey<C, Ecmqv>;

/// A secret key for one agreement.
pub type EphemeralKey<C> = crate::EphemeralKey<C, Ecmqv>;

/// The public key of either.
pub type PublicKey<C> = crate::PublicKey<C, Ecmqv>;

impl<C: Curve> SecretKey<C> {
    /// The secret that this side shares with the peer. It fails if the agreed point is the identity,
    /// which a peer can bring about by choosing its keys so.
    pub fn agree(
        &self,
        ephemeral: EphemeralKey<C>,
        peer_static: &PublicKey<C>,
        peer_ephemeral: &PublicKey<C>,
    ) -> Result<SharedSecret<C>, Error> {
        C::guarded(|| {
            let implicit_signature =
                associate_value(ephemeral.public_key()) * &self.scalar + &ephemeral.0.scalar;
            let weighted =
                peer_static.mul(&associate_value(peer_ephemeral), self.public_key().backend());
            SharedSecret::new(&implicit_signature, |scalar| {
                (weighted + peer_ephemeral.to_point()).product(scalar)
            })
        })
    }
}

/// The low `f` bits of `x` with a 1 above them, where `f` is half the order's bits, rounded up.
fn associate_value<C: Curve>(key: &PublicKey<C>) -> Scalar<C> {
    let (mut x, half) = (key.x(), C::Order::BITS.div_ceil(2));
    let low = &mut x.as_mut()[size_of::<C::FieldBytes>() - 1 - half / 8..];
    let top_bit = 1 << (half % 8);
    low[0] = low[0] & (top_bit - 1) | top_bit;
    Scalar::reduce(low)
}
