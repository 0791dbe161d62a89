//! Taking a signature apart.

use crate::Error;
use crate::params::padding_after;

/// The part of a signature that is still to be decoded.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn bytes(&mut self, len: usize) -> Result<&'a [u8], Error> {
        self.0.split_off(..len).ok_or(Error::SignatureLength)
    }

    /// A string of `bits` bits, filled to whole bytes with zeros.
    pub(crate) fn bits(&mut self, bits: usize) -> Result<&'a [u8], Error> {
        let bytes = self.bytes(bits.div_ceil(8))?;
        let is_clean = bytes.last().is_none_or(|last| last & padding_after(bits) == 0);
        is_clean.then_some(bytes).ok_or(Error::SignatureEncoding)
    }

    /// Checks that exactly `len` bytes are left.
    pub(crate) fn expect_len(&self, len: usize) -> Result<(), Error> {
        (self.0.len() == len).then_some(()).ok_or(Error::SignatureLength)
    }
}
