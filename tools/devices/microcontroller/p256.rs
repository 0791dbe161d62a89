//! A program that verifies ECDSA on P-256, with the signature in DER as the command writes it.

#![cfg_attr(target_os = "none", no_std)]

mod entry;

use tatu_ecc::P256;
use tatu_ecc::ecdsa::{Signature, VerifyingKey};

fn is_genuine(key: &[u8], image: &[u8], signature: &[u8]) -> bool {
    let Ok(key) = VerifyingKey::<P256>::from_sec1_bytes(key) else { return false };
    Signature::from_der(signature).is_ok_and(|signature| key.verify(image, &signature).is_ok())
}
