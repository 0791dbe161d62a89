//! The signature scheme: an MPC-in-the-head proof of knowing a permutation π with
//! `H · π[x_j] = y_j`.
//!
//! Applying a permutation scatters, so `p[v]` has `v[i]` at position `p[i]`, and `a ∘ b` applies
//! `b` first. Rounds, parties and entries count from 0.

mod bits;
mod chain;
mod challenge;
mod encoding;
mod error;
mod field;
pub mod hazmat;
mod options;
mod params;
mod parties;
mod permutation;
mod pipeline;
mod prover;
mod rank;
mod round;
mod signed;
mod signing_key;
mod sponge;
mod statement;
mod verifier;
mod verifying_key;
mod wiping;

pub use error::Error;
pub use options::Options;
pub use params::{ParameterSet, Parameters, Version, v1_0, v1_1::*};
pub use signed::Signature;
pub use signing_key::{Signing, SigningKey};
pub use verifying_key::{Verification, VerifyingKey};
