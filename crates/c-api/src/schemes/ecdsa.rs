//! ECDSA, of a message or of a digest.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use tatu_ecc::ecdsa::{Signature, VerifyingKey};
use tatu_ecc::sha2::{Digest, Sha384};
use tatu_ecc::{Curve, Error, P256, P384, P521};
use tatu_simd_util::hash::stream::{Function, Sha256, Sha512, Update};
use tatu_slh_dsa::PreHash;

use super::{DigestScheme, Inputs, Scheme, verdict};
use crate::status::*;

/// A curve, with the hash that the command and OpenSSL's users pair it with.
pub(crate) trait CurveWithHash: Curve {
    type Stream: Update + Default;

    /// The digest, in some first bytes of `storage`.
    fn digest(stream: Self::Stream, storage: &mut [u8; 64]) -> &[u8];
}

impl CurveWithHash for P256 {
    type Stream = Sha256;

    #[inline(always)]
    fn digest(stream: Sha256, storage: &mut [u8; 64]) -> &[u8] {
        *storage = stream.finish();
        &storage[..32]
    }
}

impl CurveWithHash for P384 {
    type Stream = Sha384;

    #[inline(always)]
    fn digest(stream: Sha384, storage: &mut [u8; 64]) -> &[u8] {
        storage[..48].copy_from_slice(&stream.finalize());
        &storage[..48]
    }
}

impl CurveWithHash for P521 {
    type Stream = Sha512;

    #[inline(always)]
    fn digest(stream: Sha512, storage: &mut [u8; 64]) -> &[u8] {
        *storage = stream.finish();
        storage
    }
}

/// The algorithm says whether a signature is DER or `r` and `s` at fixed width. The length cannot say
/// it, since DER with short integers may be as long as the other form.
///
/// The key and the signature are read only at the end, which keeps the verifier small.
pub(crate) struct Ecdsa<C, const IS_DER: bool = true>(PhantomData<C>);

pub(crate) type FixedWidthEcdsa<C> = Ecdsa<C, false>;

impl<C: CurveWithHash, const IS_DER: bool> Scheme for Ecdsa<C, IS_DER> {
    type Key = ();
    type State = (Inputs, C::Stream);

    fn start(_: &mut MaybeUninit<()>, inputs: &Inputs) -> Result<Self::State, u32> {
        Ok((*inputs, C::Stream::default()))
    }

    fn update((_, stream): &mut Self::State, piece: &[u8]) {
        Update::update(stream, piece);
    }

    #[inline(always)]
    fn finish((inputs, stream): Self::State) -> u32 {
        Self::verify(&inputs, C::digest(stream, &mut [0; 64]))
    }
}

impl<C: Curve, const IS_DER: bool> DigestScheme for Ecdsa<C, IS_DER> {
    fn verify_digest(inputs: &Inputs, _: PreHash, digest: &[u8]) -> u32 {
        if inputs.context.is_empty() { Self::verify(inputs, digest) } else { TATU_BAD_CONTEXT }
    }
}

impl<C: Curve, const IS_DER: bool> Ecdsa<C, IS_DER> {
    #[inline(always)]
    fn verify(inputs: &Inputs, digest: &[u8]) -> u32 {
        let read = if IS_DER { Signature::from_der } else { Signature::from_bytes };
        verify_read::<C>(inputs.key, digest, &read(inputs.signature))
    }
}

/// All four algorithms of a curve share this function.
#[inline(never)]
fn verify_read<C: Curve>(
    key: &[u8],
    digest: &[u8],
    signature: &Result<Signature<C>, Error>,
) -> u32 {
    let Ok(key) = &read_key::<C>(key) else { return TATU_BAD_KEY };
    let Ok(signature) = signature else { return TATU_BAD_SIGNATURE };
    verdict(key.verify_hash(digest, signature))
}

/// Reads a SEC1 point, or bare `x` and `y`. The bare form has a length that no SEC1 point has.
#[inline(never)]
fn read_key<C: Curve>(bytes: &[u8]) -> Result<VerifyingKey<C>, Error> {
    const UNCOMPRESSED: u8 = 4;
    let mut tagged = [UNCOMPRESSED; 1 + 2 * size_of::<<P521 as Curve>::FieldBytes>()];
    let bare_len = 2 * size_of::<C::FieldBytes>();
    VerifyingKey::from_sec1_bytes(if bytes.len() == bare_len {
        #[allow(clippy::manual_memcpy, reason = "slicing would link more code into a bootloader")]
        for i in 0..bare_len {
            tagged[1 + i] = bytes[i];
        }
        &tagged[..bare_len + 1]
    } else {
        bytes
    })
}
