//! What a bootloader needs: verification with no heap and no `std`, reading flash page by page.
//!
//! It builds for bare metal with `default-features = false`.

#![no_std]

use tatu_xmss::Error;
use tatu_xmss::fixed::{Sha2_16_256, VerifyingKey};

/// Checks an image against its detached signature. `public_key` is the output of
/// `tatu pubkey --format raw` for an XMSS-SHA2_16_256 key, kept where an update cannot change it.
pub fn check_image<'a>(
    public_key: &[u8],
    signature: &[u8],
    pages: impl Iterator<Item = &'a [u8]>,
) -> Result<(), Error> {
    let key = VerifyingKey::from_bytes(Sha2_16_256, public_key)?;
    let mut verification = key.verify_stream(signature)?;
    pages.for_each(|page| verification.update(page));
    verification.finish()
}
