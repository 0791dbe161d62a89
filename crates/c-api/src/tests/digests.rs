//! Verifying from a digest.

use tatu_ecc::sha2::{Digest, Sha256, Sha384, Sha512};
use tatu_slh_dsa::{Message, ParameterSet, PreHash, SigningKey};

use super::*;

/// The parts are the key, the digest, the signature and the context.
pub(super) fn verify(algorithm: &tatu_digest_algorithm, hash: u32, parts: [&[u8]; 4]) -> u32 {
    // SAFETY: the pointers and lengths are those of slices.
    unsafe { verify_raw(algorithm, hash, parts.map(|part| (part.as_ptr(), part.len()))) }
}

/// It calls the function without a context if the context is empty.
unsafe fn verify_raw(
    algorithm: *const tatu_digest_algorithm,
    hash: u32,
    [k, d, s, c]: [(*const u8, usize); 4],
) -> u32 {
    // SAFETY: the caller's promises are the same.
    let status = unsafe {
        if c.1 == 0 {
            tatu_verify_digest(algorithm, k.0, k.1, hash, d.0, d.1, s.0, s.1)
        } else {
            tatu_verify_digest_in_context(algorithm, k.0, k.1, hash, d.0, d.1, s.0, s.1, c.0, c.1)
        }
    };
    status.code
}

fn accepts_only(algorithm: &tatu_digest_algorithm, hash: u32, parts: [&[u8]; 4]) {
    let with = |place: usize, bytes: &[u8]| {
        let mut parts = parts;
        parts[place] = bytes;
        verify(algorithm, hash, parts)
    };
    assert_eq!(verify(algorithm, hash, parts), TATU_VALID);
    assert_eq!(with(1, &vec![1; parts[1].len()]), TATU_INVALID);
    for (place, code) in [TATU_BAD_KEY, TATU_BAD_DIGEST, TATU_BAD_SIGNATURE].into_iter().enumerate()
    {
        assert_eq!(resized(parts[place]).map(|bytes| with(place, &bytes)), [code; 3]);
    }
    assert_eq!(with(3, &[0; 256]), TATU_BAD_CONTEXT);
    for other_hash in [0, TATU_HASH_SHA224, 13, 256 + hash, u32::MAX] {
        assert_eq!(verify(algorithm, other_hash, parts), TATU_BAD_DIGEST);
    }
}

#[test]
fn ecdsa_takes_the_digest_of_a_signed_message() {
    let sha256 = (TATU_HASH_SHA256, &Sha256::digest(MESSAGE)[..]);
    let sha384 = (TATU_HASH_SHA384, &Sha384::digest(MESSAGE)[..]);
    let sha512 = (TATU_HASH_SHA512, &Sha512::digest(MESSAGE)[..]);
    for (algorithm, (hash, digest), Signed { key, signature, .. }) in [
        (&TATU_P256_DIGEST, sha256, ecdsa!(TATU_P256_SHA256, P256, to_der)),
        (&TATU_P384_DIGEST, sha384, ecdsa!(TATU_P384_SHA384, P384, to_der)),
        (&TATU_P521_DIGEST, sha512, ecdsa!(TATU_P521_SHA512, P521, to_der)),
        (&TATU_P256_DIGEST_FIXED, sha256, ecdsa!(TATU_P256_SHA256_FIXED, P256, to_bytes)),
        (&TATU_P384_DIGEST_FIXED, sha384, ecdsa!(TATU_P384_SHA384_FIXED, P384, to_bytes)),
        (&TATU_P521_DIGEST_FIXED, sha512, ecdsa!(TATU_P521_SHA512_FIXED, P521, to_bytes)),
    ] {
        accepts_only(algorithm, hash, [&key, digest, &signature, b""]);
        assert_eq!(verify(algorithm, hash, [&key[1..], digest, &signature, b""]), TATU_VALID);
        assert_eq!(verify(algorithm, hash, [&key, digest, &signature, b"boot"]), TATU_BAD_CONTEXT);
    }
}

#[test]
fn hash_slh_dsa_is_bound_to_its_function_and_its_context() {
    use PreHash::*;

    let secret = SigningKey::generate(ParameterSet::Sha2_128f, &mut TestRng::new("C")).unwrap();
    let (algorithm, key) = (&TATU_SLH_DSA_SHA2_128F_DIGEST, secret.verifying_key().as_bytes());
    let sign = |message: Message<'_>| secret.sign_deterministic(message).unwrap().to_vec();
    let functions = [
        Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256, Sha3_224, Sha3_256, Sha3_384,
        Sha3_512, Shake128, Shake256,
    ];
    for function in functions {
        let hash = header::constant(&format!("TATU_HASH_{function:?}").to_uppercase()) as u32;
        let digest = &MESSAGE[..function.digest_len()];
        let signature = sign(Message::pre_hashed(function, digest).unwrap());
        assert_eq!(verify(algorithm, hash, [key, digest, &signature, b""]), TATU_VALID);
    }

    let digest = &MESSAGE[..32];
    let message = Message::pre_hashed(Sha256, digest).unwrap().with_context(b"boot").unwrap();
    let (signature, pure) = (&sign(message), &sign(Message::new(digest)));
    accepts_only(algorithm, TATU_HASH_SHA256, [key, digest, signature, b"boot"]);
    for (hash, signature, context) in [
        (TATU_HASH_SHA3_256, signature, &b"boot"[..]),
        (TATU_HASH_SHA256, signature, b""),
        (TATU_HASH_SHA256, pure, b""),
    ] {
        assert_eq!(verify(algorithm, hash, [key, digest, signature, context]), TATU_INVALID);
    }
}

#[test]
fn null_pointers_and_impossible_lengths_are_errors() {
    let sound = [(MESSAGE.as_ptr(), 32); 4];
    for spoilt in 0..4 {
        for part in [(null(), 32), (MESSAGE.as_ptr(), usize::MAX)] {
            let mut parts = sound;
            parts[spoilt] = part;
            // SAFETY: each part is a slice, or must be refused unread.
            let code = unsafe { verify_raw(&TATU_P256_DIGEST, TATU_HASH_SHA256, parts) };
            assert_eq!(code, TATU_BAD_ARGUMENT);
        }
    }
    // SAFETY: the algorithm may be null.
    assert_eq!(unsafe { verify_raw(null(), TATU_HASH_SHA256, sound) }, TATU_BAD_ARGUMENT);
}
