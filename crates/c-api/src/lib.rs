//! Verifies LMS, XMSS, SLH-DSA and ECDSA for C, whole or in pieces, with no heap. The code is unaudited.
//!
//! `include/tatu.h` is generated from this file's comments and declarations, by `generate-header`.
//! The repository's `docs/devices.md` says how to build and link, and `bootloader` is an example.

#![cfg_attr(target_os = "none", no_std)]
#![allow(unsafe_code, non_camel_case_types, reason = "this is the boundary with C")]

mod algorithms;
mod digest;
mod schemes;
mod status;
#[cfg(test)]
mod tests;
mod verifier;

use core::mem::MaybeUninit;

pub use digest::*;
use schemes::Inputs;
pub use status::*;
use verifier::Header;
pub use verifier::{tatu_algorithm, tatu_verifier};

/// Checks that `signature` is the signature of `message` under `key`, and if so gives `TATU_VALID`.
///
/// The key is what `tatu pubkey --format raw` writes, and the signature what `tatu sign` writes. For
/// ECDSA those are a SEC1 point and DER. An ECDSA key may also be bare x and y, and the algorithms that
/// end in `_FIXED` take r and s at fixed width in place of DER. An LMS key or signature of one level may
/// also be bare, without HSS's four bytes in front.
///
/// # Safety
///
/// A pointer that is not null must lead to as many bytes as its length says. Only an empty message
/// may be null.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn tatu_verify(
    algorithm: *const tatu_algorithm,
    key: *const u8,
    key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> tatu_status {
    let mut storage = MaybeUninit::uninit();
    let verifier = storage.as_mut_ptr();
    // SAFETY: the caller's promises are those of these calls, and the last reports any failure.
    unsafe {
        tatu_verify_start(verifier, algorithm, key, key_len, signature, signature_len);
        tatu_verify_update(verifier, message, message_len);
        tatu_verify_finish(verifier)
    }
}

/// Starts to check a message that arrives in pieces, and gives `TATU_PENDING` or an error.
///
/// The verifier keeps its first error for `tatu_verify_finish`, so only that call's status must be
/// looked at. It may be started anew at any time, and needs no freeing.
///
/// # Safety
///
/// As for `tatu_verify`. The key and the signature are not copied: they must stay where they are,
/// and unchanged, until the verification is finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tatu_verify_start(
    verifier: *mut tatu_verifier,
    algorithm: *const tatu_algorithm,
    key: *const u8,
    key_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> tatu_status {
    let context = core::ptr::null();
    // SAFETY: the caller's promises are the same.
    unsafe {
        tatu_verify_start_in_context(
            verifier,
            algorithm,
            key,
            key_len,
            signature,
            signature_len,
            context,
            0,
        )
    }
}

/// `tatu_verify_start` for an SLH-DSA signature that was made in a context, as by `--context`.
///
/// # Safety
///
/// As for `tatu_verify_start`. An empty context may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tatu_verify_start_in_context(
    verifier: *mut tatu_verifier,
    algorithm: *const tatu_algorithm,
    key: *const u8,
    key_len: usize,
    signature: *const u8,
    signature_len: usize,
    context: *const u8,
    context_len: usize,
) -> tatu_status {
    if verifier.is_null() {
        return status(TATU_BAD_ARGUMENT);
    }
    // SAFETY: the caller promises the bytes, for as long as the verifier uses them, and the verifier.
    unsafe {
        let parts =
            (bytes(key, key_len), bytes(signature, signature_len), bytes(context, context_len));
        let algorithm = match (algorithm.as_ref(), parts) {
            (Some(algorithm), (Some(key), Some(signature), Some(context))) => {
                (algorithm.start)(verifier, &Inputs { key, signature, context }).map(|()| algorithm)
            }
            _ => Err(TATU_BAD_ARGUMENT),
        };
        Header::write(verifier, algorithm)
    }
}

/// Takes the next piece of the message, and gives `TATU_PENDING` or an error.
///
/// # Safety
///
/// As for `tatu_verify`. The verifier must have been started, or be all zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tatu_verify_update(
    verifier: *mut tatu_verifier,
    piece: *const u8,
    piece_len: usize,
) -> tatu_status {
    // SAFETY: the caller promises the bytes and the verifier, whose header names its state's algorithm.
    unsafe {
        match (Header::read(verifier), bytes(piece, piece_len)) {
            (Err(code), _) => status(code),
            // The rest of the message must not pass for all of it.
            (Ok(_), None) => Header::write(verifier, Err(TATU_BAD_ARGUMENT)),
            (Ok(algorithm), Some(piece)) => {
                (algorithm.update)(verifier, piece);
                status(TATU_PENDING)
            }
        }
    }
}

/// Gives the verdict, `TATU_VALID` or an error, once.
///
/// # Safety
///
/// As for `tatu_verify_update`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn tatu_verify_finish(verifier: *mut tatu_verifier) -> tatu_status {
    // SAFETY: as in `tatu_verify_update`, and the new header keeps the state from being used again.
    unsafe {
        match Header::read(verifier) {
            Err(code) => status(code),
            Ok(algorithm) => {
                Header::write(verifier, Err(TATU_NOT_STARTED));
                status((algorithm.finish)(verifier))
            }
        }
    }
}

/// Checks that `signature` is the ECDSA or HashSLH-DSA signature of a message with this `digest`, and
/// if so gives `TATU_VALID`.
///
/// `hash` is the `TATU_HASH_` code of the function that made the digest. Compute the digest yourself,
/// and never take it from the update: anyone can make an ECDSA signature for some digest. The key and
/// the signature are as for `tatu_verify`.
///
/// # Safety
///
/// A pointer that is not null must lead to as many bytes as its length says.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn tatu_verify_digest(
    algorithm: *const tatu_digest_algorithm,
    key: *const u8,
    key_len: usize,
    hash: u32,
    digest: *const u8,
    digest_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> tatu_status {
    let context = core::ptr::null();
    // SAFETY: the caller's promises are the same.
    unsafe {
        tatu_verify_digest_in_context(
            algorithm,
            key,
            key_len,
            hash,
            digest,
            digest_len,
            signature,
            signature_len,
            context,
            0,
        )
    }
}

/// `tatu_verify_digest` for a HashSLH-DSA signature that was made in a context, as by `--context`.
///
/// # Safety
///
/// As for `tatu_verify_digest`. An empty context may be null.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn tatu_verify_digest_in_context(
    algorithm: *const tatu_digest_algorithm,
    key: *const u8,
    key_len: usize,
    hash: u32,
    digest: *const u8,
    digest_len: usize,
    signature: *const u8,
    signature_len: usize,
    context: *const u8,
    context_len: usize,
) -> tatu_status {
    // SAFETY: the caller promises the algorithm and the bytes, and nothing keeps them after this call.
    let (algorithm, digest, parts) = unsafe {
        let parts =
            (bytes(key, key_len), bytes(signature, signature_len), bytes(context, context_len));
        (algorithm.as_ref(), bytes(digest, digest_len), parts)
    };
    status(match (algorithm, digest, parts) {
        (Some(algorithm), Some(digest), (Some(key), Some(signature), Some(context))) => {
            algorithm.verify(&Inputs { key, signature, context }, hash, digest)
        }
        _ => TATU_BAD_ARGUMENT,
    })
}

/// `None` for a null pointer with a length, and for a length that no object has.
///
/// # Safety
///
/// Any other pointer must lead to `len` bytes, for as long as the result is used.
unsafe fn bytes(start: *const u8, len: usize) -> Option<&'static [u8]> {
    match len {
        0 => Some(&[]),
        _ if start.is_null() || len > isize::MAX as usize => None,
        // SAFETY: the caller promises it.
        _ => Some(unsafe { core::slice::from_raw_parts(start, len) }),
    }
}

/// No input is known to get here. Under an operating system a panic aborts, at the `extern "C"`.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
