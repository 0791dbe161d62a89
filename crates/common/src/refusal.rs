//! Turning a scheme's error into that of the `signature` traits.

/// An error that has `cause` as its source, if there is a heap to keep it on.
#[inline]
pub fn refusal(
    #[cfg_attr(not(feature = "alloc"), expect(unused_variables))] cause: impl core::error::Error
    + Send
    + Sync
    + 'static,
) -> signature::Error {
    #[cfg(feature = "alloc")]
    return signature::Error::from_source(cause);
    #[cfg(not(feature = "alloc"))]
    signature::Error::new()
}
