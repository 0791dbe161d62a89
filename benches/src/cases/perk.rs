//! PERK v1.1 with 32-byte messages. Keys start as bytes, so their expansion is timed.

use std::convert::Infallible;
use std::hint::black_box;

use tatu_perk::rand_core::{TryCryptoRng, TryRng, utils};
use tatu_perk::{Options, ParameterSet, SigningKey, VerifyingKey, Version};

use super::keccak_floor::KeccakCalls;
use crate::{Case, Work};

const MESSAGE: &[u8] = &[0x5a; 32];

/// Mean Keccak-f calls, without key expansion: those that can share lanes (trees, PRGs and
/// commitments) in signing and in verifying, and those in the chains of h1 and h2.
const KECCAK_CALLS: [(&str, usize, usize, usize); 5] = [
    ("I-fast3", 3855, 3614, 235 + 1117),
    ("I-short3", 20706, 20485, 1211 + 5950),
    ("III-fast3", 9104, 8637, 704 + 3172),
    ("V-fast3", 20244, 19128, 1796 + 7919),
    ("V-short5", 98274, 97372, 8461 + 39468),
];

pub(super) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for set in ParameterSet::all().filter(|set| set.version() == Version::V1_1) {
        let case = |job: &str, options: Options, work: fn(ParameterSet, Options) -> Work| {
            let name = format!("perk/{}/{job}", set.name());
            Case::new(name, move |backend| work(set, options.backend(backend)))
        };
        let serial = Options::new();
        let mut signing = case("sign", serial, sign);
        let mut verifying = case("verify", serial, verify);
        if let Some(&(_, to_sign, to_verify, chained)) =
            KECCAK_CALLS.iter().find(|row| row.0 == set.name())
        {
            for (case, independent) in [(&mut signing, to_sign), (&mut verifying, to_verify)] {
                KeccakCalls { independent, chained }.add_to(case);
            }
        }
        cases.extend([case("keygen", serial, keygen), signing, verifying]);
        cases.push(case("sign/2t", serial.parallel(), sign));
        cases.push(case("verify/2t", serial.parallel(), verify));
    }
    cases
}

fn key(set: ParameterSet, options: Options) -> SigningKey {
    SigningKey::generate_with(set, &mut Counter(black_box(0)), options).expect("a key")
}

fn keygen(set: ParameterSet, options: Options) -> Work {
    Work::repeating(move || key(set, options).to_bytes())
}

fn sign(set: ParameterSet, options: Options) -> Work {
    let secret = key(set, options).to_bytes();
    Work::repeating(move || {
        SigningKey::from_bytes_with(set, black_box(&secret), options)
            .and_then(|key| key.sign(&mut Counter(0), black_box(MESSAGE)))
            .expect("a signature")
    })
}

fn verify(set: ParameterSet, options: Options) -> Work {
    let signature = sign(set, options).output();
    let public = key(set, options).verifying_key().as_bytes().to_vec();
    let accepts = move |message: &[u8]| {
        VerifyingKey::from_bytes_with(set, black_box(&public), options)
            .and_then(|key| key.verify(message, black_box(&signature)))
            .is_ok()
    };
    assert!(!accepts(b"another"), "a signature was accepted for another message");
    Work::repeating(move || {
        assert!(accepts(black_box(MESSAGE)), "the signature was refused");
        MESSAGE
    })
}

/// Stands in for a generator: it costs nothing, and gives both sides of a case the same bytes.
struct Counter(u64);

impl TryRng for Counter {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| word as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0 += 1;
        Ok(self.0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

impl TryCryptoRng for Counter {}
