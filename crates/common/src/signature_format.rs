//! What can be said about a signature without its key.

use core::fmt;

/// A parameter set, which knows what its signatures look like. Only tatu's crates implement this.
pub trait SignatureFormat {
    /// Checks all that a signature must satisfy whatever its key and message are.
    fn check_signature(bytes: &[u8]) -> signature::Result<()>;
}

/// The source of the error for bytes that have the length of no signature.
#[derive(Debug)]
pub struct UnknownLength(usize);

impl UnknownLength {
    /// Fails unless `bytes` has one of the `lengths`.
    pub fn check(bytes: &[u8], lengths: impl IntoIterator<Item = usize>) -> signature::Result<()> {
        let is_known = lengths.into_iter().any(|length| length == bytes.len());
        if is_known { Ok(()) } else { Err(crate::refusal(Self(bytes.len()))) }
    }
}

impl fmt::Display for UnknownLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no signature of this type has {} bytes", self.0)
    }
}

impl core::error::Error for UnknownLength {}
