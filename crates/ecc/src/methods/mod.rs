//! The textbook methods of scalar multiplication, for study and comparison. The protocols use none
//! of them. They run on [`custom`](crate::custom) curves, and so on any multiplier. With the
//! feature `binary-curves`, the module `binary` has those for binary curves.
//!
//! | call | method |
//! |---|---|
//! | [`multiply_vartime`] | double-and-add from either end, NAF, wNAF and wMOF; chains in the bases 2, 3 and 5 |
//! | [`joint_multiply_vartime`] | `aP + bQ` by the joint sparse form |
//! | [`Doublings`] | right to left from stored doublings, on one thread or several |
//! | [`ladder`] | Montgomery's ladder, the only one that is constant-time |
//!
//! Each method works with any [`Coordinates`], and is correct for every point and scalar. **Every
//! function with `vartime` in its name leaks its scalar and its point** through its timing and its
//! use of memory.
//!
//! ```
//! use tatu_ecc::P256;
//! use tatu_ecc::custom::{Curve, prime_of};
//! use tatu_ecc::methods::{self, Coordinates, Doublings, Method, Width};
//! use tatu_ecc::tatu_modmul::{Fixed, Montgomery};
//!
//! let field = Montgomery::new(prime_of::<P256, Fixed<4>>()?)?;
//! let curve = Curve::named::<P256>(&field)?;
//! let (point, k) = (curve.generator(), curve.reduce_scalar(b"a public number"));
//! let (product, coordinates) = (&point * &k, Coordinates::Chudnovsky);
//!
//! let method = Method::WindowNaf(Width::new(4).unwrap());
//! assert_eq!(methods::multiply_vartime(&point, &k, method, coordinates), product);
//! assert_eq!(methods::ladder(&point, &k, coordinates), product);
//! assert_eq!(Doublings::new(&point).multiply_vartime(&k, coordinates), product);
//!
//! let sum = methods::joint_multiply_vartime([(&point, &k), (&product, &k)], coordinates);
//! assert_eq!(sum, (point + product) * k);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every call panics if it is given values of different curves.

mod accumulator;
#[cfg(feature = "binary-curves")]
pub mod binary;
mod chains;
mod coordinates;
mod doublings;
mod integer;
mod multi_base;
pub mod recoding;
mod variable_base;

pub use chains::Method;
pub use coordinates::Coordinates;
pub use doublings::Doublings;
pub use recoding::Width;
pub use variable_base::{joint_multiply_vartime, ladder, multiply_vartime};
