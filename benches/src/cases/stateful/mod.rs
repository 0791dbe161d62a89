//! The jobs of the stateful schemes. Every implementation gets the same seeds and the same 32-byte messages.

pub(super) mod lms;
pub(super) mod xmss;

use std::hint::black_box;

use tatu_xmss::{Backend, Options, Strategy};

use crate::Work;

/// Each scheme takes as many as it needs from the start.
const SEEDS: &[u8] = [[1; 32], [2; 32], [3; 32]].as_flattened();
/// The cost of a signature varies with its index, so a pass is the whole life of a key of height 10.
const SIGNED: u32 = 1024;
/// The cost of verifying varies with the digest, so a pass takes the signatures up to this index.
const VERIFIED: u32 = 64;
const LONGEST_SIGNATURE: usize = 2512;

/// tatu's side, with a parameter set of either scheme.
#[derive(Clone, Copy)]
struct Tatu<Set> {
    set: Set,
    backend: Backend,
    strategy: Option<Strategy>,
}

impl<Set> Tatu<Set> {
    fn options(&self) -> Options {
        let options = Options::new().backend(self.backend);
        match self.strategy {
            Some(strategy) => options.parallel(strategy),
            None => options,
        }
    }
}

/// A scheme from bytes to bytes, so that each job is written once for all sides.
trait Implementation: Copy + Send + 'static {
    type Signer;

    fn public_key(self, seeds: &[u8]) -> Vec<u8>;
    fn signer(self, seeds: &[u8]) -> Self::Signer;
    fn sign(signer: &mut Self::Signer, message: &[u8]) -> impl AsRef<[u8]>;
    fn accepts(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool;
}

fn keygen(side: impl Implementation) -> Work {
    Work::repeating(move || side.public_key(black_box(SEEDS)))
}

fn sign<I: Implementation>(side: I) -> Work {
    Work::with_fresh_state(move || side.signer(SEEDS), |signer| signatures::<I>(signer, SIGNED))
}

fn verify<I: Implementation>(side: I) -> Work {
    let public_key = side.public_key(SEEDS);
    let signatures = signatures::<I>(&mut side.signer(SEEDS), VERIFIED);
    let length = signatures.len() / VERIFIED as usize;
    let accepts_another = side.accepts(&public_key, &message(1), &signatures[..length]);
    assert!(!accepts_another, "a signature was accepted for another message");
    Work::repeating(move || {
        for (index, signature) in (0..).zip(signatures.chunks(length)) {
            let accepted = side.accepts(black_box(&public_key), &message(index), signature);
            assert!(accepted, "signature {index} was refused");
        }
        // All sides accept, so what is left to agree on is the key under which they do.
        public_key.clone()
    })
}

fn signatures<I: Implementation>(signer: &mut I::Signer, count: u32) -> Vec<u8> {
    let mut signatures = Vec::with_capacity(count as usize * LONGEST_SIGNATURE);
    for index in 0..count {
        signatures.extend_from_slice(I::sign(signer, &message(index)).as_ref());
    }
    signatures
}

fn message(index: u32) -> [u8; 32] {
    let mut message = [0x5a; 32];
    message[..4].copy_from_slice(&index.to_be_bytes());
    message
}
