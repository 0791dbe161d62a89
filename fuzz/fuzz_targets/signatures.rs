//! No change to a valid signature, its message or its key is accepted, but for ECDSA's `(r, -s)`
//! and LMS's other framing.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tatu_ecc::signature::{Signer, Verifier};
use tatu_ecc::{Backend, Curve, P256, P384, P521, Scalar, Ss1536, ecdsa, ecsdsa};
use tatu_fuzz::{Family, Input, noise, run_family, write_family_seeds};

const FAMILIES: [Family; 2] = [(check_changes, change_seeds), (check_der, der_seeds)];

fuzz_target!(init: write_family_seeds(&FAMILIES), |bytes: &[u8]| run_family(&FAMILIES, bytes));

const MESSAGE: &[u8] = b"firmware 1.0";

/// Takes a key, a message and a signature.
type Verify = Box<dyn Fn(Backend, [&[u8]; 3]) -> bool + Send + Sync>;

struct Signed {
    key: Vec<u8>,
    /// Every signature that may be accepted.
    signatures: Vec<Vec<u8>>,
    verify: Verify,
}

macro_rules! lazily {
    ($($signed:expr,)+) => { [$(LazyLock::new(|| $signed)),+] };
}

/// Every hash function of XMSS, LMS and SLH-DSA, each way that PERK has to pack a permutation, and
/// each of Picnic's proofs, with and without padding.
static SIGNED: [LazyLock<Signed>; 39] = lazily![
    xmss("XMSS-SHA2_10_256"),
    xmss("XMSSMT-SHA2_20/4_192"),
    xmss("XMSSMT-SHA2_20/4_512"),
    xmss("XMSSMT-SHA2_40/8_256"),
    xmss("XMSSMT-SHAKE_20/4_256"),
    xmss("XMSSMT-SHAKE256_20/4_192"),
    lms("LMS-SHA256_M32_H5_W8"),
    lms("LMS-SHA256_M24_H5_W4/H5_W1/H5_W2"),
    lms("LMS-SHAKE_M32_H5_W1/H5_W1"),
    lms("LMS-SHAKE_M24_H5_W2"),
    slh_dsa("SLH-DSA-SHA2-128s"),
    slh_dsa("SLH-DSA-SHA2-192f"),
    slh_dsa("SLH-DSA-SHA2-256f"),
    slh_dsa("SLH-DSA-SHAKE-128f"),
    perk("PERK-I-fast3"),
    perk("PERK-I-fast5"),
    perk("PERK-I-short3"),
    perk("PERK-III-fast3"),
    perk("PERK-V-fast5"),
    perk("PERK-v1.0-I-fast3"),
    perk("PERK-v1.0-I-short5"),
    perk("PERK-v1.0-V-fast3"),
    picnic("picnic-L1-FS"),
    picnic("picnic-L1-UR"),
    picnic("picnic-L1-full"),
    picnic("picnic3-L1"),
    picnic("picnic3-L3"),
    ecdsa::<P256>(true),
    ecdsa::<P256>(false),
    ecdsa::<P384>(true),
    ecdsa::<P384>(false),
    ecdsa::<P521>(true),
    ecdsa::<P521>(false),
    ecdsa::<Ss1536>(true),
    ecdsa::<Ss1536>(false),
    ecsdsa::<P256>(),
    ecsdsa::<P384>(),
    ecsdsa::<P521>(),
    ecsdsa::<Ss1536>(),
];

fn change_seeds() -> Vec<Vec<u8>> {
    (0..SIGNED.len() as u8).map(|number| vec![number, 255, 0, 2, 0, 1, 0, 128, 0, 0]).collect()
}

fn check_changes(mut input: Input) {
    let signed = &SIGNED[input.below(SIGNED.len())];
    let backends = Vec::from_iter(Backend::all());
    let backend = backends[input.below(256).min(backends.len() - 1)];
    let signature = &signed.signatures[input.below(signed.signatures.len())];
    let mut parts = [signed.key.clone(), MESSAGE.to_vec(), signature.clone()];
    while !input.0.is_empty() {
        let part = input.below(8).min(2);
        input.edit(&mut parts[part]);
    }
    let [key, message, signature] = &parts;
    let is_valid =
        *key == signed.key && message == MESSAGE && signed.signatures.contains(signature);
    assert_eq!((signed.verify)(backend, [key, message, signature]), is_valid, "on {backend}");
}

fn xmss(name: &str) -> Signed {
    use tatu_xmss::{Options, ParameterSet, VerifyingKey, hazmat};
    let (set, options): (ParameterSet, _) = (name.parse().unwrap(), Options::new());
    let seeds = noise(3 * set.hash_len());
    let key = hazmat::key_from_seeds(set, &seeds, Default::default(), &options).unwrap();
    let signature = hazmat::sign_at(&key, set.capacity() - 3, MESSAGE, &options).unwrap();
    Signed {
        key: key.verifying_key().as_bytes().to_vec(),
        signatures: vec![signature.into()],
        verify: Box::new(move |backend, [key, message, signature]| {
            let key = VerifyingKey::from_bytes(set.scheme(), key);
            key.and_then(|key| key.with_backend(backend).verify(message, signature)).is_ok()
        }),
    }
}

fn lms(name: &str) -> Signed {
    use tatu_lms::{Options, ParameterSet, Signature, VerifyingKey, bare_signature, fixed, hazmat};
    let (set, options): (ParameterSet, _) = (name.parse().unwrap(), Options::new());
    let key = hazmat::key_from_seeds(set, &noise(set.hash_len() + 16), &options).unwrap();
    let signature = hazmat::sign_at(&key, set.capacity().unwrap() - 3, MESSAGE, &options).unwrap();
    Signed {
        key: key.verifying_key().as_bytes().to_vec(),
        signatures: [&*signature]
            .into_iter()
            .chain(bare_signature(&signature))
            .map(Vec::from)
            .collect(),
        verify: Box::new(move |backend, [key, message, signature]| {
            let is_valid = VerifyingKey::from_bytes(key)
                .and_then(|key| key.with_backend(backend).verify(message, signature))
                .is_ok();
            let is_framed = Signature::try_from(signature).is_ok();
            assert!(!is_valid || is_framed == (signature.len() == set.signature_len()));
            let fixed = fixed::VerifyingKey::from_bytes(fixed::Sha256_M32_H5_W8, key);
            assert!(
                fixed.is_err() || is_valid == fixed.unwrap().verify(message, signature).is_ok()
            );
            // A key that was cut to its bare form is still the key.
            is_valid && key.len() == set.public_key_len()
        }),
    }
}

/// The first byte of the message is taken as its context.
fn slh_dsa(name: &str) -> Signed {
    use tatu_slh_dsa::{Message, Options, ParameterSet, VerifyingKey, hazmat};
    let set: ParameterSet = name.parse().unwrap();
    let key = hazmat::key_from_seeds(set, &noise(3 * set.seed_len()), Options::new()).unwrap();
    let message = Message::new(&MESSAGE[1..]).with_context(&MESSAGE[..1]).unwrap();
    Signed {
        key: key.verifying_key().as_bytes().to_vec(),
        signatures: vec![key.sign_deterministic(message).unwrap().into()],
        verify: Box::new(move |backend, [key, message, signature]| {
            let (context, text) = message.split_at(message.len().min(1));
            let key = VerifyingKey::from_bytes_with(set, key, Options::new().backend(backend));
            key.and_then(|key| {
                key.verify_message(Message::new(text).with_context(context)?, signature)
            })
            .is_ok()
        }),
    }
}

fn perk(name: &str) -> Signed {
    use tatu_perk::{Options, ParameterSet, VerifyingKey, hazmat};
    let set: ParameterSet = name.parse().unwrap();
    let key = hazmat::key_from_seeds(set, &noise(2 * set.seed_len()), Options::new()).unwrap();
    let signature =
        hazmat::sign_with_randomness(&key, &noise(3 * set.seed_len()), MESSAGE).unwrap();
    Signed {
        key: key.verifying_key().as_bytes().to_vec(),
        signatures: vec![signature.into()],
        verify: Box::new(move |backend, [key, message, signature]| {
            let key = VerifyingKey::from_bytes_with(set, key, Options::new().backend(backend));
            key.and_then(|key| key.verify(message, signature)).is_ok()
        }),
    }
}

fn picnic(name: &str) -> Signed {
    use tatu_picnic::{Options, ParameterSet, VerifyingKey, hazmat};
    let set: ParameterSet = name.parse().unwrap();
    let key =
        hazmat::key_from_seeds(set, &noise(set.public_key_len() - 1), Options::new()).unwrap();
    Signed {
        key: key.verifying_key().as_bytes().to_vec(),
        signatures: vec![hazmat::sign_deterministic(&key, MESSAGE).into()],
        verify: Box::new(move |backend, [key, message, signature]| {
            let key = VerifyingKey::from_bytes_with(set, key, Options::new().backend(backend));
            key.and_then(|key| key.verify_message(message, signature)).is_ok()
        }),
    }
}

fn ecdsa<C: Curve>(is_der: bool) -> Signed {
    let key = ecdsa::SigningKey::<C>::from_scalar(Scalar::reduce(&noise(80))).unwrap();
    let signature: ecdsa::Signature<C> = key.sign(MESSAGE);
    let [r, s] = signature.integers();
    let negative = (-Scalar::<C>::reduce(s.as_ref())).to_be_bytes();
    let twin = ecdsa::Signature::from_integers(r.as_ref(), negative.as_ref()).unwrap();
    let write = if is_der { ecdsa::Signature::to_der } else { ecdsa::Signature::to_bytes };
    let read = if is_der { ecdsa::Signature::from_der } else { ecdsa::Signature::from_bytes };
    Signed {
        key: key.public_key().to_compressed_bytes().to_vec(),
        signatures: vec![write(&signature).to_vec(), write(&twin).to_vec()],
        verify: Box::new(move |backend, [key, message, signature]| {
            let both =
                read(signature).ok().zip(ecdsa::VerifyingKey::<C>::from_sec1_bytes(key).ok());
            both.is_some_and(|(signature, key)| {
                key.with_backend(backend).verify(message, &signature).is_ok()
            })
        }),
    }
}

fn ecsdsa<C: Curve>() -> Signed {
    let key = ecsdsa::SigningKey::<C>::from_scalar(Scalar::reduce(&noise(80))).unwrap();
    let signature: ecsdsa::Signature<C> = key.sign(MESSAGE);
    Signed {
        key: key.public_key().to_compressed_bytes().to_vec(),
        signatures: vec![signature.to_bytes().to_vec()],
        verify: Box::new(|backend, [key, message, signature]| {
            let signature = ecsdsa::Signature::<C>::from_bytes(signature).ok();
            let both = signature.zip(ecsdsa::VerifyingKey::<C>::from_sec1_bytes(key).ok());
            both.is_some_and(|(signature, key)| {
                key.with_backend(backend).verify(message, &signature).is_ok()
            })
        }),
    }
}

fn der_seeds() -> Vec<Vec<u8>> {
    let signed = [ecdsa::<P256>, ecdsa::<P384>, ecdsa::<P521>].map(|sign| sign(true));
    signed.into_iter().flat_map(|signed| signed.signatures).collect()
}

/// ECDSA's parsers take just what RustCrypto's do, and each signature has one encoding.
fn check_der(Input(bytes): Input) {
    macro_rules! compare {
        ($($theirs:ident $ours:ident),+) => {$(
            let strict = ecdsa::Signature::<$ours>::from_der(bytes).ok();
            let theirs = $theirs::ecdsa::Signature::from_der(bytes).ok();
            assert_eq!(strict.as_ref().map(|ours| ours.to_bytes().to_vec()), theirs.map(|theirs| theirs.to_vec()));
            let padded = ecdsa::Signature::<$ours>::from_padded_der(bytes).ok();
            assert_eq!(strict, padded.filter(|padded| *padded.to_der() == *bytes));

            let fixed = ecdsa::Signature::<$ours>::from_bytes(bytes).ok();
            assert_eq!(fixed.is_some(), $theirs::ecdsa::Signature::from_slice(bytes).is_ok());
            assert!(fixed.is_none_or(|fixed| *fixed.to_bytes() == *bytes));
            let schnorr = ecsdsa::Signature::<$ours>::from_bytes(bytes).ok();
            assert!(schnorr.is_none_or(|schnorr| *schnorr.to_bytes() == *bytes));
        )+};
    }
    compare!(p256 P256, p384 P384, p521 P521);
}
