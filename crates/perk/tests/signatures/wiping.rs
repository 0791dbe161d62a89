//! Keys and the prover's seeds are wiped.

use std::hint::black_box;
use std::panic::catch_unwind;

use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake128, Update};
use tatu_perk::hazmat::{key_from_seeds, sign_with_randomness};
use tatu_perk::{Options, ParameterSet, SigningKey};
use tatu_testkit::heap::freed_by;
use tatu_testkit::pool::assert_helper_wiped;
use tatu_testkit::stack::{assert_stack_wiped, left_by, shows};
use tatu_testkit::wiping::assert_wiped;
use tatu_testkit::{PanickingRng, TestRng, backends};

use crate::{MESSAGE, random_bytes, signed};

const SET: ParameterSet = ParameterSet::IFast3;
const SEED_LEN: usize = SET.seed_len();
/// The entries of its permutations.
const N: usize = 79;
const ROUNDS: usize = 30;

#[test]
fn a_key_wipes_its_seed_however_it_was_made() {
    // A generated key has the seeds of its generator's stream too.
    let (seeds, _) = random_bytes(SET);
    assert_wiped(&[&seeds[SEED_LEN..]], || {
        let key = SigningKey::generate(SET, &mut TestRng::new(&SET.to_string())).unwrap();
        assert_eq!(key.to_bytes()[..SEED_LEN], seeds[SEED_LEN..]);
        black_box(SigningKey::from_bytes(SET, &key.to_bytes()).unwrap().clone());
        black_box(key_from_seeds(SET, &seeds, Options::new()).unwrap());
        key.sign(&mut TestRng::new("hedge"), MESSAGE).unwrap();
    });
}

#[test]
fn a_key_wipes_its_permutation() {
    let has_permutation = |memory: Vec<u8>| {
        memory.windows(N).any(|window| (0..N as u8).all(|entry| window.contains(&entry)))
    };
    let (key, signature) = signed(SET, Options::new());
    // The control: a signature opens some permutations, which the verifier need not wipe.
    assert!(has_permutation(freed_by(|| key.verifying_key().verify(MESSAGE, &signature).unwrap())));
    assert!(!has_permutation(freed_by(|| {
        black_box(SigningKey::from_bytes(SET, &key.to_bytes()).unwrap().clone());
    })));
}

#[test]
fn signing_wipes_its_master_seed_and_seed_trees() {
    let (key, signature) = signed(SET, Options::new());
    let (_, randomness) = random_bytes(SET);
    let (master_seed, salt) = randomness.split_at(SEED_LEN);
    let mut roots = [0; ROUNDS * SEED_LEN];
    Shake128::default().chain(salt).chain(master_seed).chain([4]).finalize_xof_into(&mut roots);
    // These are the roots: the signature opens one child of the first.
    let children = Sha3_256::digest([salt, &[0], &roots[..SEED_LEN], &[3]].concat());
    assert!(signature.chunks(SEED_LEN).any(|node| children.chunks(SEED_LEN).any(|c| c == node)));
    assert_wiped(&[master_seed, &roots], || {
        sign_with_randomness(&key, &randomness, MESSAGE).unwrap();
    });
}

#[test]
fn every_operation_leaves_the_stack_clean() {
    // The depth hardly depends on the set. `VFast5` has the longest permutations.
    for (backend, set) in backends().into_iter().flat_map(|b| [(b, ParameterSet::VFast5), (b, SET)])
    {
        let (options, (seeds, randomness)) = (Options::new().backend(backend), random_bytes(set));
        let key = key_from_seeds(set, &seeds, options).unwrap();
        let (bytes, mut rng) = (key.to_bytes(), TestRng::new("stack"));
        let secrets = [&seeds[set.seed_len()..], &randomness[..set.seed_len()]];
        let check = |operation: &mut dyn FnMut()| assert_stack_wiped(&secrets, operation);
        check(&mut || drop(key_from_seeds(set, &seeds, options)));
        check(&mut || drop(SigningKey::from_bytes_with(set, &bytes, options)));
        check(&mut || drop(SigningKey::generate_with(set, &mut rng, options)));
        check(&mut || drop(sign_with_randomness(&key, &randomness, MESSAGE)));
        if set == SET {
            check(&mut || drop(key.sign(&mut rng, MESSAGE)));
            check(&mut || drop(tatu_perk::signature::Signer::sign(&key, MESSAGE)));
            let mut signing = None;
            check(&mut || signing = key.sign_stream(&mut rng).ok());
            check(&mut || drop(signing.take().unwrap().finish()));
        }
    }
}

#[test]
fn a_thread_of_the_pool_is_left_clean_too() {
    let (seeds, randomness) = random_bytes(SET);
    let key = key_from_seeds(SET, &seeds, Options::new().parallel()).unwrap();
    let secrets = [&seeds[SET.seed_len()..], &randomness[..SET.seed_len()]];
    assert_helper_wiped(&secrets, || {
        drop(sign_with_randomness(&key, &randomness, MESSAGE).unwrap())
    });
}

#[test]
fn a_generator_that_panics_leaves_nothing_on_the_stack() {
    let generate = || SigningKey::generate(SET, &mut PanickingRng);
    assert!(!shows(PanickingRng::STATE, &left_by(|| assert!(catch_unwind(generate).is_err()))));
}
