//! The functions as C calls them. `.ci/run c_api` links real C programs.

use core::ptr::{null, null_mut};

use tatu_ecc::signature::Signer;
use tatu_ecc::{P256, P384, P521, ecdsa};
use tatu_testkit::TestRng;

use crate::algorithms::*;
use crate::*;

const MESSAGE: &[u8] = &[0xa7; 300];

struct Signed {
    algorithm: &'static tatu_algorithm,
    key: Vec<u8>,
    signature: Vec<u8>,
}

fn xmss() -> Signed {
    let options = tatu_xmss::Options::new();
    let set = "XMSSMT-SHA2_20/4_256".parse().unwrap();
    let key = tatu_xmss::SigningKey::generate(set, &mut TestRng::new("C"), &options).unwrap();
    let signature = tatu_xmss::hazmat::sign_at(&key, 777, MESSAGE, &options).unwrap();
    let (key, signature) = (key.verifying_key().as_bytes().into(), signature.as_bytes().into());
    Signed { algorithm: &TATU_XMSSMT_SHA2_20_4_256, key, signature }
}

fn lms(algorithm: &'static tatu_algorithm, set: &str) -> Signed {
    let (options, set) = (tatu_lms::Options::new(), set.parse().unwrap());
    let key = tatu_lms::SigningKey::generate(set, &mut TestRng::new("C"), &options).unwrap();
    let signature = tatu_lms::hazmat::sign_at(&key, 21, MESSAGE, &options).unwrap().to_vec();
    Signed { algorithm, key: key.verifying_key().as_bytes().into(), signature }
}

fn slh_dsa(algorithm: &'static tatu_algorithm, set: &str, context: &[u8]) -> Signed {
    let set: tatu_slh_dsa::ParameterSet = set.parse().unwrap();
    let key = tatu_slh_dsa::SigningKey::generate(set, &mut TestRng::new("C")).unwrap();
    let message = tatu_slh_dsa::Message::new(MESSAGE).with_context(context).unwrap();
    let signature = key.sign_deterministic(message).unwrap().into();
    Signed { algorithm, key: key.verifying_key().as_bytes().into(), signature }
}

macro_rules! ecdsa {
    ($algorithm:ident, $Curve:ident, $encode:ident) => {{
        let key = ecdsa::SigningKey::<$Curve>::generate(&mut TestRng::new("C")).unwrap();
        let signature = ecdsa::Signature::$encode(&key.sign(MESSAGE)).to_vec();
        Signed {
            algorithm: &$algorithm,
            key: key.public_key().to_uncompressed_bytes().to_vec(),
            signature,
        }
    }};
}

// They come after the macro, so that they can use it.
mod digests;
mod header;

fn samples() -> [Signed; 13] {
    [
        xmss(),
        lms(&TATU_LMS_SHA256_M32_H5_W8, "LMS-SHA256_M32_H5_W8"),
        lms(&TATU_LMS_SHAKE_M24_H5_W2, "LMS-SHAKE_M24_H5_W2/H5_W2"),
        lms(&TATU_LMS_ANY, "LMS-SHA256_M24_H5_W4/H5_W1"),
        slh_dsa(&TATU_SLH_DSA_SHA2_128F, "SLH-DSA-SHA2-128f", b""),
        slh_dsa(&TATU_SLH_DSA_SHA2_192F, "SLH-DSA-SHA2-192f", b""),
        slh_dsa(&TATU_SLH_DSA_SHAKE_128F, "SLH-DSA-SHAKE-128f", b""),
        ecdsa!(TATU_P256_SHA256, P256, to_der),
        ecdsa!(TATU_P384_SHA384, P384, to_der),
        ecdsa!(TATU_P521_SHA512, P521, to_der),
        ecdsa!(TATU_P256_SHA256_FIXED, P256, to_bytes),
        ecdsa!(TATU_P384_SHA384_FIXED, P384, to_bytes),
        ecdsa!(TATU_P521_SHA512_FIXED, P521, to_bytes),
    ]
}

fn verify(algorithm: &tatu_algorithm, key: &[u8], message: &[u8], signature: &[u8]) -> u32 {
    let [k, m, s] = [key, message, signature].map(<[u8]>::as_ptr);
    // SAFETY: the pointers and lengths are those of slices.
    unsafe { tatu_verify(algorithm, k, key.len(), m, message.len(), s, signature.len()).code }
}

/// The bytes with three wrong lengths.
fn resized(bytes: &[u8]) -> [Vec<u8>; 3] {
    [vec![], bytes[..bytes.len() - 1].into(), [bytes, &[0]].concat()]
}

/// A verifier that is freed only when the tests end.
#[derive(Clone, Copy)]
struct Verifier(*mut tatu_verifier);

impl Verifier {
    fn zeroed() -> Self {
        Self(Box::into_raw(Box::<tatu_verifier>::new_zeroed()).cast())
    }

    fn start(self, Signed { algorithm, key, signature }: &Signed, context: &[u8]) -> u32 {
        let [k, s, c] = [key, signature, context].map(<[u8]>::as_ptr);
        let lens = (key.len(), signature.len(), context.len());
        // SAFETY: each test keeps what was signed until it is done with the verifier.
        unsafe {
            tatu_verify_start_in_context(self.0, *algorithm, k, lens.0, s, lens.1, c, lens.2).code
        }
    }

    fn update(self, piece: &[u8]) -> u32 {
        // SAFETY: the verifier is null, zeroed or started.
        unsafe { tatu_verify_update(self.0, piece.as_ptr(), piece.len()).code }
    }

    fn finish(self) -> u32 {
        // SAFETY: the verifier is null, zeroed or started.
        unsafe { tatu_verify_finish(self.0).code }
    }
}

#[test]
fn each_scheme_accepts_only_what_was_signed() {
    let verifier = Verifier::zeroed();
    for signed @ Signed { algorithm, key, signature } in &samples() {
        assert_eq!(verify(algorithm, key, MESSAGE, signature), TATU_VALID);
        assert_eq!(verify(algorithm, key, &MESSAGE[1..], signature), TATU_INVALID);
        for size in [1, 63, 128] {
            assert_eq!(verifier.start(signed, b""), TATU_PENDING);
            MESSAGE.chunks(size).for_each(|piece| assert_eq!(verifier.update(piece), TATU_PENDING));
            assert_eq!(verifier.finish(), TATU_VALID);
        }
        for (short_key, short_signature) in resized(key).iter().zip(&resized(signature)) {
            assert_eq!(verify(algorithm, short_key, MESSAGE, signature), TATU_BAD_KEY);
            assert_eq!(verify(algorithm, key, MESSAGE, short_signature), TATU_BAD_SIGNATURE);
        }
    }
}

#[test]
fn an_lms_key_and_signature_of_one_level_may_each_be_bare() {
    for algorithm in [&TATU_LMS_ANY, &TATU_LMS_SHA256_M24_H5_W4] {
        let Signed { key, signature, .. } = lms(algorithm, "LMS-SHA256_M24_H5_W4");
        for (key_start, signature_start) in [(0, 0), (0, 4), (4, 0), (4, 4)] {
            let (key, signature) = (&key[key_start..], &signature[signature_start..]);
            assert_eq!(verify(algorithm, key, MESSAGE, signature), TATU_VALID);
            assert_eq!(verify(algorithm, key, b"", signature), TATU_INVALID);
        }
    }
}

#[test]
fn each_level_of_hss_is_checked() {
    let Signed { key, mut signature, .. } = lms(&TATU_LMS_ANY, "LMS-SHA256_M24_H5_W4/H5_W1");
    assert_eq!(verify(&TATU_LMS_SHA256_M24_H5_W4, &key, MESSAGE, &signature), TATU_BAD_SIGNATURE);
    assert_eq!(verify(&TATU_LMS_SHA256_M24_H5_W1, &key, MESSAGE, &signature), TATU_BAD_KEY);
    // This byte is in the top tree's signature of the lower tree's key.
    signature[100] ^= 1;
    assert_eq!(verify(&TATU_LMS_ANY, &key, MESSAGE, &signature), TATU_INVALID);
}

#[test]
fn an_ecdsa_key_may_be_bare_x_and_y() {
    for Signed { algorithm, key, signature } in [
        ecdsa!(TATU_P256_SHA256, P256, to_der),
        ecdsa!(TATU_P384_SHA384, P384, to_der),
        ecdsa!(TATU_P521_SHA512_FIXED, P521, to_bytes),
    ] {
        let mut bare = key[1..].to_vec();
        assert_eq!(verify(algorithm, &bare, MESSAGE, &signature), TATU_VALID);
        assert_eq!(verify(algorithm, &bare, b"", &signature), TATU_INVALID);
        for resized in resized(&bare) {
            assert_eq!(verify(algorithm, &resized, MESSAGE, &signature), TATU_BAD_KEY);
        }
        // The point is then not on the curve.
        bare[9] ^= 1;
        assert_eq!(verify(algorithm, &bare, MESSAGE, &signature), TATU_BAD_KEY);
    }
}

#[test]
fn an_ecdsa_algorithm_takes_one_form_of_signature() {
    let der = ecdsa!(TATU_P256_SHA256, P256, to_der);
    let Signed { algorithm, key, signature } = &ecdsa!(TATU_P256_SHA256_FIXED, P256, to_bytes);
    assert_eq!(verify(der.algorithm, key, MESSAGE, signature), TATU_BAD_SIGNATURE);
    for other in [&der.signature[..], &[0; 64], &[0xff; 64]] {
        assert_eq!(verify(algorithm, key, MESSAGE, other), TATU_BAD_SIGNATURE);
    }
}

#[test]
fn a_context_binds_slh_dsa_and_is_refused_elsewhere() {
    let (verifier, signed) =
        (Verifier::zeroed(), slh_dsa(&TATU_SLH_DSA_SHA2_128F, "SLH-DSA-SHA2-128f", b"boot"));
    for (context, code) in
        [(&b"boot"[..], TATU_VALID), (b"", TATU_INVALID), (&[0; 256], TATU_BAD_CONTEXT)]
    {
        verifier.start(&signed, context);
        verifier.update(MESSAGE);
        assert_eq!(verifier.finish(), code);
    }
    let lms = [&TATU_LMS_ANY, &TATU_LMS_SHA256_M24_H5_W1].map(|it| lms(it, "LMS-SHA256_M24_H5_W1"));
    for other in [xmss(), ecdsa!(TATU_P256_SHA256, P256, to_der)].iter().chain(&lms) {
        assert_eq!(verifier.start(other, b"boot"), TATU_BAD_CONTEXT);
    }
}

#[test]
fn null_pointers_and_impossible_lengths_are_errors() {
    let signed @ Signed { algorithm, key, signature } = &xmss();
    for spoilt in 0..3 {
        for spoil in [|(_, len)| (null(), len), |(start, _)| (start, usize::MAX)] {
            let mut parts = [key, MESSAGE, signature].map(|part| (part.as_ptr(), part.len()));
            parts[spoilt] = spoil(parts[spoilt]);
            let [k, m, s] = parts;
            // SAFETY: each part is a slice, or must be refused unread.
            let status = unsafe { tatu_verify(*algorithm, k.0, k.1, m.0, m.1, s.0, s.1) };
            assert_eq!(status.code, TATU_BAD_ARGUMENT);
        }
    }
    // SAFETY: null pointers are allowed.
    let status = unsafe { tatu_verify(null(), null(), 0, null(), 0, null(), 0) };
    assert_eq!(status.code, TATU_BAD_ARGUMENT);
    let none = Verifier(null_mut());
    assert_eq!([none.start(signed, b""), none.update(b""), none.finish()], [TATU_BAD_ARGUMENT; 3]);

    // A piece that could not be read spoils the verification, though the rest is what was signed.
    let verifier = Verifier::zeroed();
    verifier.start(signed, b"");
    // SAFETY: null pointers are allowed.
    let codes = [0, 1].map(|len| unsafe { tatu_verify_update(verifier.0, null(), len).code });
    assert_eq!(codes, [TATU_PENDING, TATU_BAD_ARGUMENT]);
    assert_eq!([verifier.update(MESSAGE), verifier.finish()], [TATU_BAD_ARGUMENT; 2]);
}

#[test]
fn a_verifier_serves_once_and_where_it_was_started() {
    let (signed, verifier, copy) = (xmss(), Verifier::zeroed(), Verifier::zeroed());
    assert_eq!([verifier.update(MESSAGE), verifier.finish()], [TATU_NOT_STARTED; 2]);
    verifier.start(&signed, b"");
    verifier.update(MESSAGE);
    // SAFETY: both are verifiers.
    unsafe { copy.0.copy_from(verifier.0, 1) };
    assert_eq!(copy.finish(), TATU_NOT_STARTED);
    assert_eq!([verifier.finish(), verifier.finish()], [TATU_VALID, TATU_NOT_STARTED]);
}
