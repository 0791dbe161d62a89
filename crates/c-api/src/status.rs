//! What a call returns.

/// The outcome of a call. Accept a message only if `code == TATU_VALID`.
///
/// It is a struct so that `if (tatu_verify(...))` does not compile.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct tatu_status {
    /// `TATU_VALID` or one of the codes that follow it above, and never 0.
    pub code: u32,
}

pub(crate) const fn status(code: u32) -> tatu_status {
    tatu_status { code }
}

/// The signature is valid. The number is many bits away from 0, from all ones and from every other
/// code, so that a cleared register or a flipped bit does not give it.
pub const TATU_VALID: u32 = 0x5ac3_3ca5;
/// Nothing is wrong so far, and nothing is verified yet.
pub const TATU_PENDING: u32 = 1;
/// The signature is not this key's signature of this message.
pub const TATU_INVALID: u32 = 2;
/// The signature has the wrong length or form for the algorithm.
pub const TATU_BAD_SIGNATURE: u32 = 3;
/// The key has the wrong length or form, or is for another algorithm.
pub const TATU_BAD_KEY: u32 = 4;
/// The context has more than 255 bytes, or the algorithm takes none.
pub const TATU_BAD_CONTEXT: u32 = 5;
/// A pointer is null, or a length is larger than any object.
pub const TATU_BAD_ARGUMENT: u32 = 6;
/// The verifier was not started, has been finished, or was copied or moved after its start.
pub const TATU_NOT_STARTED: u32 = 7;
/// The hash's code is not a `TATU_HASH_` one, or the digest does not have that function's length.
pub const TATU_BAD_DIGEST: u32 = 8;
