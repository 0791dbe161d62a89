//! The three schemes behind one interface, with their errors as codes.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tatu_ecc::sha2::{Digest, Sha384};
use tatu_ecc::{Curve, P256, P384, P521, ecdsa};
use tatu_simd_util::hash::stream::{Function, Sha256, Sha512, Update};
use tatu_xmss::fixed;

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

    fn start(
        storage: &'static mut MaybeUninit<Self::Key>,
        inputs: &Inputs,
    ) -> Result<Self::State, u32>;
    fn update(state: &mut Self::State, piece: &[u8]);
    fn finish(state: Self::State) -> u32;
}

fn verdict<E>(result: Result<(), E>) -> u32 {
    if result.is_ok() { TATU_VALID } else { TATU_INVALID }
}

pub(crate) struct Xmss<P>(PhantomData<P>);

impl<P: fixed::Parameters + Default> Scheme for Xmss<P> {
    type Key = ();
    type State = fixed::Verification<'static, P>;

    #[inline(always)]
    fn start(_: &mut MaybeUninit<()>, inputs: &Inputs) -> Result<Self::State, u32> {
        if !inputs.context.is_empty() {
            return Err(TATU_BAD_CONTEXT);
        }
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

pub(crate) struct SlhDsa<P>(PhantomData<P>);

impl<P: tatu_slh_dsa::Parameters + Default> Scheme for SlhDsa<P> {
    type Key = tatu_slh_dsa::VerifyingKey<P>;
    type State = tatu_slh_dsa::Verification<'static, P>;

    #[inline(always)]
    fn start(
        storage: &'static mut MaybeUninit<Self::Key>,
        inputs: &Inputs,
    ) -> Result<Self::State, u32> {
        let key =
            storage.write(Self::Key::from_bytes(P::default(), inputs.key).or(Err(TATU_BAD_KEY))?);
        key.verify_stream(inputs.context, inputs.signature).map_err(|error| match error {
            tatu_slh_dsa::Error::ContextLength { .. } => TATU_BAD_CONTEXT,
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

/// A curve, with the hash that the command and OpenSSL's users pair it with.
pub(crate) trait CurveWithHash: Curve {
    type Stream: Update + Default;

    /// The digest, in some first bytes of `storage`.
    fn digest(stream: Self::Stream, storage: &mut [u8; 64]) -> &[u8];
}

impl CurveWithHash for P256 {
    type Stream = Sha256;

    fn digest(stream: Sha256, storage: &mut [u8; 64]) -> &[u8] {
        *storage = stream.finish();
        &storage[..32]
    }
}

impl CurveWithHash for P384 {
    type Stream = Sha384;

    fn digest(stream: Sha384, storage: &mut [u8; 64]) -> &[u8] {
        storage[..48].copy_from_slice(&stream.finalize());
        &storage[..48]
    }
}

impl CurveWithHash for P521 {
    type Stream = Sha512;

    fn digest(stream: Sha512, storage: &mut [u8; 64]) -> &[u8] {
        *storage = stream.finish();
        storage
    }
}

/// The key and the signature are read only at the end, which keeps the verifier small.
pub(crate) struct Ecdsa<C>(PhantomData<C>);

impl<C: CurveWithHash> Scheme for Ecdsa<C> {
    type Key = ();
    type State = (Inputs, C::Stream);

    fn start(_: &mut MaybeUninit<()>, inputs: &Inputs) -> Result<Self::State, u32> {
        inputs.context.is_empty().then(|| (*inputs, C::Stream::default())).ok_or(TATU_BAD_CONTEXT)
    }

    fn update((_, stream): &mut Self::State, piece: &[u8]) {
        Update::update(stream, piece);
    }

    #[inline(always)]
    fn finish((inputs, stream): Self::State) -> u32 {
        let Ok(key) = &ecdsa::VerifyingKey::<C>::from_sec1_bytes(inputs.key) else {
            return TATU_BAD_KEY;
        };
        let Ok(signature) = &ecdsa::Signature::from_der(inputs.signature) else {
            return TATU_BAD_SIGNATURE;
        };
        verdict(key.verify_hash(C::digest(stream, &mut [0; 64]), signature))
    }
}
