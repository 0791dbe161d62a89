//! The command's reading of key files, which also tells their families and kinds apart.

use std::sync::LazyLock;

use base64ct::{Base64, Encoding};
use tatu::fuzzing::{
    Forms, algorithms, is_protected, is_secret_key, open_secret_key, read_public_key,
};
use tatu_fuzz::{Input, der};

use crate::{ecc, lms, perk, picnic, xmss};

/// The input is put in PEM under one of these, if it says so, since few changes to base64 make sense.
const LABELS: [&str; 7] = [
    "PUBLIC KEY",
    "CERTIFICATE",
    "PRIVATE KEY",
    "TATU PERK PUBLIC KEY",
    "TATU PERK PRIVATE KEY",
    "TATU PICNIC PUBLIC KEY",
    "TATU PICNIC PRIVATE KEY",
];

/// A choice of no label, or of no `--alg`.
const NONE: u8 = 255;

static ALGORITHMS: LazyLock<Vec<String>> = LazyLock::new(algorithms);

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let (key, header) = (perk::key("PERK-I-fast3".parse().unwrap()), b"\x01\x11PERK-v1.1-I-fast3");
    let bodies =
        [key.verifying_key().as_bytes(), &key.to_bytes()].map(|key| [header, key].concat());
    let spki = xmss::seeds().swap_remove(1);
    let signed = der(0x30, &[&[2, 1, 1], &[0x30, 0].repeat(4), &spki]);
    let certificate = der(0x30, &[&signed, &[0x30, 0, 3, 1, 0]]);
    let named = |name: &str| ALGORITHMS.iter().position(|known| known == name).unwrap() as u8;
    let mut seeds = vec![
        (0, NONE, spki),
        (1, NONE, certificate),
        (2, NONE, ecc::files().swap_remove(0)),
        (3, NONE, bodies[0].clone()),
        (4, NONE, bodies[1].clone()),
        (NONE, NONE, pem(LABELS[4], &bodies[1])),
        (NONE, named("P-256"), ecc::raw_seeds().swap_remove(1)),
        (NONE, named("PERK-I-fast3"), key.verifying_key().as_bytes().to_vec()),
        (NONE, named("LMS-SHA256_M32_H10_W8"), lms::seeds().swap_remove(1)),
        (NONE, named("XMSS-SHA2_10_256"), hex::encode(&xmss::seeds()[0]).into()),
    ];
    let (key, header) = (picnic::key("picnic-L1-FS".parse().unwrap()), b"\x01\x0cpicnic-L1-FS");
    seeds.extend([
        (5, NONE, [header, key.verifying_key().as_bytes()].concat()),
        (6, NONE, [header, &key.to_bytes()[..]].concat()),
        (NONE, NONE, key.to_bytes().to_vec()),
    ]);
    seeds.extend(
        [ecc::files(), xmss::seeds(), lms::seeds()]
            .concat()
            .into_iter()
            .map(|file| (NONE, NONE, file)),
    );
    seeds.into_iter().map(|(label, name, file)| [vec![label, name], file].concat()).collect()
}

pub(crate) fn check(mut input: Input) {
    let (label, named) =
        (LABELS.get(input.below(256)), ALGORITHMS.get(input.below(256)).map(String::as_str));
    let file = label.map_or(input.0.to_vec(), |label| pem(label, input.0));
    match read_public_key(&file, named) {
        Ok(key) => {
            assert!(named.is_none_or(|named| named == key.0));
            check_forms(&key);
        }
        Err(message) => assert!(message.contains('\n'), "no advice in: {message}"),
    }
    if let Some(key) = open_secret_key(&file) {
        assert!(is_protected(&file), "an output could replace this key");
        check_forms(&key);
    }
}

fn check_forms(written: &Forms) {
    let (algorithm, raw, pem) = written;
    assert_eq!(read_public_key(pem.as_bytes(), None).as_ref(), Ok(written));
    // Made-up bytes can pass for DER or for text, and are then read as that.
    if let Ok(again) = read_public_key(raw, Some(algorithm)) {
        assert_eq!(&again, written);
    }
    assert!(!is_secret_key(pem.as_bytes()));
}

fn pem(label: &str, body: &[u8]) -> Vec<u8> {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", Base64::encode_string(body))
        .into()
}
