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

fn slh_dsa(algorithm: &'static tatu_algorithm, set: &str, context: &[u8]) -> Signed {
    let set: tatu_slh_dsa::ParameterSet = set.parse().unwrap();
    let key = tatu_slh_dsa::SigningKey::generate(set, &mut TestRng::new("C")).unwrap();
    let message = tatu_slh_dsa::Message::new(MESSAGE).with_context(context).unwrap();
    let signature = key.sign_deterministic(message).unwrap().into();
    Signed { algorithm, key: key.verifying_key().as_bytes().into(), signature }
}

macro_rules! ecdsa {
    ($algorithm:ident, $Curve:ident) => {{
        let key = ecdsa::SigningKey::<$Curve>::generate(&mut TestRng::new("C")).unwrap();
        let signature = ecdsa::Signature::to_der(&key.sign(MESSAGE)).to_vec();
        Signed {
            algorithm: &$algorithm,
            key: key.public_key().to_uncompressed_bytes().to_vec(),
            signature,
        }
    }};
}

fn samples() -> [Signed; 7] {
    [
        xmss(),
        slh_dsa(&TATU_SLH_DSA_SHA2_128F, "SLH-DSA-SHA2-128f", b""),
        slh_dsa(&TATU_SLH_DSA_SHA2_192F, "SLH-DSA-SHA2-192f", b""),
        slh_dsa(&TATU_SLH_DSA_SHAKE_128F, "SLH-DSA-SHAKE-128f", b""),
        ecdsa!(TATU_P256_SHA256, P256),
        ecdsa!(TATU_P384_SHA384, P384),
        ecdsa!(TATU_P521_SHA512, P521),
    ]
}

fn verify(algorithm: &tatu_algorithm, key: &[u8], message: &[u8], signature: &[u8]) -> u32 {
    let [k, m, s] = [key, message, signature].map(<[u8]>::as_ptr);
    // SAFETY: the pointers and lengths are those of slices.
    unsafe { tatu_verify(algorithm, k, key.len(), m, message.len(), s, signature.len()).code }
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
        let resized =
            |bytes: &[u8]| [vec![], bytes[..bytes.len() - 1].into(), [bytes, &[0]].concat()];
        for (short_key, short_signature) in resized(key).iter().zip(&resized(signature)) {
            assert_eq!(verify(algorithm, short_key, MESSAGE, signature), TATU_BAD_KEY);
            assert_eq!(verify(algorithm, key, MESSAGE, short_signature), TATU_BAD_SIGNATURE);
        }
    }
}

#[test]
fn each_name_stands_for_its_set() {
    let named = |set: String| {
        let name = format!("TATU_{}", set.to_uppercase().replace(['-', '/'], "_"));
        ALL.iter().find(|(known, _)| *known == name).expect(&name).1
    };
    for set in tatu_xmss::ParameterSet::all() {
        let (algorithm, signature) = (named(set.to_string()), vec![0; set.signature_len()]);
        let mut key = vec![0; set.public_key_len()];
        assert_eq!(verify(algorithm, &key, b"", &signature), TATU_BAD_KEY, "{set}");
        key[3] = set.oid() as u8;
        assert_eq!(verify(algorithm, &key, b"", &signature), TATU_INVALID, "{set}");
    }
    for set in tatu_slh_dsa::ParameterSet::all() {
        let (key, signature) = (vec![0; set.public_key_len()], vec![0; set.signature_len()]);
        assert_eq!(verify(named(set.to_string()), &key, b"", &signature), TATU_INVALID, "{set}");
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
    for other in &[xmss(), ecdsa!(TATU_P256_SHA256, P256)] {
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
