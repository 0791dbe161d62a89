//! Round keys and work space are wiped.

use tatu_lowmc::{Backend, Keys, Lowmc128_128_20, Options, Parameters};
use tatu_testkit::backends;
use tatu_testkit::heap::{Meter, freed_by, peak_of};
use tatu_testkit::pool::assert_helper_wiped;
use tatu_testkit::stack::left_by;

use crate::{generate, inputs, on_every_backend, shared};

#[global_allocator]
static METER: Meter = Meter;

/// The words that are different in each of three images of the stack, with their depths.
///
/// The allocator leaves differences too. Its return addresses have few values, which is why there are
/// three images. Addresses on the heap lie near each other and far from zero, and a buffer's offset to
/// its aligned start is a few whole words.
fn differences(images: [&[u8]; 3]) -> Vec<(usize, [usize; 3])> {
    let are_alike = |a: usize, b: usize| match a.abs_diff(b) {
        distance if a.min(b) >= 1 << 16 => distance < 1 << 28,
        distance => distance < 64 && distance.is_multiple_of(8),
    };
    let [a, b, c] =
        images.map(|stack| stack.as_rchunks().1.iter().rev().copied().map(usize::from_ne_bytes));
    let words = a.zip(b).zip(c).map(|((a, b), c)| [a, b, c]).enumerate();
    words
        .filter(|&(_, [a, b, c])| !(are_alike(a, b) || are_alike(b, c) || are_alike(c, a)))
        .collect()
}

/// Kernels keep their secrets transposed, so nothing but zeros may be freed. The first run makes
/// the public tables.
#[track_caller]
fn assert_frees_only_zeros(mut work: impl FnMut()) {
    work();
    assert!(freed_by(work).iter().all(|&byte| byte == 0));
}

#[test]
fn every_kernel_wipes_its_round_keys_and_work_space() {
    for instance in [shared("129-129-4"), shared("128-128-20"), &generate([300, 77, 5, 3])] {
        for count in [1, 8, 16, 131] {
            let [keys, mut blocks] = inputs("wiping", instance.parameters(), count);
            let key = &keys[..instance.parameters().key_len()];
            for options in on_every_backend() {
                assert_frees_only_zeros(|| {
                    instance.encrypt_with(Keys::PerBlock(&keys), &mut blocks, options).unwrap();
                    instance.decrypt_with(Keys::One(key), &mut blocks, options).unwrap();
                    instance.cipher(key, options).unwrap().clone().encrypt(&mut blocks).unwrap();
                });
            }
        }
    }
}

#[test]
fn a_named_cipher_wipes_its_round_keys() {
    let [key, _] = inputs("wiping", Parameters::PICNIC[3], 1);
    let key = key.try_into().unwrap();
    assert_frees_only_zeros(|| {
        Lowmc128_128_20::with_key(&key).unwrap().encrypt_one(&mut [0; 16]).unwrap();
    });
}

/// Kernels keep their secrets transposed, so no search would find them. Instead, what is left on
/// the stack must be the same for different secrets.
#[test]
fn every_kernel_leaves_the_stack_clean() {
    for instance in
        [shared("129-129-4"), shared("192-192-4"), shared("256-256-38"), &generate([300, 77, 5, 3])]
    {
        let parameters = instance.parameters();
        for (count, options) in
            on_every_backend().flat_map(|options| [1, 2, 5, 16, 200].map(|count| (count, options)))
        {
            let [mut keys, mut blocks] = inputs("", parameters, count);
            let mut stacks_after = |label| {
                let [new_keys, new_blocks] = inputs(label, parameters, count);
                keys.copy_from_slice(&new_keys);
                blocks.copy_from_slice(&new_blocks);
                let key = &keys[..parameters.key_len()];
                [
                    left_by(|| {
                        instance.encrypt_with(Keys::PerBlock(&keys), &mut blocks, options).unwrap()
                    }),
                    left_by(|| {
                        instance.encrypt_with(Keys::One(key), &mut blocks, options).unwrap()
                    }),
                    left_by(|| {
                        instance.decrypt_with(Keys::PerBlock(&keys), &mut blocks, options).unwrap()
                    }),
                    left_by(|| drop(instance.cipher(key, options))),
                    left_by(|| drop(instance.key_matrices()[0].multiply(key))),
                ]
            };
            // The first run makes the public tables.
            let [_, runs @ ..] = ["tables", "first", "second", "third"].map(&mut stacks_after);
            for operation in 0..runs[0].len() {
                let left = differences(runs.each_ref().map(|run| &run[operation][..]));
                let context = format!("{parameters}, {count} blocks, {options:?}");
                assert!(left.is_empty(), "{context}, operation {operation}: {left:x?}");
            }
        }
    }
}

#[test]
fn a_thread_of_the_pool_is_left_clean_too() {
    let instance = shared("129-129-4");
    let [keys, blocks] = inputs("pool", instance.parameters(), 1 << 14);
    let key = &keys[..instance.parameters().key_len()];
    for options in on_every_backend().map(Options::parallel) {
        let encrypt = |keys| instance.encrypt_with(keys, &mut blocks.clone(), options).unwrap();
        assert_helper_wiped(&[key], || encrypt(Keys::One(key)));
        assert_helper_wiped(&[key], || encrypt(Keys::PerBlock(&keys)));
    }
}

#[test]
fn a_few_blocks_of_the_papers_instances_need_no_heap() {
    let has_shuffles = |backend: &Backend| !matches!(backend.name(), "portable" | "sse2");
    for backend in backends().into_iter().filter(has_shuffles) {
        for (instance, count) in ["129-129-4", "192-192-4"]
            .map(shared)
            .into_iter()
            .flat_map(|instance| [(instance, 8), (instance, 16)])
        {
            let ([keys, mut blocks], options) =
                (inputs("heap", instance.parameters(), count), Options::new().backend(backend));
            let cipher =
                instance.cipher(&keys[..instance.parameters().key_len()], options).unwrap();
            let mut encrypt = || {
                instance.encrypt_with(Keys::PerBlock(&keys), &mut blocks, options).unwrap();
                cipher.encrypt(&mut blocks).unwrap();
            };
            encrypt();
            assert_eq!(peak_of(encrypt).1, 0, "{count} blocks on {backend}");
        }
    }
}
