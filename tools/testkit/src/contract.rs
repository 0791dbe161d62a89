//! What the `signature` traits promise in every family. Each signature crate's tests call this.

use std::collections::HashSet;
use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::io::Write;

use signature::{
    Keypair, MultipartSigner, MultipartVerifier, RandomizedMultipartSigner, RandomizedSigner,
    SignatureEncoding, Signer, Verifier,
};

use crate::{BrokenRng, TestRng};

const MESSAGE: &[u8] = b"an armadillo";
const PARTS: &[&[u8]] = &[b"an arma", b"", b"dillo"];

/// Checks signing, verifying, the signature's bytes and the public key's traits. The two keys must be
/// different keys of one parameter set. The first makes three signatures, and `secret` is the bytes of
/// its secret.
pub fn check<K, S>([key, other]: [&K; 2], secret: &[u8])
where
    K: Signer<S> + MultipartSigner<S> + Keypair + Debug + Send + Sync,
    K::VerifyingKey: Verifier<S> + MultipartVerifier<S> + Debug + Eq + Hash + Send + Sync,
    S: SignatureEncoding + Debug + Eq + Send + Sync,
{
    let (public, stranger) = (key.verifying_key(), other.verifying_key());
    let (whole, in_parts) = (key.sign(MESSAGE), key.multipart_sign(PARTS));
    for signature in [&whole, &in_parts] {
        public.verify(MESSAGE, signature).expect("its own message");
        public.multipart_verify(PARTS, signature).expect("its own message in parts");
    }
    public.multipart_verify(&[], &key.sign(b"")).expect("the empty message");
    assert_refused(public.verify(b"an armadillO", &whole));
    assert_refused(public.multipart_verify(&PARTS[..2], &whole));
    assert_refused(stranger.verify(MESSAGE, &whole));

    let bytes = whole.to_bytes().as_ref().to_vec();
    assert_eq!(whole.encoded_len(), bytes.len());
    assert_eq!(S::try_from(&bytes).ok(), Some(whole));
    for wrong_length in [&[][..], &bytes[..bytes.len() - 1], &[&bytes[..], &[0]].concat()] {
        assert!(S::try_from(wrong_length).is_err(), "{} bytes were read", wrong_length.len());
    }
    for place in [0, bytes.len() / 2, bytes.len() - 1] {
        let mut changed = bytes.clone();
        changed[place] ^= 0x80;
        if let Ok(signature) = S::try_from(&changed) {
            assert_refused(public.verify(MESSAGE, &signature));
        }
    }

    assert!(public != stranger && format!("{public:?}") != format!("{stranger:?}"));
    assert_eq!(HashSet::from([public.clone(), stranger, public]).len(), 2);
    assert_hidden(secret, &format!("{key:?} {key:#?}"));
}

/// Checks the traits that take a generator, for a family that has them.
pub fn check_randomized<K, S>(key: &K)
where
    K: RandomizedSigner<S> + RandomizedMultipartSigner<S> + Keypair<VerifyingKey: Verifier<S>>,
    S: Debug + Eq,
{
    let signature = key.sign_with_rng(&mut TestRng::new("one"), MESSAGE);
    key.verifying_key().verify(MESSAGE, &signature).expect("its own message");
    assert_eq!(key.multipart_sign_with_rng(&mut TestRng::new("one"), PARTS), signature);
    assert_ne!(key.sign_with_rng(&mut TestRng::new("two"), MESSAGE), signature);
    assert_refused(key.try_sign_with_rng(&mut BrokenRng, MESSAGE));
    assert_refused(key.try_multipart_sign_with_rng(&mut BrokenRng, PARTS));
}

/// Gives a stream its message through `io::Write`, in several parts.
pub fn written<W: Write>(mut stream: W, message: &[u8]) -> W {
    for part in message.chunks(5) {
        assert_eq!(stream.write(part).expect("a stream takes any part"), part.len());
        stream.flush().expect("a stream has nothing to flush");
    }
    stream
}

#[track_caller]
fn assert_refused<T: Debug>(result: signature::Result<T>) {
    let error = result.expect_err("it must be refused");
    assert!(error.source().is_some(), "the error does not name its cause");
}

/// Looks for four neighbouring bytes of the secret, in hexadecimal or as a list of numbers.
fn assert_hidden(secret: &[u8], shown: &str) {
    let shown = shown.to_lowercase();
    for bytes in secret.windows(4) {
        for form in [hex::encode(bytes), format!("{bytes:?}"), format!("{bytes:02x?}")] {
            assert!(!shown.contains(form.trim_matches(['[', ']'])), "`Debug` shows the secret");
        }
    }
}
