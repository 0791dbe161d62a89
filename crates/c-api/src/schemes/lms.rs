//! LMS and HSS. Keys and signatures may be in either framing.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tatu_lms::{Error, Verification, VerifyingKey, fixed};

use super::{Inputs, Scheme, verdict};
use crate::status::*;

/// Takes keys whose levels all have the type codes of `P`.
pub(crate) struct Lms<P>(PhantomData<P>);

impl<P: fixed::Parameters + Default> Scheme for Lms<P> {
    type Key = ();
    type State = fixed::Verification<'static, P>;

    #[inline(always)]
    fn start(_: &mut MaybeUninit<()>, inputs: &Inputs) -> Result<Self::State, u32> {
        let key =
            fixed::VerifyingKey::from_bytes(P::default(), inputs.key).or(Err(TATU_BAD_KEY))?;
        key.verify_stream(inputs.signature).map_err(code_of)
    }

    #[inline(always)]
    fn update(state: &mut Self::State, piece: &[u8]) {
        state.update(piece);
    }

    #[inline(always)]
    fn finish(state: Self::State) -> u32 {
        verdict(state.finish())
    }
}

/// With this in place of a pair of codes, [`Lms`] takes every key, and reads each level's codes at run time.
pub(crate) enum AnyCodes {}

impl Scheme for Lms<AnyCodes> {
    type Key = ();
    type State = Verification<'static>;

    fn start(_: &mut MaybeUninit<()>, inputs: &Inputs) -> Result<Self::State, u32> {
        // The verifier has no room for this copy of the key, so the state borrows the caller's bytes.
        VerifyingKey::from_bytes(inputs.key).or(Err(TATU_BAD_KEY))?;
        Verification::with_raw_key(inputs.key, inputs.signature).map_err(code_of)
    }

    fn update(state: &mut Self::State, piece: &[u8]) {
        state.update(piece);
    }

    fn finish(state: Self::State) -> u32 {
        verdict(state.finish())
    }
}

/// The upper levels of an HSS signature are verified at the start, so it can be invalid that early.
#[inline(always)]
fn code_of(error: Error) -> u32 {
    if matches!(error, Error::InvalidSignature) { TATU_INVALID } else { TATU_BAD_SIGNATURE }
}
