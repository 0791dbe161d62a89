//! The hash functions of FIPS 205, sections 4.1 and 11.
//!
//! `PRF`, `F`, `H` and `T_l` all hash `PK.seed ‖ address ‖ input`, and keep `n` bytes of the result.
//! They differ in their input. Also, in the SHA2 sets above 128 bits, `H` and `T_l` use SHA-512.
//!
//! A [`Suite`] computes these functions in batches. Only the suite's kernels are compiled once for
//! each backend. A microcontroller verifies with [`Serial`] instead.

#[cfg(feature = "alloc")]
mod derivation;
mod function;
mod hashes;
mod lanes;
mod message;
mod serial;
mod suite;

#[cfg(feature = "alloc")]
pub(crate) use derivation::{Derivation, SigningHashes, Trace};
pub(crate) use function::Function;
pub(crate) use hashes::{Hashes, Walk};
#[cfg(feature = "alloc")]
pub(crate) use message::MessagePrf;
pub(crate) use message::{AnyHash, MessageHash, Output};
pub(crate) use serial::Serial;
pub(crate) use suite::Suite;
