//! Verifying from a digest that the caller has computed, as with a hash engine.

use tatu_slh_dsa::PreHash;

use crate::schemes::{DigestScheme, Inputs};
use crate::status::*;

/// SHA-256. This code and the next eleven name the function that made a digest.
pub const TATU_HASH_SHA256: u32 = 1;
/// SHA-384.
pub const TATU_HASH_SHA384: u32 = 2;
/// SHA-512.
pub const TATU_HASH_SHA512: u32 = 3;
/// SHA-224.
pub const TATU_HASH_SHA224: u32 = 4;
/// SHA-512/224.
pub const TATU_HASH_SHA512_224: u32 = 5;
/// SHA-512/256.
pub const TATU_HASH_SHA512_256: u32 = 6;
/// SHA3-224.
pub const TATU_HASH_SHA3_224: u32 = 7;
/// SHA3-256.
pub const TATU_HASH_SHA3_256: u32 = 8;
/// SHA3-384.
pub const TATU_HASH_SHA3_384: u32 = 9;
/// SHA3-512.
pub const TATU_HASH_SHA3_512: u32 = 10;
/// SHAKE128, with 32 bytes of output.
pub const TATU_HASH_SHAKE128: u32 = 11;
/// SHAKE256, with 64 bytes of output.
pub const TATU_HASH_SHAKE256: u32 = 12;

/// An algorithm for `tatu_verify_digest`. A program links the code of those that it names.
#[derive(Debug)]
pub struct tatu_digest_algorithm {
    verify: fn(&Inputs, PreHash, &[u8]) -> u32,
}

impl tatu_digest_algorithm {
    pub(crate) const fn of<S: DigestScheme>() -> Self {
        Self { verify: S::verify_digest }
    }

    pub(crate) fn verify(&self, inputs: &Inputs, hash: u32, digest: &[u8]) -> u32 {
        match function_with_code(hash) {
            Some(function) if function.digest_len() == digest.len() => {
                (self.verify)(inputs, function, digest)
            }
            _ => TATU_BAD_DIGEST,
        }
    }
}

fn function_with_code(hash: u32) -> Option<PreHash> {
    Some(match hash {
        TATU_HASH_SHA256 => PreHash::Sha256,
        TATU_HASH_SHA384 => PreHash::Sha384,
        TATU_HASH_SHA512 => PreHash::Sha512,
        TATU_HASH_SHA224 => PreHash::Sha224,
        TATU_HASH_SHA512_224 => PreHash::Sha512_224,
        TATU_HASH_SHA512_256 => PreHash::Sha512_256,
        TATU_HASH_SHA3_224 => PreHash::Sha3_224,
        TATU_HASH_SHA3_256 => PreHash::Sha3_256,
        TATU_HASH_SHA3_384 => PreHash::Sha3_384,
        TATU_HASH_SHA3_512 => PreHash::Sha3_512,
        TATU_HASH_SHAKE128 => PreHash::Shake128,
        TATU_HASH_SHAKE256 => PreHash::Shake256,
        _ => return None,
    })
}
