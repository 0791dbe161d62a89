//! A program that verifies LMS-SHA256_M32_H10_W8.

#![cfg_attr(target_os = "none", no_std)]

mod entry;

use tatu_lms::fixed::{Sha256_M32_H10_W8, VerifyingKey};

fn is_genuine(key: &[u8], image: &[u8], signature: &[u8]) -> bool {
    let Ok(key) = VerifyingKey::from_bytes(Sha256_M32_H10_W8, key) else { return false };
    key.verify(image, signature).is_ok()
}
