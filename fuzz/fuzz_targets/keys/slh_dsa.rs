//! An SLH-DSA secret key is accepted just if its root is its own, and a key file is read back as it
//! was written.

use tatu_fuzz::{Input, noise};
use tatu_slh_dsa::pkcs8::{DecodePrivateKey, EncodePrivateKey};
use tatu_slh_dsa::spki::{DecodePublicKey, EncodePublicKey};
use tatu_slh_dsa::{Mode, Options, ParameterSet, SigningKey, VerifyingKey, hazmat};

/// The root of a small set's key takes too long to check for every input.
const RAW_SETS: [ParameterSet; 3] =
    [ParameterSet::Sha2_128f, ParameterSet::Sha2_192f, ParameterSet::Shake128f];

pub(crate) fn key(set: ParameterSet) -> SigningKey {
    hazmat::key_from_seeds(set, &noise(3 * set.seed_len()), Options::new()).unwrap()
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let forms = |((number, set), mode)| {
        let key = key(set).restricted_to(mode);
        let (secret, public) = (key.to_pkcs8_der(), key.verifying_key().to_public_key_der());
        [&key.to_bytes(), secret.unwrap().as_bytes(), public.unwrap().as_bytes()]
            .map(|bytes| [&[number], bytes].concat())
    };
    (0..).zip(RAW_SETS).zip([Mode::Pure, Mode::PreHash, Mode::Pure]).flat_map(forms).collect()
}

pub(crate) fn check(mut input: Input) {
    let (set, bytes) = (input.choose(&RAW_SETS), input.0);
    assert_eq!(VerifyingKey::from_bytes(set, bytes).is_ok(), bytes.len() == set.public_key_len());
    let derived = bytes.get(..3 * set.seed_len()).filter(|_| bytes.len() == set.secret_key_len());
    let derived = derived.map(|seeds| hazmat::key_from_seeds(set, seeds, Options::new()).unwrap());
    assert_eq!(
        SigningKey::from_bytes(set, bytes).ok().map(|key| key.to_bytes()),
        derived.map(|key| key.to_bytes()).filter(|derived| **derived == bytes)
    );

    if let Ok(key) = VerifyingKey::<ParameterSet>::from_public_key_der(bytes) {
        assert_eq!(key.to_public_key_der().unwrap().as_bytes(), bytes);
    }
    // PKCS#8 has optional fields, which are not written again.
    if let Ok(key) = SigningKey::<ParameterSet>::from_pkcs8_der(bytes) {
        let der = key.to_pkcs8_der().unwrap();
        let again = SigningKey::<ParameterSet>::from_pkcs8_der(der.as_bytes()).unwrap();
        assert_eq!(
            (again.to_bytes(), again.verifying_key()),
            (key.to_bytes(), key.verifying_key())
        );
    }
}
