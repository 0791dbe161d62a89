//! Digests of each protocol's output on our own inputs, fixed when conformance passed. They also pin
//! what no standard does: keys from a generator, hedged nonces, and ECSDSA's deterministic one.

use tatu_ecc::sha2::{Digest, Sha256};
use tatu_ecc::signature::{RandomizedSigner, Signer};
use tatu_ecc::{B233, B283, Backend, Curve, K233, K283, P256, P384, P521, Point, Ss1536};
use tatu_ecc::{ecdh, ecdsa, ecmqv, ecsdsa, elgamal, hazmat};
use tatu_testkit::{TestRng, backends};

use crate::numbers::key;

/// In order: ECDH; ECMQV; ECDSA, deterministic and hedged; the same for ECSDSA; ElGamal.
fn digests<C: Curve>(backend: Backend) -> String {
    let (rng, message) = (&mut TestRng::new("known answers"), b"an armadillo");
    let dh: ecdh::SecretKey<C> = key("a").with_backend(backend);
    let [a, a_once, b, b_once]: [ecmqv::SecretKey<C>; 4] =
        ["a", "a once", "b", "b once"].map(|label| key(label).with_backend(backend));
    let mqv = a.agree(hazmat::ephemeral(a_once), b.public_key(), b_once.public_key()).unwrap();
    let dsa: ecdsa::SigningKey<C> = key("a").with_backend(backend);
    let schnorr: ecsdsa::SigningKey<C> = key("a").with_backend(backend);
    let recipient: elgamal::DecryptionKey<C> = key("a").with_backend(backend);
    let sent = recipient.public_key().encrypt(rng, &Point::generator()).unwrap();
    let outputs = [
        Sha256::digest(dh.agree(key("b").public_key()).as_bytes()),
        Sha256::digest(mqv.as_bytes()),
        Sha256::digest(ecdsa::Signature::to_bytes(&dsa.sign(message))),
        Sha256::digest(ecdsa::Signature::to_bytes(&dsa.sign_with_rng(rng, message))),
        Sha256::digest(ecsdsa::Signature::<C>::to_bytes(&schnorr.sign(message))),
        Sha256::digest(ecsdsa::Signature::<C>::to_bytes(&schnorr.sign_with_rng(rng, message))),
        Sha256::digest(sent.masked.to_compressed_bytes()),
    ];
    outputs.map(|digest| hex::encode(&digest[..5])).join(" ")
}

#[test]
fn every_protocol_on_every_curve() {
    let expected = [
        "1c3b06c03f 378901fa1a cf7a2823c7 70140921bd 7531c4811c fe486d3b15 27d0eace77",
        "c87f453ec0 904022ac8f 229b0fb9a4 d8565baff1 bee0303677 42f0eb3026 eb329fa018",
        "1a8313ea7e e81f37233b bacc27a7d5 d62740b478 ebbbea90fc 34ccf0c9aa 59187fc982",
        "9f82a16ac8 07d72d5633 8392cb6699 2b5d175067 2d8403afb5 03a9d0ef5b cd85ad5377",
    ];
    for backend in backends() {
        let curves = [digests::<P256>, digests::<P384>, digests::<P521>, digests::<Ss1536>];
        assert_eq!(curves.map(|digests| digests(backend)), expected, "on {backend}");
    }
}

#[test]
fn every_protocol_on_every_binary_curve() {
    let expected = [
        "270d5901c7 f436bcb87c dd1ee08993 492e66dd5a 2648088394 4eb472308e f52d10fe49",
        "687afdde41 efa5227b4e cbe595f3b5 545eba06f5 ad89dbdc59 5c0a8174dd 5ea06d38e3",
        "070cd70ac4 9e5a267371 b9a7e3181a 74c6ee4fa7 d176431c57 7b353dfb0f 18b70c6184",
        "acc5f952e6 39a5936d20 c5c16541e8 bf692103da 486f2b709b ff512d50b9 0151066791",
    ];
    for backend in backends() {
        let curves = [digests::<K233>, digests::<B233>, digests::<K283>, digests::<B283>];
        assert_eq!(curves.map(|digests| digests(backend)), expected, "on {backend}");
    }
}
