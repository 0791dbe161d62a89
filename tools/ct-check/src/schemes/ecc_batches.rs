//! The batches of the prime curves, with one operation in each vector lane.

use alloc::vec::Vec;
use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;

use tatu_ecc::batch::{self, Options};
use tatu_ecc::{Backend, Curve, P256, SharedSecret, ecdh, ecdsa};

use crate::backends::{self, assert_reaches};
use crate::controls::leak_by_branch;
use crate::ecc::key;
use crate::marks::MODELS_IFMA;
use crate::rng::SecretRng;
use crate::{on_every_backend, publish};

/// A full vector, and one more.
const ITEMS: usize = 5;

pub(crate) fn in_lanes<C: Curve>() {
    on_every_backend(batches::<C>);
}

/// The batches and a single product, with a model in the place of IFMA's instructions.
pub(crate) fn on_ifma_model() {
    MODELS_IFMA.store(true, Relaxed);
    batches::<P256>(backends::best());
    let own = key::<P256, ecdh::Ecdh>(1, backends::best());
    black_box(assert_reaches("across IFMA's lanes", || own.agree(own.public_key())));
}

/// Leaks a shared secret, to show that the marks survive the lanes.
pub(crate) fn control() {
    leak_by_branch(agree::<P256>(backends::best())[0].as_bytes());
}

fn batches<C: Curve>(backend: Backend) {
    let (options, rng) = (Options::new().backend(backend), &mut SecretRng(2));
    let (keys, messages) = ([key::<C, ecdsa::Ecdsa>(1, backend)], ["a public message"; ITEMS]);
    let made = through_lanes(backend, || batch::generate::<C, ecdh::Ecdh, _>(ITEMS, rng, options));
    black_box((made.expect("randomness"), agree::<C>(backend)));
    for signatures in [
        through_lanes(backend, || batch::sign::<C>(&keys, &messages, options)),
        through_lanes(backend, || batch::sign_with_rng::<C, _>(&keys, &messages, rng, options)),
    ] {
        signatures.expect("one key").iter().for_each(|signature| publish(&signature.to_bytes()));
    }
}

fn agree<C: Curve>(backend: Backend) -> Vec<SharedSecret<C>> {
    let (own, options) = (key::<C, ecdh::Ecdh>(1, backend), Options::new().backend(backend));
    through_lanes(backend, || batch::agree::<C>(&[&own], &[own.public_key(); ITEMS], options))
        .expect("one key")
}

/// Runs `work`, and panics if `backend` has lanes for the curves and they were not taken.
fn through_lanes<R>(backend: Backend, work: impl FnOnce() -> R) -> R {
    match backend.name() {
        _ if MODELS_IFMA.load(Relaxed) => assert_reaches("IFMA's lanes", work),
        "avx2" | "sha-ni" | "avx512" | "avx512-gfni" => assert_reaches("lanes", work),
        _ => work(),
    }
}
