//! The secret keys of other programs.

use std::ops::ControlFlow;

use tatu_xmss::hazmat::{self, Derivation, ImportError, import_foreign};
use tatu_xmss::{Options, SigningKey};

use crate::{SET, key, key_of, seeds};

/// OID, index, SK_SEED, SK_PRF, root, PUB_SEED and `state` bytes.
fn raw_key(key: &SigningKey, index: &[u8], state: usize) -> Vec<u8> {
    let (set, public) = (key.verifying_key().parameter_set(), key.verifying_key().as_bytes());
    let secrets = &seeds(set, 0)[..2 * set.hash_len()];
    [&public[..4], index, secrets, &public[4..], &vec![9; state]].concat()
}

fn botan_key(key: &SigningKey, index: u32, derivation: &[u8]) -> Vec<u8> {
    let wrap = |tag: u8, body: &[u8]| [&[tag, 0x81, body.len() as u8], body].concat();
    let (public, seeds) = (key.verifying_key(), seeds(key.verifying_key().parameter_set(), 0));
    let fields =
        [public.as_bytes(), &index.to_be_bytes(), &seeds[32..64], &seeds[..32], derivation];
    let header = hex::decode("020100300b060904007f000f01010d00").unwrap();
    wrap(0x30, &[header, wrap(4, &wrap(4, &fields.concat()))].concat())
}

/// Imports `bytes` as `key`, and returns the index and derivation.
fn import_as(key: &SigningKey, bytes: &[u8]) -> Result<(u64, Derivation), ImportError> {
    // No wrong guess may start on a tall tree.
    let options = Options::new().progress(|progress| match progress.total {
        ..=1024 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    let imported = import_foreign(bytes, None, &options)?;
    assert_eq!(*hazmat::export_secret(&imported.key), *hazmat::export_secret(key));
    Ok((imported.next_index, imported.derivation))
}

#[test]
fn botan_keys_import_with_their_index_and_derivation() {
    let [legacy, current] = [Derivation::Legacy, Derivation::Sp800_208]
        .map(|derivation| key_of("XMSS-SHA2_10_256", 0, derivation));
    assert_eq!(import_as(&legacy, &botan_key(&legacy, 5, &[])), Ok((5, Derivation::Legacy)));
    assert_eq!(import_as(&legacy, &botan_key(&legacy, 0, &[1])), Ok((0, Derivation::Legacy)));
    let bytes = botan_key(&current, 1024, &[2]);
    assert_eq!(import_as(&current, &bytes), Ok((1024, Derivation::Sp800_208)));

    let refusal = |bytes: &[u8]| import_as(&current, bytes).unwrap_err();
    assert_eq!(refusal(&botan_key(&current, 1025, &[2])), ImportError::IndexOutOfRange);
    assert_eq!(refusal(&botan_key(&current, 0, &[2, 0])), ImportError::Length);
    assert_eq!(refusal(&current.verifying_key().to_spki_der()), ImportError::Unrecognised);
    let encrypted = hex::decode("3011300b06092a864886f70d01050d04020102").unwrap();
    assert_eq!(refusal(&encrypted), ImportError::Encrypted);
    let ed25519 = hex::decode("300e020100300506032b657004020400").unwrap();
    assert_eq!(refusal(&ed25519), ImportError::OtherAlgorithm);
    for length in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..length]), ImportError::Unrecognised);
    }
}

#[test]
fn raw_keys_import_as_the_right_scheme() {
    // OID 2 is also XMSS-SHA2_16_256, and OID 1 also XMSSMT-SHA2_20/2_256.
    for derivation in [Derivation::Sp800_208, Derivation::Legacy] {
        let key = key_of(SET, 0, derivation);
        for state in [0, 77, 10_807] {
            assert_eq!(import_as(&key, &raw_key(&key, &[0, 0, 7], state)), Ok((7, derivation)));
        }
    }
    let single = key_of("XMSS-SHA2_10_256", 0, Derivation::Sp800_208);
    for state in [0, 77, 1241] {
        assert_eq!(import_as(&single, &raw_key(&single, &[0, 0, 1, 2], state)).unwrap().0, 258);
    }
    let wide = key_of("XMSSMT-SHA2_40/8_256", 0, Derivation::Sp800_208);
    assert_eq!(import_as(&wide, &raw_key(&wide, &[255; 5], 0)).unwrap().0, (1 << 40) - 1);
    let mut wiped = raw_key(&wide, &[255; 5], 0);
    wiped[9..].fill(0);
    assert_eq!(import_as(&wide, &wiped), Err(ImportError::Exhausted));
}

#[test]
fn bad_raw_keys_are_refused_by_name() {
    let key = key(0);
    assert_eq!(import_as(&key, &raw_key(&key, &[255; 3], 0)), Err(ImportError::Exhausted));
    assert_eq!(import_as(&key, &raw_key(&key, &[16, 0, 1], 0)), Err(ImportError::IndexOutOfRange));
    for state in [0, 10_807] {
        let mut damaged = raw_key(&key, &[0; 3], state);
        damaged[20] ^= 1;
        assert_eq!(import_as(&key, &damaged), Err(ImportError::RootMismatch));
    }
    let bytes = raw_key(&key, &[0; 3], 0);
    for length in 4..bytes.len() {
        assert_eq!(import_as(&key, &bytes[..length]), Err(ImportError::Length));
    }
    let named = |set: &str| import_foreign(&bytes, set.parse().ok(), &Options::new()).map(drop);
    assert_eq!(named(SET), Ok(()));
    assert_eq!(named("XMSS-SHA2_10_256"), Err(ImportError::OtherParameterSet));
}

#[test]
fn wolfssls_keys_have_no_oid() {
    let key = key(0);
    let (public, set) = (key.verifying_key().as_bytes(), SET.parse().ok());
    let wolfssl = &raw_key(&key, &[0, 0, 7], 900)[4..];
    assert_eq!(import_foreign(wolfssl, set, &Options::new()).unwrap().next_index, 7);
    let wolfboot = [wolfssl, public].concat();
    assert_eq!(import_as(&key, &wolfboot), Ok((7, Derivation::Sp800_208)));
    let other = import_foreign(&wolfboot, "XMSS-SHA2_10_256".parse().ok(), &Options::new());
    assert_eq!(other.unwrap_err(), ImportError::OtherParameterSet);
}

#[test]
fn the_reference_code_once_had_the_public_seed_before_the_root() {
    let key = key_of(SET, 0, Derivation::Legacy);
    let mut bytes = raw_key(&key, &[0, 0, 9], 0);
    bytes[4 + 3 + 64..].rotate_left(32);
    assert_eq!(import_as(&key, &bytes), Ok((9, Derivation::Legacy)));
}

#[test]
fn a_wiped_key_is_exhausted_whatever_its_index_and_builds_no_tree() {
    let no_tree = Options::new().progress(|_| panic!("a tree is being built"));
    for index in [0u32, 1024, u32::MAX] {
        for state in [0, 1241] {
            let bytes = [&[0, 0, 0, 1], &index.to_be_bytes()[..], &vec![0; 128 + state]].concat();
            for set in [None, "XMSS-SHA2_10_256".parse().ok()] {
                let refusal = import_foreign(&bytes, set, &no_tree).unwrap_err();
                assert_eq!(refusal, ImportError::Exhausted);
            }
        }
    }
}

#[test]
fn bouncy_castles_keys_are_refused_by_name() {
    let wrap = |tag: u8, body: &[u8]| [&[tag, body.len() as u8], body].concat();
    let algorithms = [
        "060a2b0601040181b01a0202",         // its own OID for XMSS
        "060a2b0601040181b01a0203",         // and for XMSS^MT
        "06082b06010505070622",             // RFC 9802's
        "060904007f000f01010d003003020100", // Botan's, with parameters
    ];
    for algorithm in algorithms {
        let algorithm = wrap(0x30, &hex::decode(algorithm).unwrap());
        let key = wrap(0x30, &[&[2, 1, 0], &algorithm[..], &wrap(4, &[9; 60])].concat());
        let refusal = import_foreign(&key, None, &Options::new()).unwrap_err();
        assert_eq!(refusal, ImportError::BouncyCastle);
    }
}
