//! Secret randomness.

use core::convert::Infallible;

use tatu_ecc::rand_core::{TryCryptoRng, TryRng, utils};

use crate::marks::mark_secret;

/// Counts bytes, and marks all that it gives as secret.
pub(crate) struct SecretRng(pub(crate) u8);

impl TryRng for SecretRng {
    type Error = Infallible;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill_with(|| {
            self.0 = self.0.wrapping_add(1);
            self.0
        });
        mark_secret(bytes);
        Ok(())
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }
}

impl TryCryptoRng for SecretRng {}
