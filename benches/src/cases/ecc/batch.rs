//! Batches in which every item has its own keys. tatu reads each point and signature inside the timed
//! region, as the peers do. The peers work through the same items one by one.

use std::hint::black_box;

use getrandom::SysRng;
use tatu_ecc::batch::{self, Options};
use tatu_ecc::signature::Signer;
use tatu_ecc::{Curve, P256, P384, P521, ecdh, ecdsa};

use super::job::{Job, Keys, MESSAGE, signer_of, signing_key};
use crate::{Case, Work};

const ITEMS: u32 = 64;

/// Enough for the cost of starting threads not to count.
const ITEMS_FOR_THREADS: u32 = 4096;

pub(super) fn cases() -> Vec<Case> {
    let jobs = [Job::Ecdh, Job::Sign, Job::Verify];
    let mut cases = Vec::new();
    for case in [with_peers::<P256>, with_peers::<P384>, with_peers::<P521>] {
        cases.extend(jobs.map(case));
    }
    for job in jobs {
        let name = format!("ecc/P-256/{}-batch-{ITEMS_FOR_THREADS}", job.name());
        cases.push(case::<P256>(name.clone(), job, ITEMS_FOR_THREADS, Options::new()));
        cases.push(case::<P256>(name + "/2t", job, ITEMS_FOR_THREADS, Options::new().parallel()));
    }
    cases
}

fn with_peers<C: Curve>(job: Job) -> Case {
    let case =
        case::<C>(format!("ecc/{}/{}-batch", C::NAME, job.name()), job, ITEMS, Options::new());
    #[cfg(feature = "peers")]
    let case = super::crates::with_peers::<C>(case, job, |work| {
        Work::one_after_another((0..ITEMS).map(Some).map(work).collect())
    });
    case
}

fn case<C: Curve>(name: String, job: Job, count: u32, options: Options) -> Case {
    Case::new(name, move |backend| work::<C>(job, count, options.backend(backend)))
        .standing_for(count)
}

fn work<C: Curve>(job: Job, count: u32, options: Options) -> Work {
    let (items, messages) = ((0..count).map(Some), vec![MESSAGE; count as usize]);
    match job {
        Job::Ecdh => {
            let load = |Keys { secret, other, .. }| {
                (ecdh::SecretKey::<C>::from_bytes(&secret).expect("a key"), other)
            };
            let (keys, others): (Vec<_>, Vec<_>) = items.map(Keys::new::<C>).map(load).unzip();
            Work::repeating(move || {
                let read = |bytes: &Vec<u8>| {
                    ecdh::PublicKey::<C>::from_sec1_bytes(bytes).expect("a point")
                };
                let peers = Vec::from_iter(black_box(&others).iter().map(read));
                let secrets = batch::agree(&keys, &peers, options).expect("equal lengths");
                Vec::from_iter(secrets.iter().map(|secret| secret.as_bytes().as_ref())).concat()
            })
        }
        Job::Sign => {
            let keys = Vec::from_iter(items.clone().map(signing_key::<C>));
            let work = Work::repeating(move || {
                let signatures =
                    batch::sign_with_rng(&keys, black_box(&messages), &mut SysRng, options);
                let mut bytes = Vec::new();
                signatures
                    .expect("randomness")
                    .iter()
                    .for_each(|it| bytes.extend_from_slice(&it.to_bytes()));
                bytes
            });
            work.map_output(move |bytes| {
                let signatures = items.clone().zip(bytes.chunks(bytes.len() / count as usize));
                signatures.flat_map(|(item, signature)| signer_of::<C>(item, signature)).collect()
            })
        }
        Job::Verify | Job::VerifyPrepared => {
            let sign = |key: ecdsa::SigningKey<C>| {
                (
                    key.public_key().to_uncompressed_bytes(),
                    ecdsa::Signature::to_bytes(&key.sign(&MESSAGE)),
                )
            };
            let signed = Vec::from_iter(items.map(signing_key::<C>).map(sign));
            Work::repeating(move || {
                let (keys, signatures): (Vec<_>, Vec<_>) = (black_box(&signed).iter())
                    .map(|(key, signature)| {
                        let key = ecdsa::VerifyingKey::<C>::from_sec1_bytes(key).expect("a point");
                        (key, ecdsa::Signature::from_bytes(signature).expect("a signature"))
                    })
                    .unzip();
                let verdicts =
                    batch::verify(&keys, &messages, &signatures, options).expect("equal lengths");
                Vec::from_iter(verdicts.iter().map(|verdict| u8::from(verdict.is_ok())))
            })
        }
    }
}
