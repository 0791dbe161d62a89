//! XMSS and XMSS^MT.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tatu_xmss::fixed;

use super::{Inputs, Scheme, verdict};
use crate::status::*;

pub(crate) struct Xmss<P>(PhantomData<P>);

impl<P: fixed::Parameters + Default> Scheme for Xmss<P> {
    type Key = ();
    type State = fixed::Verification<'static, P>;

    #[inline(always)]
    fn start(_: &mut MaybeUninit<()>, inputs: &Inputs) -> Result<Self::State, u32> {
        let key =
            fixed::VerifyingKey::from_bytes(P::default(), inputs.key).or(Err(TATU_BAD_KEY))?;
        key.verify_stream(inputs.signature).or(Err(TATU_BAD_SIGNATURE))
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
