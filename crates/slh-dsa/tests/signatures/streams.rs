//! Messages that arrive in parts.

use tatu_slh_dsa::ParameterSet::{Sha2_128f, Sha2_192f, Shake128f};
use tatu_slh_dsa::signature::MultipartVerifier;
use tatu_slh_dsa::{Error, FirstPass, Message, Options, Signature};
use tatu_testkit::TestRng;

use crate::{SET, TEXT, key, signed};

fn read_twice(mut pass: FirstPass<'_>, first: &[u8], second: &[u8]) -> Result<Signature, Error> {
    first.chunks(7).for_each(|part| pass.update(part));
    let mut pass = pass.second_pass();
    second.chunks(100).for_each(|part| pass.update(part));
    pass.finish()
}

#[test]
fn two_passes_give_the_signature_of_the_whole() {
    let text = TestRng::new("text").bytes(333);
    for set in [Sha2_128f, Sha2_192f, Shake128f] {
        let key = key(set, Options::new());
        let message = Message::new(&text).with_context(b"mail").unwrap();
        let pass = key.sign_stream_deterministic(b"mail").unwrap();
        assert_eq!(read_twice(pass, &text, &text), key.sign_deterministic(message));
        let pass = key.sign_stream(&mut TestRng::new("hedge"), b"mail").unwrap();
        assert_eq!(
            read_twice(pass, &text, &text),
            key.sign_hedged(&mut TestRng::new("hedge"), message)
        );
    }
}

#[test]
fn a_message_that_changed_is_not_signed() {
    let key = key(SET, Options::new());
    let (longer, other) = ([TEXT, &[0]].concat(), TEXT.to_ascii_uppercase());
    for second in [&TEXT[..TEXT.len() - 1], &longer, &other, b""] {
        let pass = key.sign_stream(&mut TestRng::new("hedge"), b"").unwrap();
        assert_eq!(read_twice(pass, TEXT, second), Err(Error::MessageChanged));
    }
}

#[test]
fn a_verifiers_message_may_be_cut_anywhere() {
    let (key, signature) = signed(SET, Options::new());
    for cut in 0..=TEXT.len() {
        let (first, second) = TEXT.split_at(cut);
        let mut verification = key.verifying_key().verify_stream(b"", &signature).unwrap();
        verification.update(first);
        assert_eq!(verification.clone().finish().is_ok(), second.is_empty());
        verification.update(second);
        assert_eq!(verification.finish(), Ok(()));
        key.verifying_key().multipart_verify(&[first, second], &signature).unwrap();
    }
}
