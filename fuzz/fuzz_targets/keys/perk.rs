//! A PERK key is accepted just if it is in its one encoding.

use tatu_fuzz::{Input, noise};
use tatu_perk::{Options, ParameterSet, SigningKey, VerifyingKey, hazmat};

const FIELD_ORDER: usize = 1021;

pub(crate) fn key(set: ParameterSet) -> SigningKey {
    hazmat::key_from_seeds(set, &noise(2 * set.seed_len()), Options::new()).unwrap()
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let forms = |(number, set)| {
        let key = key(set);
        [key.verifying_key().as_bytes(), &key.to_bytes()].map(|bytes| [&[number], bytes].concat())
    };
    (0..).zip(ParameterSet::all()).step_by(5).flat_map(forms).collect()
}

pub(crate) fn check(mut input: Input) {
    let (set, bytes) = (input.choose(&Vec::from_iter(ParameterSet::all())), input.0);
    let public = VerifyingKey::from_bytes(set, bytes);
    let is_canonical = bytes.len() == set.public_key_len() && is_packed(&bytes[set.seed_len()..]);
    assert_eq!(public.ok().as_ref().map(VerifyingKey::as_bytes), is_canonical.then_some(bytes));

    let secret = SigningKey::from_bytes(set, bytes).ok().map(|key| key.to_bytes());
    if bytes.len() == set.secret_key_len() {
        let (secret_seed, rest) = bytes.split_at(set.seed_len());
        let seeds = [&rest[..set.seed_len()], secret_seed].concat();
        let derived = hazmat::key_from_seeds(set, &seeds, Options::new()).unwrap().to_bytes();
        assert_eq!(secret, (*derived == bytes).then_some(derived));
    } else {
        assert_eq!(secret, None);
    }
}

/// Whether `bytes` are field elements of 10 bits, low bit first, and then zeros.
fn is_packed(bytes: &[u8]) -> bool {
    let bits =
        Vec::from_iter((0..8 * bytes.len()).map(|i| usize::from(bytes[i / 8] >> (i % 8) & 1)));
    let (elements, padding) = bits.as_chunks::<10>();
    let value = |bits: &[usize; 10]| bits.iter().rfold(0, |high, bit| 2 * high + bit);
    elements.iter().all(|bits| value(bits) < FIELD_ORDER) && !padding.contains(&1)
}
