//! The schemes behind one interface, with their errors as codes.

mod ecdsa;
mod lms;
mod slh_dsa;
mod xmss;

use core::mem::MaybeUninit;

pub(crate) use ecdsa::{Ecdsa, FixedWidthEcdsa};
pub(crate) use lms::{AnyCodes, Lms};
pub(crate) use slh_dsa::SlhDsa;
use tatu_slh_dsa::PreHash;
pub(crate) use xmss::Xmss;

use crate::status::*;

/// The caller's bytes, which outlive the verification.
#[derive(Clone, Copy)]
pub(crate) struct Inputs {
    pub(crate) key: &'static [u8],
    pub(crate) signature: &'static [u8],
    pub(crate) context: &'static [u8],
}

pub(crate) trait Scheme {
    /// What the state borrows. It is never dropped.
    type Key: 'static;
    type State;
    /// A scheme that has no context is started only with an empty one.
    const HAS_CONTEXT: bool = false;

    fn start(
        storage: &'static mut MaybeUninit<Self::Key>,
        inputs: &Inputs,
    ) -> Result<Self::State, u32>;
    fn update(state: &mut Self::State, piece: &[u8]);
    fn finish(state: Self::State) -> u32;
}

pub(crate) trait DigestScheme {
    /// The `digest` has the length that `function` gives.
    fn verify_digest(inputs: &Inputs, function: PreHash, digest: &[u8]) -> u32;
}

fn verdict<E>(result: Result<(), E>) -> u32 {
    if result.is_ok() { TATU_VALID } else { TATU_INVALID }
}
