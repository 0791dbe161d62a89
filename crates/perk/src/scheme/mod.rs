//! The signature scheme: an MPC-in-the-head proof of knowing a permutation π with
//! `H · π[x_j] = y_j`.
//!
//! Applying a permutation scatters the entries: `p[v]` has `v[i]` at position `p[i]`. The composition
//! `a ∘ b` applies `b` first. Rounds, parties and entries are numbered from 0.
//!
//! Comments cite version 2.0 of the PERK specification (2025-02-05), which produces the same bytes as
//! v1.1. "KeyGen 2" means line 2 of its figure 3. "Sign" refers to its figure 4, and "Verify" to its
//! figure 5. The specification numbers from 1, so its `π_1` is our `p_0`.
//!
//! | specification | file |
//! |---|---|
//! | KeyGen; Sign 1 to 3 | `signing_key.rs`, `statement.rs` |
//! | Sign 4 to 12 | `prover.rs`, over `round.rs`, `parties.rs` and `chain.rs` |
//! | Verify | `verifier.rs` |
//! | section 5.1.2, sampling | `field.rs`, `permutation.rs` |
//! | sections 5.1.3 and 5.1.5, bytes | `encoding.rs`, `bits.rs`, `rank.rs` |
//! | section 5.1.4, PRG, hashes and TreePRG | `sponge.rs`, `parties.rs` |

mod aliases;
mod bits;
mod chain;
mod challenge;
mod encoding;
mod error;
mod field;
pub mod hazmat;
mod params;
mod parties;
mod permutation;
mod pipeline;
mod prover;
mod rank;
mod round;
mod signing;
mod signing_key;
mod sponge;
mod statement;
mod verifier;
mod verifying_key;

pub use aliases::{Options, Signature};
pub use error::Error;
pub use params::{ParameterSet, Parameters, Version, v1_0, v1_1::*};
pub use signing::Signing;
pub use signing_key::SigningKey;
pub use verifying_key::{Verification, VerifyingKey};
