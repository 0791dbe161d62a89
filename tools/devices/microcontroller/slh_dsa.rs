//! A program that verifies SLH-DSA-SHA2-128s.

#![cfg_attr(target_os = "none", no_std)]

mod entry;

use tatu_slh_dsa::{Message, Sha2_128s, VerifyingKey};

fn is_genuine(key: &[u8], image: &[u8], signature: &[u8]) -> bool {
    let Ok(key) = VerifyingKey::from_bytes(Sha2_128s, key) else { return false };
    key.verify_message(Message::new(image), signature).is_ok()
}
