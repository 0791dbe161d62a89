//! Short Weierstrass curves `y^2 = x^3 + ax + b` that the caller defines, over any prime above 3.
//!
//! A [`Curve`] borrows its field, which can be any [`Multiplier`](tatu_modmul::Multiplier), and makes
//! [`Point`]s and [`Scalar`]s. If the field has a `Fixed` size, only a `Table` and the `to_…_bytes`
//! methods need a heap. The curve's parameters are treated as public. The time that arithmetic takes
//! does not depend on the points or scalars.
//!
//! ```
//! use tatu_ecc::custom::{Curve, Parameters};
//! use tatu_ecc::tatu_modmul::{Fixed, Modulus, Montgomery};
//!
//! // y^2 = x^3 + x + 1 has 28 points modulo 23.
//! let field = Montgomery::new(Modulus::<Fixed<1>>::from_be_bytes(&[23])?)?;
//! let parameters =
//!     Parameters { a: &[1], b: &[1], generator: [&[17], &[3]], order: &[7], cofactor: &[4] };
//! let curve = Curve::new(&field, &parameters)?;
//!
//! let (alice, bob) = (curve.scalar(&[2])?, curve.scalar(&[5])?);
//! let sent = (curve.generator() * &alice).to_compressed_bytes();
//! let shared = curve.point_from_sec1_bytes(&sent)? * &bob;
//! assert_eq!(shared, curve.generator() * (alice * bob));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The parameters are checked to define a group, but nothing checks that discrete logarithms in that
//! group are hard. For a named curve, [`crate::Point`] is faster, because it has code for each prime.

// The layers, from the bottom: equation, coordinates, system, jacobian and windows, which know no
// order or generator; then curve, scalar and point; then checks, named, sec1 and table.
pub(crate) mod bytes;
mod checks;
pub(crate) mod coordinates;
mod curve;
pub(crate) mod equation;
pub(crate) mod jacobian;
mod named;
mod operators;
mod parameters;
mod point;
mod primes;
mod scalar;
mod sec1;
pub(crate) mod system;
#[cfg(feature = "alloc")]
mod table;
mod windows;

pub use curve::Curve;
pub use named::prime_of;
pub use parameters::{ParameterError, Parameters};
pub use point::Point;
pub use scalar::Scalar;
#[cfg(feature = "alloc")]
pub use table::Table;
