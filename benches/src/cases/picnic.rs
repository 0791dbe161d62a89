//! Picnic with 32-byte messages, in the deterministic form that its other implementations have. Keys
//! start as bytes, so checking a secret key is timed.

use std::hint::black_box;

use tatu_picnic::hazmat::{key_from_bytes, key_from_seeds, sign_deterministic};
use tatu_picnic::{Options, ParameterSet, SigningKey, VerifyingKey};

use super::keccak_floor::KeccakCalls;
use crate::{Case, Work};

const MESSAGE: &[u8] = &[0x5a; 32];

/// The Keccak-f calls of signing and of verifying, in the order of [`ParameterSet::all`]: those
/// that can share lanes, and those in the chains of the seeds' stream and of the challenge.
const KECCAK_CALLS: [[(usize, usize); 2]; 12] = [
    [(2628, 254), (1752, 191)],
    [(3942, 631), (2628, 568)],
    [(2628, 258), (1752, 195)],
    [(5593, 701), (3725, 526)],
    [(9541, 1753), (6348, 1578)],
    [(4935, 701), (3290, 526)],
    [(9198, 1241), (6132, 931)],
    [(14_454, 3035), (9636, 2725)],
    [(7446, 1241), (4956, 931)],
    [(11_252, 52), (9319, 51)],
    [(28_919, 153), (23_768, 152)],
    [(45_690, 289), (35_780, 288)],
];

pub(super) fn cases() -> Vec<Case> {
    type Job = fn(ParameterSet, Options) -> Work;
    let jobs: [(_, Job); 2] = [("sign", sign), ("verify", verify)];
    let mut cases = Vec::new();
    for (set, calls) in ParameterSet::all().zip(KECCAK_CALLS) {
        for ((job, work), (independent, chained)) in jobs.into_iter().zip(calls) {
            let case = |suffix: &str, options: Options| {
                let name = format!("picnic/{set}/{job}{suffix}");
                Case::new(name, move |backend| work(set, options.backend(backend)))
            };
            let mut serial = case("", Options::new());
            KeccakCalls { independent, chained }.add_to(&mut serial);
            cases.extend([serial, case("/2t", Options::new().parallel())]);
        }
    }
    cases
}

fn key(set: ParameterSet) -> SigningKey {
    key_from_seeds(set, &vec![0x80; set.public_key_len() - 1], Options::new()).expect("two blocks")
}

fn sign(set: ParameterSet, options: Options) -> Work {
    let secret = key(set).to_bytes();
    Work::repeating(move || {
        let key = key_from_bytes(set, black_box(&secret), options).expect("its own bytes");
        sign_deterministic(&key, black_box(MESSAGE))
    })
}

fn verify(set: ParameterSet, options: Options) -> Work {
    let signature = sign(set, options).output();
    let public = key(set).verifying_key().as_bytes().to_vec();
    let accepts = move |message: &[u8]| {
        VerifyingKey::from_bytes_with(set, black_box(&public), options)
            .and_then(|key| key.verify_message(message, black_box(&signature)))
            .is_ok()
    };
    assert!(!accepts(b"another"), "a signature was accepted for another message");
    Work::repeating(move || {
        assert!(accepts(black_box(MESSAGE)), "the signature was refused");
        MESSAGE
    })
}
