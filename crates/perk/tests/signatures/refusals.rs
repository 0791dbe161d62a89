//! What must not verify or parse.

use std::sync::LazyLock;

use proptest::prelude::*;
use shake::{ExtendableOutput, Shake128};
use tatu_perk::ParameterSet::{self, IFast3, IFast3V1_0, IShort3};
use tatu_perk::{Error, Options, Signature, SigningKey, VerifyingKey};
use tatu_testkit::TestRng;

use crate::{MESSAGE, signed};

static FAST: LazyLock<(SigningKey, Signature)> = LazyLock::new(|| signed(IFast3, Options::new()));

// Where the parts of an I-fast3 signature start.
const VECTORS: usize = 96 + 30 * (32 + 5 * 16);
const PAIRS: usize = VECTORS + 2963;

/// `bytes` with the `width` bits from `bit` on replaced by `value`.
fn with_bits(bytes: &[u8], bit: usize, width: usize, value: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (i, at) in (bit..bit + width).enumerate() {
        bytes[at / 8] = bytes[at / 8] & !(1 << (at % 8)) | ((value >> i & 1) as u8) << (at % 8);
    }
    bytes
}

fn flipped(bytes: &[u8], bit: prop::sample::Index) -> Vec<u8> {
    let bit = bit.index(8 * bytes.len());
    with_bits(bytes, bit, 1, usize::from(!bytes[bit / 8] >> (bit % 8)))
}

proptest! {
    #![proptest_config(tatu_testkit::seeded(48))]

    #[test]
    fn one_changed_bit_is_refused(bit: prop::sample::Index) {
        let (key, signature) = (FAST.0.verifying_key(), &FAST.1);
        prop_assert!(key.verify(MESSAGE, &flipped(signature, bit)).is_err());
        prop_assert!(key.verify(&flipped(MESSAGE, bit), signature).is_err());
        let other = VerifyingKey::from_bytes(IFast3, &flipped(key.as_bytes(), bit));
        prop_assert!(other.and_then(|other| other.verify(MESSAGE, signature)).is_err());
        let secret = SigningKey::from_bytes(IFast3, &flipped(&FAST.0.to_bytes(), bit));
        prop_assert_eq!(secret.unwrap_err(), Error::KeyMismatch);
    }
}

#[test]
fn malformed_signatures_are_named() {
    let (key, signature) = (FAST.0.verifying_key(), &FAST.1);
    for (what, bit, width, value) in [
        ("an entry of 1021", 8 * VECTORS, 10, 1021),
        ("padding after the vectors", 8 * PAIRS - 1, 1, 1),
        ("padding after the pairs", 8 * signature.len() - 1, 1, 1),
        ("a first entry of n", 8 * PAIRS, 13, 79),
        ("a second entry of n", 8 * PAIRS, 13, 79 * 90),
        ("a repeated entry", 8 * PAIRS, 13, 5 + 5 * 90),
    ] {
        let verdict = key.verify(MESSAGE, &with_bits(signature, bit, width, value));
        assert_eq!(verdict, Err(Error::SignatureEncoding), "{what}");
    }
    let (key, signature) = signed(IShort3, Options::new());
    let huge_rank = with_bits(&signature, 8 * signature.len() - 8, 8, 0xff);
    assert_eq!(key.verifying_key().verify(MESSAGE, &huge_rank), Err(Error::SignatureEncoding));
}

#[test]
fn a_hidden_first_party_must_show_the_identity() {
    let mut rng = TestRng::new("hidden");
    // An even round's permutation starts a pair.
    let (signature, round) = std::iter::repeat_with(|| FAST.0.sign(&mut rng, MESSAGE).unwrap())
        .find_map(|signature| {
            let mut alphas = [0; 60];
            Shake128::digest_xof([&signature[64..80], &[4]].concat(), &mut alphas);
            let round = (0..30).step_by(2).find(|round| alphas[2 * round] % 32 == 0)?;
            Some((signature, round))
        })
        .unwrap();
    let first_pair = 8 * PAIRS + round * 79 / 2 * 13;
    assert_eq!(with_bits(&signature, first_pair, 13, 90), *signature);
    let verdict = FAST.0.verifying_key().verify(MESSAGE, &with_bits(&signature, first_pair, 13, 1));
    assert_eq!(verdict, Err(Error::InvalidSignature));
}

#[test]
fn public_keys_have_one_encoding() {
    let bytes = FAST.0.verifying_key().as_bytes();
    for malformed in [with_bits(bytes, 8 * 148 - 6, 1, 1), with_bits(bytes, 8 * 16, 10, 1021)] {
        assert_eq!(VerifyingKey::from_bytes(IFast3, &malformed), Err(Error::KeyEncoding));
    }
    let short = SigningKey::from_bytes(IFast3, bytes).unwrap_err();
    assert_eq!(short, Error::KeyLength { expected: 164, found: 148 });
}

#[test]
fn other_sets_and_versions_are_refused() {
    let (key, signature) = &*FAST;
    assert_eq!(
        SigningKey::from_bytes(IFast3V1_0, &key.to_bytes()).unwrap_err(),
        Error::KeyMismatch
    );
    let same_bytes = VerifyingKey::from_bytes(IFast3V1_0, key.verifying_key().as_bytes()).unwrap();
    assert_eq!(same_bytes.verify(MESSAGE, signature), Err(Error::InvalidSignature));
    let mut rng = TestRng::new("other sets");
    for set in ParameterSet::all() {
        let other = SigningKey::generate(set, &mut rng).unwrap();
        for bytes in [&[][..], signature, &rng.bytes(set.signature_len())] {
            assert!(other.verifying_key().verify(MESSAGE, bytes).is_err(), "{set}");
        }
    }
}
