//! Every malformed key and signature is refused, with its cause.

use std::error::Error as _;

use tatu_picnic::ParameterSet::{self, L1Fs, L1Full, L1Ur, L3Fs, L5Full, Picnic3L1, Picnic3L5};
use tatu_picnic::hazmat::{key_from_bytes, key_from_seeds, sign_deterministic};
use tatu_picnic::signature::{RandomizedSigner, Signer};
use tatu_picnic::{Error, Options, Signature, SigningKey, VerifyingKey};
use tatu_testkit::TestRng;

use crate::{MESSAGE, block_len, key, signed};

fn changed(bytes: &[u8], at: usize, bits: u8) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at] ^= bits;
    bytes
}

#[test]
fn picnic3_signs_only_in_hazmat() {
    let rng = &mut TestRng::new("picnic3");
    let sets = Vec::from_iter(ParameterSet::all().filter(|set| set.is_verify_only()));
    assert_eq!(
        sets.iter().map(|set| set.name()).collect::<String>(),
        "picnic3-L1picnic3-L3picnic3-L5"
    );
    for set in sets {
        let key = key(set, Options::new());
        assert_eq!(SigningKey::generate(set, rng).err(), Some(Error::VerifyOnly));
        assert_eq!(SigningKey::from_bytes(set, &key.to_bytes()).err(), Some(Error::VerifyOnly));
        assert_eq!(key.sign_hedged(rng, MESSAGE), Err(Error::VerifyOnly));
        assert_eq!(key.sign_stream(rng).err(), Some(Error::VerifyOnly));
        for refusal in [key.try_sign(MESSAGE), key.try_sign_with_rng(rng, MESSAGE)] {
            assert_eq!(
                refusal.unwrap_err().source().unwrap().downcast_ref(),
                Some(&Error::VerifyOnly)
            );
        }
    }
}

#[test]
fn keys_of_the_wrong_length_id_or_padding() {
    for (set, unused_bits) in [(L1Fs, 0), (L1Full, 7), (L5Full, 1), (Picnic3L1, 7)] {
        let (key, len) = (key(set, Options::new()), block_len(set));
        let as_public = |bytes: &[u8]| VerifyingKey::from_bytes(set, bytes).err();
        let as_secret = |bytes: &[u8]| key_from_bytes(set, bytes, Options::new()).err();
        let check = |bytes: &[u8], read: &dyn Fn(&[u8]) -> Option<Error>| {
            let expected = bytes.len();
            assert_eq!(read(bytes), None);
            for found in [0, expected - 1, expected + 1] {
                assert_eq!(
                    read(&[bytes, &[0]].concat()[..found]),
                    Some(Error::KeyLength { expected, found })
                );
            }
            let other_id = Error::KeyId { expected: set.id(), found: set.id() ^ 3 };
            assert_eq!(read(&changed(bytes, 0, 3)), Some(other_id));
            for (last, bit) in (len..expected)
                .step_by(len)
                .flat_map(|last| (0..unused_bits).map(move |bit| (last, bit)))
            {
                assert_eq!(
                    read(&changed(bytes, last, 1 << bit)),
                    Some(Error::KeyEncoding),
                    "{set}"
                );
            }
        };
        check(key.verifying_key().as_bytes(), &as_public);
        check(&key.to_bytes(), &as_secret);
        for at in 1..set.secret_key_len() {
            assert_eq!(
                as_secret(&changed(&key.to_bytes(), at, 0x80)),
                Some(Error::KeyMismatch),
                "{set}"
            );
        }
        let short = key_from_seeds(set, &[0; 5], Options::new());
        assert_eq!(short.err(), Some(Error::SeedLength { expected: 2 * len, found: 5 }));
    }
    assert_eq!("picnic3-L1-FS".parse::<ParameterSet>(), Err(Error::UnknownName));
}

#[test]
fn a_signature_of_another_length_message_or_key() {
    for set in [L1Fs, L1Ur, L1Full, Picnic3L1] {
        let (key, signature) = signed(set, Options::new());
        let (public, longer) = (key.verifying_key(), [&signature[..], &[0; 20]].concat());
        for len in (0..100).chain([signature.len() - 1, signature.len() + 1, signature.len() + 16])
        {
            assert_eq!(public.verify_message(MESSAGE, &longer[..len]), Err(Error::SignatureLength));
        }
        assert!(Signature::<ParameterSet>::try_from(&longer[..]).is_err());
        assert_eq!(public.verify_message(&MESSAGE[1..], &signature), Err(Error::InvalidSignature));
        for at in [1, 1 + block_len(set)] {
            let other = VerifyingKey::from_bytes(set, &changed(public.as_bytes(), at, 1)).unwrap();
            assert_eq!(other.verify_message(MESSAGE, &signature), Err(Error::InvalidSignature));
        }
    }
}

/// The stride is shorter than any field, and the two ends have every kind of field between them.
#[test]
fn a_change_to_any_field_of_a_signature() {
    for (set, ends) in [(L1Fs, 600), (L1Ur, 800), (L1Full, 600), (Picnic3L1, 600)] {
        let (key, signature) = signed(set, Options::new());
        let last = signature.len() - ends;
        let places = (0..ends).chain(last..signature.len()).step_by(15);
        for at in places.chain((ends..last).step_by(last / 12)) {
            let verdict =
                key.verifying_key().verify_message(MESSAGE, &changed(&signature, at, 0x80));
            assert!(verdict.is_err(), "{set}, byte {at}");
        }
    }
}

#[test]
fn a_challenge_of_3_or_a_padding_bit_in_zkbpp() {
    // The unused bits of the challenge, of a view and of a key.
    for (set, [challenge_len, view_len], unused) in [
        (L1Full, [55, 65], [2, 4, 7]),
        (L3Fs, [83, 113], [6, 4, 0]),
        (L5Full, [110, 128], [4, 4, 1]),
    ] {
        let (key, signature) = signed(set, Options::new());
        let assert_malformed = |at, bits| {
            let verdict =
                key.verifying_key().verify_message(MESSAGE, &changed(&signature, at, bits));
            assert_eq!(verdict, Err(Error::SignatureEncoding), "{set}, byte {at}, bits {bits}");
        };
        assert_malformed(0, !signature[0] & 0xc0);
        assert_malformed(challenge_len - 1, !signature[challenge_len - 1] & 0xc0);
        (0..unused[0]).for_each(|bit| assert_malformed(challenge_len - 1, 1 << bit));
        let (digest_len, mut end) = (block_len(set) / 8 * 16, challenge_len + 32);
        for t in 0..16 {
            end += digest_len + view_len;
            (0..unused[1]).for_each(|bit| assert_malformed(end - 1, 1 << bit));
            end += digest_len;
            if signature[t / 4] << (t % 4 * 2) >= 0x40 {
                end += block_len(set);
                (0..unused[2]).for_each(|bit| assert_malformed(end - 1, 1 << bit));
            }
        }
    }
}

/// The last response ends in `aux`, the masked key, a view and a commitment.
#[test]
fn a_padding_bit_in_picnic3() {
    for (set, view_len, digest_len, unused_of_key) in
        [(Picnic3L1, 65, 32, 7), (Picnic3L5, 128, 64, 1)]
    {
        let key = key(set, Options::new());
        let signature = sign_deterministic(&key, MESSAGE);
        let view = signature.len() - digest_len - 1;
        let (masked_key, aux) = (view - view_len, view - view_len - block_len(set));
        for (at, unused) in [(view, 4), (masked_key, unused_of_key), (aux, 4)] {
            for bit in 0..unused {
                let verdict =
                    key.verifying_key().verify_message(MESSAGE, &changed(&signature, at, 1 << bit));
                assert_eq!(verdict, Err(Error::SignatureEncoding), "{set}, byte {at}, bit {bit}");
            }
        }
    }
}
