//! SLH-DSA, and HashSLH-DSA for a digest.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tatu_slh_dsa::{Error, Message, Parameters, PreHash, Verification, VerifyingKey};

use super::{DigestScheme, Inputs, Scheme, verdict};
use crate::status::*;

pub(crate) struct SlhDsa<P>(PhantomData<P>);

impl<P: Parameters + Default> Scheme for SlhDsa<P> {
    type Key = VerifyingKey<P>;
    type State = Verification<'static, P>;
    const HAS_CONTEXT: bool = true;

    #[inline(always)]
    fn start(
        storage: &'static mut MaybeUninit<Self::Key>,
        inputs: &Inputs,
    ) -> Result<Self::State, u32> {
        let key =
            storage.write(Self::Key::from_bytes(P::default(), inputs.key).or(Err(TATU_BAD_KEY))?);
        key.verify_stream(inputs.context, inputs.signature).map_err(|error| match error {
            Error::ContextLength { .. } => TATU_BAD_CONTEXT,
            _ => TATU_BAD_SIGNATURE,
        })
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

impl<P: Parameters + Default> DigestScheme for SlhDsa<P> {
    fn verify_digest(inputs: &Inputs, function: PreHash, digest: &[u8]) -> u32 {
        let Ok(key) = &VerifyingKey::from_bytes(P::default(), inputs.key) else {
            return TATU_BAD_KEY;
        };
        let Ok(message) = Message::pre_hashed(function, digest) else { return TATU_BAD_DIGEST };
        let Ok(message) = message.with_context(inputs.context) else { return TATU_BAD_CONTEXT };
        match key.verify_message(message, inputs.signature) {
            Err(Error::SignatureLength { .. }) => TATU_BAD_SIGNATURE,
            result => verdict(result),
        }
    }
}
