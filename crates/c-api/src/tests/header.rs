//! The header's names and lengths, which `generate-header` works out without the Rust code.

use std::collections::BTreeSet;

use tatu_ecc::{Curve, Point, Scalar};

use super::*;

const HEADER: &str = include_str!("../../include/tatu.h");

pub(super) fn constant(name: &str) -> usize {
    let start = format!("#define {name} ");
    HEADER.lines().find_map(|line| line.strip_prefix(&start)).expect(name).parse().unwrap()
}

fn name_in_c(set: impl ToString) -> String {
    format!("TATU_{}", set.to_string().to_uppercase().replace(['-', '/'], "_"))
}

/// The set's algorithm, and a key and a signature of zeros. The header must have the `lengths` too.
fn declared(set: impl ToString, lengths: [usize; 2]) -> Signed {
    let name = name_in_c(set);
    let found = ["KEY", "SIGNATURE"].map(|part| constant(&format!("{name}_{part}_LEN")));
    assert_eq!(found, lengths, "{name}");
    let algorithm = FOR_MESSAGES.iter().chain(LMS).find(|it| it.0 == name).expect(&name).1;
    Signed { algorithm, key: vec![0; lengths[0]], signature: vec![0; lengths[1]] }
}

#[test]
fn it_declares_exactly_the_algorithms_that_are_defined() {
    let for_messages = FOR_MESSAGES.iter().chain(LMS).map(|it| format!("tatu_algorithm {};", it.0));
    let for_digests = FOR_DIGESTS.iter().map(|it| format!("tatu_digest_algorithm {};", it.0));
    let declared = HEADER.lines().filter_map(|line| line.strip_prefix("extern const "));
    let defined: BTreeSet<_> = for_messages.chain(for_digests).collect();
    assert_eq!(declared.map(String::from).collect::<BTreeSet<_>>(), defined);
}

#[test]
fn each_xmss_name_stands_for_its_set() {
    for set in tatu_xmss::ParameterSet::all() {
        let Signed { algorithm, mut key, signature } =
            declared(set, [set.public_key_len(), set.signature_len()]);
        assert_eq!(verify(algorithm, &key, b"", &signature), TATU_BAD_KEY, "{set}");
        key[3] = set.oid() as u8;
        assert_eq!(verify(algorithm, &key, b"", &signature), TATU_INVALID, "{set}");
    }
}

#[test]
fn each_slh_dsa_name_stands_for_its_set() {
    for set in tatu_slh_dsa::ParameterSet::all() {
        let Signed { algorithm, key, signature } =
            declared(set, [set.public_key_len(), set.signature_len()]);
        assert_eq!(verify(algorithm, &key, b"", &signature), TATU_INVALID, "{set}");

        let name = name_in_c(set) + "_DIGEST";
        let algorithm = FOR_DIGESTS.iter().find(|it| it.0 == name).expect(&name).1;
        let code = digests::verify(algorithm, TATU_HASH_SHA256, [&key, &[0; 32], &signature, b""]);
        assert_eq!(code, TATU_INVALID, "{set}");
    }
}

#[test]
fn each_lms_name_stands_for_its_codes() {
    use tatu_lms::{Level, ParameterSet};

    for level in Level::all() {
        let set = ParameterSet::from(level);
        let Signed { algorithm, mut key, mut signature } =
            declared(set, [set.public_key_len(), set.signature_len()]);
        assert_eq!(key.len() - constant("TATU_HSS_COUNT_LEN"), level.bare_public_key_len());
        let (lms_code, ots_code) = (level.lms_code() as u8, level.ots_code() as u8);
        let path_start = signature.len() - level.height() as usize * level.hash_len();
        (key[3], key[7], key[11]) = (1, lms_code, ots_code);
        (signature[11], signature[path_start - 1]) = (ots_code, lms_code);
        for algorithm in [algorithm, &TATU_LMS_ANY] {
            assert_eq!(verify(algorithm, &key, b"", &signature), TATU_INVALID, "{set}");
        }
    }
    let tallest = || Level::all().map(|level| ParameterSet::new(&[level; 8]).unwrap());
    let longest = |length: fn(ParameterSet) -> usize| tallest().map(length).max().unwrap();
    assert_eq!(constant("TATU_LMS_MAX_KEY_LEN"), longest(ParameterSet::public_key_len));
    assert_eq!(constant("TATU_LMS_MAX_SIGNATURE_LEN"), longest(ParameterSet::signature_len));
}

#[test]
fn each_curve_has_its_lengths() {
    fn check<C: Curve>(name: &str) {
        let length = |part| constant(&format!("TATU_{name}_{part}_LEN"));
        let point = Point::<C>::generator();
        assert_eq!(length("KEY"), point.to_uncompressed_bytes().len());
        assert_eq!(length("COMPRESSED_KEY"), point.to_compressed_bytes().len());
        assert_eq!(length("BARE_KEY"), size_of::<[C::FieldBytes; 2]>());
        let largest = (-Scalar::<C>::reduce(&[1])).to_be_bytes();
        let signature = ecdsa::Signature::<C>::from_integers(largest.as_ref(), largest.as_ref());
        let signature = signature.unwrap();
        assert_eq!(length("FIXED_SIGNATURE"), signature.to_bytes().len());
        assert_eq!(length("MAX_SIGNATURE"), signature.to_der().len());
    }
    check::<P256>("P256");
    check::<P384>("P384");
    check::<P521>("P521");
}
