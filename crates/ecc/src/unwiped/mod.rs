//! `Copy` points and scalars of the NIST prime curves, for code that is generic over the traits of
//! [`group`] and [`ff`].
//!
//! They use the same constant-time arithmetic as [`crate::Point`] and [`crate::Scalar`], and are just
//! as fast. But a `Copy` type cannot be wiped on drop, so **these types leave copies of their values
//! in memory**. Keep long-lived secrets in the wiped types; `From` converts both ways.
//!
//! ```
//! use tatu_ecc::P256;
//! use tatu_ecc::unwiped::group::{Group, GroupEncoding};
//! use tatu_ecc::unwiped::{Point, Scalar};
//!
//! fn public_share<G: Group + GroupEncoding>(secret: G::Scalar) -> G::Repr {
//!     G::mul_by_generator(&secret).to_bytes()
//! }
//!
//! let secret = tatu_ecc::Scalar::<P256>::random(&mut getrandom::SysRng)?;
//! let bytes = public_share::<Point<P256>>(Scalar::from(&secret));
//! assert_eq!(tatu_ecc::Point::from_sec1_bytes(&bytes)?, tatu_ecc::Point::mul_generator(&secret));
//! # Ok::<(), tatu_ecc::Error>(())
//! ```
//!
//! # Do not use `group`'s wNAF types
//!
//! In `group` 0.14, `WnafScalar` and `Wnaf` read a scalar's bytes as little-endian, although `ff` leaves
//! the byte order to each field. These scalars are big-endian, as the NIST curves' standards have
//! them, so **those types give wrong points**. Multiply with `*` instead. Where the scalars are public
//! and speed matters, convert to the wiped types and call [`crate::Point::sum_of_products_vartime`],
//! or make a [`crate::Table`] for a point that you multiply often.

mod affine;
mod curves;
mod point;
mod scalar;

pub use affine::AffinePoint;
pub use curves::GroupCurve;
pub use group::{self, ff};
pub use point::Point;
pub use scalar::Scalar;
