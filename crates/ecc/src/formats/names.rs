//! The names that [`Error`](crate::Error) gives to the curves, algorithms and formats that are not read.

use der::asn1::ObjectIdentifier as Oid;

const CURVES: &[(Oid, &str)] = &[
    (Oid::new_unwrap("1.2.840.10045.3.1.1"), "P-192"),
    (Oid::new_unwrap("1.3.132.0.33"), "P-224"),
    (Oid::new_unwrap("1.3.132.0.10"), "secp256k1"),
    (Oid::new_unwrap("1.3.132.0.1"), "sect163k1"),
    (Oid::new_unwrap("1.3.132.0.15"), "sect163r2"),
    (Oid::new_unwrap("1.3.132.0.26"), "sect233k1"),
    (Oid::new_unwrap("1.3.132.0.27"), "sect233r1"),
    (Oid::new_unwrap("1.3.132.0.16"), "sect283k1"),
    (Oid::new_unwrap("1.3.132.0.17"), "sect283r1"),
    (Oid::new_unwrap("1.3.132.0.36"), "sect409k1"),
    (Oid::new_unwrap("1.3.132.0.37"), "sect409r1"),
    (Oid::new_unwrap("1.3.132.0.38"), "sect571k1"),
    (Oid::new_unwrap("1.3.132.0.39"), "sect571r1"),
    (Oid::new_unwrap("1.3.36.3.3.2.8.1.1.7"), "brainpoolP256r1"),
    (Oid::new_unwrap("1.3.36.3.3.2.8.1.1.11"), "brainpoolP384r1"),
    (Oid::new_unwrap("1.3.36.3.3.2.8.1.1.13"), "brainpoolP512r1"),
    (Oid::new_unwrap("1.2.156.10197.1.301"), "SM2"),
];

const ALGORITHMS: &[(Oid, &str)] = &[
    (Oid::new_unwrap("1.2.840.113549.1.1.1"), "RSA"),
    (Oid::new_unwrap("1.2.840.113549.1.1.10"), "RSA-PSS"),
    (Oid::new_unwrap("1.2.840.10040.4.1"), "DSA"),
    (Oid::new_unwrap("1.2.840.113549.1.3.1"), "DH"),
    (Oid::new_unwrap("1.2.840.10046.2.1"), "DH"),
    (Oid::new_unwrap("1.3.101.110"), "X25519"),
    (Oid::new_unwrap("1.3.101.111"), "X448"),
    (Oid::new_unwrap("1.3.101.112"), "Ed25519"),
    (Oid::new_unwrap("1.3.101.113"), "Ed448"),
    (Oid::new_unwrap("2.16.840.1.101.3.4.3.17"), "ML-DSA-44"),
    (Oid::new_unwrap("2.16.840.1.101.3.4.3.18"), "ML-DSA-65"),
    (Oid::new_unwrap("2.16.840.1.101.3.4.3.19"), "ML-DSA-87"),
];

/// Words that give a text format away.
const TEXT_FORMATS: &[(&str, &str)] = &[
    ("PuTTY-User-Key-File", "PuTTY"),
    ("ecdsa-sha2-nistp", "OpenSSH"),
    ("ssh-ed25519 ", "OpenSSH"),
    ("ssh-rsa ", "OpenSSH"),
    ("BEGIN SSH2 ", "SSH2"),
    ("PGP PRIVATE KEY", "OpenPGP"),
    ("PGP PUBLIC KEY", "OpenPGP"),
    ("\"kty\"", "JWK"),
];

pub(super) fn curve(oid: Oid) -> Option<&'static str> {
    look_up(CURVES, oid)
}

pub(super) fn algorithm(oid: Oid) -> Option<&'static str> {
    look_up(ALGORITHMS, oid)
}

/// For text in which no key was found.
pub(super) fn text_format(text: &[u8]) -> Option<&'static str> {
    let occurs = |word: &str| text.windows(word.len()).any(|window| window == word.as_bytes());
    TEXT_FORMATS.iter().find(|(word, _)| occurs(word)).map(|&(_, name)| name)
}

fn look_up(table: &[(Oid, &'static str)], oid: Oid) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == oid).map(|&(_, name)| name)
}
