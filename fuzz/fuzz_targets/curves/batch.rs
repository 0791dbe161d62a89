//! The batch calls, which use the vector lanes, against the single calls on scalar code.

use tatu_ecc::batch::{self, Options};
use tatu_ecc::signature::Signer;
use tatu_ecc::{Backend, Curve, PublicKey, ecdh, ecdsa};
use tatu_fuzz::Input;

use crate::values::{key, point, scalar};

pub(crate) fn equals_single_calls<C: Curve>(mut input: Input, backend: Backend) {
    let (options, count) = (Options::new().backend(backend), 3 + input.below(7));
    let (mut agreeing, mut signing, mut peers, mut hashes) = (vec![], vec![], vec![], vec![]);
    for item in 0..count {
        // An input that has run out gives zeros, which are no keys.
        let (secret, peer) = (scalar::<C>(&mut input), point::<C>(&mut input, Backend::Portable));
        let secret = if secret.is_zero().into() { (item as u64 + 1).into() } else { secret };
        agreeing.extend(key::<C, ecdh::Ecdh>(&secret, Backend::Portable));
        signing.extend(key::<C, ecdsa::Ecdsa>(&secret, Backend::Portable));
        peers.push(PublicKey::from_point(&peer).unwrap_or(agreeing[item].public_key().clone()));
        let length = 15 + input.below(4) * 17;
        hashes.push(input.number(length));
    }
    let secrets = batch::agree(&agreeing, &peers, options).unwrap();
    let mut signatures = batch::sign(&signing, &hashes, options).unwrap();
    for item in 0..count {
        assert_eq!(secrets[item].as_bytes(), agreeing[item].agree(&peers[item]).as_bytes());
        assert_eq!(signatures[item], signing[item].sign(&hashes[item]));
    }

    let keys = Vec::from_iter(signing.iter().map(ecdsa::SigningKey::public_key));
    batch::verify::<C>(&keys, &hashes, &signatures, options).unwrap().all().unwrap();
    // Every other signature is now on the hash itself, which may be 0, too short or too long.
    for item in (0..count).step_by(2) {
        let signed =
            tatu_ecc::signature::hazmat::PrehashSigner::sign_prehash(&signing[item], &hashes[item]);
        signatures[item] = signed.unwrap_or(signatures[item].clone());
    }
    let verdicts = batch::verify_hashes::<C>(&keys, &hashes, &signatures, options).unwrap();
    for item in 0..count {
        assert_eq!(verdicts[item], keys[item].verify_hash(&hashes[item], &signatures[item]));
    }
}
