//! Seeds, the values of chains and keyed hash states are wiped, on the heap and on the stack.

use std::hint::black_box;

use sha2::block_api::Sha256VarCore;
use sha2::digest::block_api::{UpdateCore, VariableOutputCore};
use sha2::digest::common::hazmat::SerializableState;
use tatu_slh_dsa::ParameterSet::{Sha2_128f, Sha2_256f, Shake128f};
use tatu_slh_dsa::hazmat::key_from_seeds;
use tatu_slh_dsa::pkcs8::{DecodePrivateKey, EncodePrivateKey};
use tatu_slh_dsa::{Options, ParameterSet, SigningKey};
use tatu_testkit::heap::freed_by;
use tatu_testkit::pool::assert_helper_wiped;
use tatu_testkit::stack::{assert_stack_wiped, shows};
use tatu_testkit::wiping::assert_wiped;
use tatu_testkit::{TestRng, backends};

use crate::model::{CHAINS, Model, TOP};
use crate::{MESSAGE, SET, TEXT, key, seeds, signed};

fn sign_in_two_passes(key: &SigningKey) {
    let mut first = key.sign_stream_deterministic(b"").unwrap();
    first.update(TEXT);
    let mut second = first.second_pass();
    second.update(TEXT);
    second.finish().unwrap();
}

#[test]
fn a_key_wipes_its_seeds_however_it_was_made() {
    for set in [Sha2_128f, Shake128f] {
        // A generated key has the seeds of its generator's stream too.
        let seeds = seeds(set);
        assert_wiped(&[&seeds[..32]], || {
            let key = SigningKey::generate(set, &mut TestRng::new(&set.to_string())).unwrap();
            assert!(key.to_bytes().starts_with(&seeds));
            black_box(SigningKey::from_bytes(set, &key.to_bytes()).unwrap().clone());
            let der = key.to_pkcs8_der().unwrap();
            black_box(SigningKey::<ParameterSet>::from_pkcs8_der(der.as_bytes()).unwrap());
            black_box(key_from_seeds(set, &seeds, Options::new().keep_top_tree()).unwrap());
            key.sign_hedged(&mut TestRng::new("hedge"), MESSAGE).unwrap();
            sign_in_two_passes(&key);
            // SHAKE's state holds `SK.prf` as it is until a block is full.
            drop(black_box(key.sign_stream_deterministic(b"")));
        });
    }
}

#[test]
fn signing_wipes_the_values_of_chains_that_it_does_not_show() {
    let (key, signature) = signed(SET, Options::new());
    let model = Model { set: SET, seeds: &seeds(SET) };
    let is_shown = |value: &Vec<u8>| signature.chunks(16).any(|shown| shown == value);
    let values = |leaf, chain| (0..16).map(move |steps| (leaf, chain, steps));
    let value = |(leaf, chain, steps)| model.chain(TOP, leaf, chain, steps);
    let leaf =
        (0..8).find(|&leaf| values(leaf, 0).map(value).any(|value| is_shown(&value))).unwrap();
    let chains = (0..CHAINS).step_by(8);
    let hidden = chains
        .flat_map(|chain| values(leaf, chain).map(value).take_while(|value| !is_shown(value)));
    assert_wiped(&[&Vec::from_iter(hidden).concat()], || drop(key.sign_deterministic(MESSAGE)));
}

/// HMAC's state after its key is as good as the key.
#[test]
fn two_passes_wipe_their_keyed_states() {
    let (key, mut block) = (key(SET, Options::new()), [0x5c; 64]);
    block.iter_mut().zip(&seeds(SET)[16..32]).for_each(|(pad, key)| *pad ^= key);
    let mut outer = Sha256VarCore::new(32).unwrap();
    outer.update_blocks(&[block.into()]);
    let state = outer.serialize();
    // The control: that is how the state looks in memory.
    let unwiped = Box::new(std::mem::ManuallyDrop::new(outer));
    assert!(shows(&state[..32], &freed_by(|| drop(black_box(unwiped)))));
    assert_wiped(&[&state[..32]], || sign_in_two_passes(&key));
}

#[test]
fn the_stack_is_wiped_on_every_backend() {
    for backend in backends() {
        for set in [Sha2_128f, Sha2_256f, Shake128f] {
            let (options, seeds) = (Options::new().backend(backend), seeds(set));
            let (key, secrets) = (key(set, options), [&seeds[..2 * set.seed_len()]]);
            let bytes = key.to_bytes();
            assert_stack_wiped(&secrets, || {
                drop(SigningKey::from_bytes_with(set, &bytes, options))
            });
            assert_stack_wiped(&secrets, || drop(key.sign_deterministic(MESSAGE)));
        }
    }
    let (key, seeds) = (key(Shake128f, Options::new()), seeds(Shake128f));
    assert_stack_wiped(&[&seeds[..32]], || sign_in_two_passes(&key));
    assert_stack_wiped(&[&seeds[..32]], || drop(key.to_pkcs8_der()));
}

#[test]
fn a_thread_of_the_pool_is_left_clean_too() {
    for set in [Sha2_256f, Shake128f] {
        let (key, seeds) = (key(set, Options::new().parallel()), seeds(set));
        let sign = || drop(key.sign_deterministic(MESSAGE).unwrap());
        assert_helper_wiped(&[&seeds[..2 * set.seed_len()]], sign);
    }
}
