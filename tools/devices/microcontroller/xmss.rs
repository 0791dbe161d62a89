//! A program that verifies XMSS-SHA2_10_256.

#![cfg_attr(target_os = "none", no_std)]

mod entry;

use tatu_xmss::fixed::{Sha2_10_256, VerifyingKey};

fn is_genuine(key: &[u8], image: &[u8], signature: &[u8]) -> bool {
    VerifyingKey::from_bytes(Sha2_10_256, key).and_then(|key| key.verify(image, signature)).is_ok()
}
