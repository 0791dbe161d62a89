//! A Picnic key is accepted just if it is what key generation writes.

use tatu_fuzz::{Input, noise};
use tatu_picnic::hazmat::{key_from_bytes, key_from_seeds};
use tatu_picnic::{Options, ParameterSet, SigningKey, VerifyingKey};

pub(crate) fn key(set: ParameterSet) -> SigningKey {
    key_from_seeds(set, &noise(set.public_key_len() - 1), Options::new()).unwrap()
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let forms = |(number, set)| {
        let key = key(set);
        [&key.to_bytes(), key.verifying_key().as_bytes()].map(|bytes| [&[number], bytes].concat())
    };
    (0..).zip(ParameterSet::all()).flat_map(forms).collect()
}

pub(crate) fn check(mut input: Input) {
    let (set, bytes) = (input.choose(&Vec::from_iter(ParameterSet::all())), input.0);
    let len = set.secret_key_len() - set.public_key_len();
    let generate = |seeds: &[u8]| key_from_seeds(set, seeds, Options::new()).unwrap().to_bytes();

    // Key generation clears the padding of the two blocks that it is given.
    let public = (bytes.len() == set.public_key_len()).then(|| generate(&bytes[1..]));
    let public = public.map(|key| [&key[..1 + len], &key[1 + 2 * len..]].concat());
    assert_eq!(
        VerifyingKey::from_bytes(set, bytes).ok().map(|key| key.as_bytes().to_vec()),
        public.filter(|public| public == bytes)
    );

    let secret = (bytes.len() == set.secret_key_len())
        .then(|| generate(&[&bytes[1..][..len], &bytes[1 + 2 * len..]].concat()))
        .filter(|secret| **secret == bytes);
    assert_eq!(key_from_bytes(set, bytes, Options::new()).ok().map(|key| key.to_bytes()), secret);
    let may_sign = secret.is_some() && !set.is_verify_only();
    assert_eq!(SigningKey::from_bytes(set, bytes).is_ok(), may_sign);
}
