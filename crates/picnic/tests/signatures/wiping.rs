//! Keys, seeds and shares are wiped, on the heap and on the stack.

use std::hint::black_box;
use std::panic::catch_unwind;

use shake::{ExtendableOutput, Shake128};
use tatu_picnic::ParameterSet::{L1Fs, L1Ur, L5Full, Picnic3L1};
use tatu_picnic::hazmat::{key_from_bytes, key_from_seeds, sign_deterministic};
use tatu_picnic::signature::{RandomizedSigner, Signer};
use tatu_picnic::{Options, SigningKey};
use tatu_testkit::pool::assert_helper_wiped;
use tatu_testkit::stack::{assert_stack_wiped, left_by, shows};
use tatu_testkit::wiping::assert_wiped;
use tatu_testkit::{PanickingRng, TestRng, backends};

use crate::{MESSAGE, block_len, key, model, seeds, signed};

/// The lanes hold a string as big-endian words, one from each lane after another.
fn as_in_lanes(strings: [&[u8]; 2]) -> Vec<u8> {
    strings
        .iter()
        .flat_map(|string| u64::from_be_bytes(*string.first_chunk().unwrap()).to_ne_bytes())
        .collect()
}

#[test]
fn a_key_is_wiped_however_it_was_made_and_hidden_from_debug() {
    let seeds = seeds(L1Fs);
    assert_wiped(&[&seeds[..16]], || {
        let key = SigningKey::generate(L1Fs, &mut TestRng::new(L1Fs.name())).unwrap();
        assert_eq!(key.to_bytes()[1..17], seeds[..16]);
        black_box(SigningKey::from_bytes(L1Fs, &key.to_bytes()).unwrap().clone());
        black_box(key_from_seeds(L1Fs, &seeds, Options::new()).unwrap());
        key.sign_hedged(&mut TestRng::new("hedge"), MESSAGE).unwrap();
        assert_eq!(
            format!("{key:?}"),
            format!("SigningKey {{ public: {:?}, .. }}", key.verifying_key())
        );
    });
}

#[test]
fn zkbpp_wipes_the_seeds_that_it_hides() {
    let (key, signature) = signed(L1Fs, Options::new());
    let stream = model::stream(&key.to_bytes(), MESSAGE);
    let seeds = stream.as_chunks::<16>().0;
    let is_hidden = |seed: &&[u8; 16]| !signature.array_windows().any(|shown| shown == *seed);
    let hidden = Vec::from_iter(seeds[..30].iter().filter(is_hidden).flatten().copied());
    assert_eq!(hidden.len(), 10 * 16, "one of each three");
    assert_wiped(&[&hidden, &as_in_lanes([&seeds[0], &seeds[3]])], || {
        drop(sign_deterministic(&key, MESSAGE))
    });
}

#[test]
fn kkw_wipes_its_root_seed() {
    let (key, signature) = signed(Picnic3L1, Options::new());
    let (secret, mut stream) = (key.to_bytes(), [0; 48]);
    Shake128::digest_xof([&secret[1..18], MESSAGE, &secret[18..], &[129, 0]].concat(), &mut stream);
    assert_eq!(stream[..32], signature[32..64], "the salt comes first");
    assert_wiped(&[&stream[32..]], || drop(sign_deterministic(&key, MESSAGE)));
}

#[test]
fn every_operation_leaves_the_stack_clean() {
    for (backend, set) in backends()
        .into_iter()
        .flat_map(|backend| [L1Ur, L5Full, Picnic3L1].map(|set| (backend, set)))
    {
        let (options, seeds) = (Options::new().backend(backend), seeds(set));
        // This also makes the instance's tables.
        let (key, _) = signed(set, options);
        let (bytes, rng) = (key.to_bytes(), &mut TestRng::new("stack"));
        let check = |operation: &mut dyn FnMut()| {
            assert_stack_wiped(&[&seeds[..block_len(set)]], operation)
        };
        check(&mut || drop(key_from_seeds(set, &seeds, options)));
        check(&mut || drop(key_from_bytes(set, &bytes, options)));
        check(&mut || drop(sign_deterministic(&key, MESSAGE)));
        if set == L1Ur {
            check(&mut || drop(SigningKey::generate_with(set, rng, options)));
            check(&mut || drop(SigningKey::from_bytes_with(set, &bytes, options)));
            check(&mut || drop(key.sign_hedged(rng, MESSAGE)));
            check(&mut || drop(key.sign_with_rng(rng, MESSAGE)));
            check(&mut || drop(key.sign(MESSAGE)));
            let (mut first, mut second) = (key.sign_stream(rng).ok(), None);
            check(&mut || second = Some(first.take().unwrap().second_pass()));
            check(&mut || drop(second.take().unwrap().finish().unwrap()));
        }
    }
}

#[test]
fn a_thread_of_the_pool_is_left_clean_too() {
    for set in [L5Full, Picnic3L1] {
        let (key, _) = signed(set, Options::new().parallel());
        let sign = || drop(sign_deterministic(&key, MESSAGE));
        assert_helper_wiped(&[&seeds(set)[..block_len(set)]], sign);
    }
}

#[test]
fn a_generator_that_panics_leaves_nothing_on_the_stack() {
    let key = key(L1Fs, Options::new());
    let stack =
        left_by(|| assert!(catch_unwind(|| key.sign_hedged(&mut PanickingRng, MESSAGE)).is_err()));
    assert!(!shows(PanickingRng::STATE, &stack));
}
