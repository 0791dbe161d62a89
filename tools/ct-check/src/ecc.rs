//! Every operation of the named curves on a secret key, nonce, scalar or point.

use core::hint::black_box;

use tatu_ecc::sha2::{Sha224, Sha512};
use tatu_ecc::signature::hazmat::PrehashSigner;
use tatu_ecc::signature::{RandomizedSigner, Signer, Verifier};
use tatu_ecc::subtle::ConstantTimeEq;
use tatu_ecc::{Backend, Curve, EphemeralKey, P256, Point, Protocol, Scalar, SecretKey, Table};
use tatu_ecc::{ecdh, ecdsa, ecmqv, ecsdsa, elgamal, hazmat};
use tatu_modmul::fields::Kernel;

use crate::controls::leak_by_branch;
use crate::marks::secret;
use crate::rng::SecretRng;
use crate::{backends, on_every_backend, publish};

const MESSAGE: &[u8] = b"a public message";

/// All of a curve's own arithmetic: its scalars, both kinds of multiplication, a sum and an encoding.
pub(crate) fn essentials<C: Curve>() {
    scalars::<C>();
    on_every_backend(|backend| {
        let k = scalar::<C>(1);
        let point = Table::generator().with_backend(checked(backend)).mul(&k);
        black_box((&point * &k + &point).to_compressed_bytes());
    });
}

pub(crate) fn protocols<C: Curve>() {
    scalars::<C>();
    on_every_backend(|backend| {
        points::<C>(checked(backend));
        agreements::<C>(backend);
        signatures::<C>(backend);
        encryption::<C>(backend);
    });
}

/// Valgrind hides ADX, and without this check a portable kernel could stand in for it, or for the
/// carry-less multiplier, unseen.
fn checked(backend: Backend) -> Backend {
    let name = backend.name();
    let is_portable = matches!(Kernel::of(backend), Kernel::Portable);
    assert_eq!(is_portable, matches!(name, "portable" | "sse2" | "ssse3"), "on {name}");
    assert_eq!(backend.carryless().is_none(), matches!(name, "portable" | "sse2" | "neon"));
    backend
}

/// What the traits of `group` and `ff` add to the operations of the wiped types.
#[cfg(feature = "whole-list")]
pub(crate) fn unwiped() {
    use tatu_ecc::subtle::ConditionallySelectable;
    use tatu_ecc::unwiped;
    use tatu_ecc::unwiped::ff::{Field, PrimeField};
    use tatu_ecc::unwiped::group::{Curve as _, Group, GroupEncoding};

    let (k, zero) =
        (unwiped::Scalar::from(scalar::<P256>(1)), unwiped::Scalar::from(secret_zero()));
    for k in [k, zero] {
        black_box((
            k.invert(),
            k.sqrt(),
            k.is_odd(),
            unwiped::Scalar::<P256>::from_repr(k.to_repr()),
        ));
        let point = unwiped::Point::mul_by_generator(&k);
        let chosen = unwiped::Point::conditional_select(&point, &(point.double() * k), k.is_odd());
        black_box((chosen.to_affine(), chosen.to_bytes(), chosen.ct_eq(&point)));
    }
}

/// Leaks a shared secret, to show that a key stays marked when its public key is not, and that the
/// marks survive the table's scan and the assembly.
pub(crate) fn control() {
    let key = key::<P256, ecdh::Ecdh>(1, backends::best());
    leak_by_branch(key.agree(key.public_key()).as_bytes());
}

fn scalars<C: Curve>() {
    let (a, b) = (scalar::<C>(1), Scalar::<C>::reduce(&secret([0xe9u8; 200])));
    let c = -(&a * &b + &a - &b) * a.invert().expect("it is not 0");
    black_box((c.is_zero(), c.ct_eq(&a), c.to_be_bytes()));
    assert!(Scalar::from_be_bytes(c.to_be_bytes().as_ref()) == Ok(c));
    assert!(Scalar::<C>::from_be_bytes(&secret([0xff; 70])).is_err());
    assert!(Scalar::<C>::from(secret_zero()).invert().is_none());
}

fn points<C: Curve>(backend: Backend) {
    let (k, zero) = (scalar::<C>(1), Scalar::from(secret_zero()));
    let point = Table::generator().with_backend(backend).mul(&k);
    let table = Table::new(&Point::generator().with_backend(backend)).expect("a point");
    let (product, identity) = (&point * &k, &point * &zero);
    assert!(table.mul(&k) == point && table.mul(&zero) == &identity * &k);
    let sum = &product + &point + &identity - (&point + &point);
    black_box((sum.is_identity(), sum.ct_eq(&-&point), sum.coordinates()));
    black_box(Point::sum_of_products([
        (&point, &k),
        (&identity, &k),
        (&point, &zero),
        (&point, &k),
    ]));
    let [_, bytes] = black_box([sum.to_compressed_bytes(), sum.to_uncompressed_bytes()]);
    // The subgroup's check is documented to depend on the point.
    if C::NAME != "SS-1536" {
        assert!(Point::from_sec1_bytes(&bytes) == Ok(sum));
    }
}

fn agreements<C: Curve>(backend: Backend) {
    let (ours, theirs) = (key::<C, ecdh::Ecdh>(1, backend), key(2, backend));
    black_box(ours.agree(theirs.public_key()));
    let once = EphemeralKey::<C, ecdh::Ecdh>::generate(&mut SecretRng(3)).expect("randomness");
    publish(&once.public_key().to_uncompressed_bytes());
    black_box(once.agree(theirs.public_key()));
    black_box(hazmat::ephemeral(ours).agree(&theirs.public_key().clone().prepared()));

    let [a, a_once, b, b_once] = [1, 2, 3, 4].map(|seed| key::<C, ecmqv::Ecmqv>(seed, backend));
    let shared = a.agree(hazmat::ephemeral(a_once), b.public_key(), b_once.public_key());
    black_box(shared.expect("a secret"));
}

fn signatures<C: Curve>(backend: Backend) {
    let (dsa, rng) = (key::<C, ecdsa::Ecdsa>(1, backend), &mut SecretRng(2));
    let all = [
        dsa.sign(MESSAGE),
        dsa.sign_with_rng(rng, MESSAGE),
        dsa.sign_hash::<Sha224>(&[7; 28].into()),
        dsa.sign_prehash(&[7; 100]).expect("a long hash"),
        hazmat::ecdsa_sign(&dsa, &scalar(3), &[7; 32]).expect("a good nonce"),
    ];
    all.iter().for_each(|signature| publish(&signature.to_bytes()));
    dsa.public_key().verify(MESSAGE, &all[1]).expect("its own signature");

    let schnorr = key::<C, ecsdsa::Ecsdsa>(1, backend);
    let all: [ecsdsa::Signature<C, Sha512>; 3] = [
        schnorr.sign(MESSAGE),
        schnorr.sign_with_rng(rng, MESSAGE),
        hazmat::ecsdsa_sign(&schnorr, &scalar(3), MESSAGE).expect("a good nonce"),
    ];
    all.iter().for_each(|signature| publish(&signature.to_bytes()));
    schnorr.public_key().verify(MESSAGE, &all[1]).expect("its own signature");
}

fn encryption<C: Curve>(backend: Backend) {
    let key = key::<C, elgamal::ElGamal>(1, backend);
    for factor in [scalar(2), Scalar::from(secret_zero())] {
        let message = Point::mul_generator(&factor);
        let sent = key.public_key().encrypt(&mut SecretRng(3), &message).expect("randomness");
        publish(&sent.ephemeral.to_compressed_bytes());
        publish(&sent.masked.to_compressed_bytes());
        assert!(key.decrypt(&sent) == message);
    }
}

/// A key that was generated, written and read again.
pub(crate) fn key<C: Curve, P: Protocol>(seed: u8, backend: Backend) -> SecretKey<C, P> {
    let bytes = SecretKey::<C, P>::generate(&mut SecretRng(seed)).expect("randomness").to_bytes();
    let key = SecretKey::from_bytes((*bytes).as_ref()).expect("its own bytes");
    publish(&key.public_key().to_compressed_bytes());
    key.with_backend(backend)
}

fn scalar<C: Curve>(seed: u8) -> Scalar<C> {
    Scalar::random(&mut SecretRng(seed)).expect("randomness")
}

fn secret_zero() -> u64 {
    secret([0])[0]
}
