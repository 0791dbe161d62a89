//! The curves' batches, in vector lanes and without them.

use alloc::vec::Vec;
use core::convert::identity;
use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;

use tatu_ecc::batch::{self, Options};
use tatu_ecc::{Backend, Curve, P256, Point, Scalar, SharedSecret, ecdh, ecdsa};

use crate::backends::{self, assert_reaches};
use crate::controls::leak_by_branch;
use crate::ecc::key;
use crate::marks::MODELS_IFMA;
use crate::modmul::lanes_of;
use crate::rng::SecretRng;
use crate::{on_every_backend, publish};

/// A full vector of AVX2's and one more, or enough for one of AVX-512's.
const ITEMS: usize = 5;

pub(crate) fn in_lanes<C: Curve>() {
    on_every_backend(batches::<C>);
}

/// Two items fill no vector, so this is the code of every target: products one by one, and shared inversions.
pub(crate) fn without_lanes<C: Curve>() {
    on_every_backend(|backend| {
        let (options, rng) = (Options::new().backend(backend), &mut SecretRng(2));
        let keys = batch::generate::<C, ecdsa::Ecdsa, _>(2, rng, options).expect("randomness");
        let signatures = batch::sign_with_rng::<C, _>(&keys, &["one", "two"], rng, options);
        signatures.expect("two keys").iter().for_each(|signature| publish(&signature.to_bytes()));
        let own = key::<C, ecdh::Ecdh>(1, backend);
        black_box(batch::agree::<C>(&[&own], &[own.public_key(); 2], options).expect("one key"));
    });
}

/// The batches, a single product and a sum, with a model in the place of IFMA's instructions.
pub(crate) fn on_ifma_model() {
    MODELS_IFMA.store(true, Relaxed);
    batches::<P256>(backends::best());
}

/// Leaks a shared secret, to show that the marks survive the lanes.
pub(crate) fn control() {
    leak_by_branch(agree::<P256>(backends::best(), identity)[0].as_bytes());
}

fn batches<C: Curve>(backend: Backend) {
    let (options, rng) = (Options::new().backend(backend), &mut SecretRng(2));
    let (keys, messages) = ([key::<C, ecdsa::Ecdsa>(1, backend)], ["a public message"; ITEMS]);
    let made = through_lanes(backend, || batch::generate::<C, ecdh::Ecdh, _>(ITEMS, rng, options));
    black_box(made.expect("randomness"));
    black_box([identity, ecdh::PublicKey::prepared].map(|prepare| agree::<C>(backend, prepare)));
    for signatures in [
        through_lanes(backend, || batch::sign::<C>(&keys, &messages, options)),
        through_lanes(backend, || batch::sign_with_rng::<C, _>(&keys, &messages, rng, options)),
    ] {
        signatures.expect("one key").iter().for_each(|signature| publish(&signature.to_bytes()));
    }
    if lanes_of(backend) == Some("IFMA's lanes") {
        let (point, scalar) = (
            Point::<C>::generator().with_backend(backend),
            Scalar::random(rng).expect("randomness"),
        );
        let product = assert_reaches("across IFMA's lanes", || point * &scalar);
        black_box(through_lanes(backend, || Point::sum_of_products([(&product, &scalar); 6])));
    }
}

fn agree<C: Curve>(
    backend: Backend,
    prepare: fn(ecdh::PublicKey<C>) -> ecdh::PublicKey<C>,
) -> Vec<SharedSecret<C>> {
    let (own, options) = (key::<C, ecdh::Ecdh>(1, backend), Options::new().backend(backend));
    let peer = prepare(own.public_key().clone());
    through_lanes(backend, || batch::agree::<C>(&[&own], &[&peer; ITEMS], options))
        .expect("one key")
}

/// Runs `work`, and panics if `backend` has lanes for the curves and they were not taken.
fn through_lanes<R>(backend: Backend, work: impl FnOnce() -> R) -> R {
    match lanes_of(backend) {
        Some(lanes) => assert_reaches(lanes, work),
        None => work(),
    }
}
