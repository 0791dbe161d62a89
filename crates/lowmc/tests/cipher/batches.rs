//! Every backend equals the model, whichever kernels a batch's length calls for.

use proptest::prelude::*;
use tatu_lowmc::{Instance, Keys, Options, Parameters};
use tatu_testkit::seeded;

use crate::model::Model;
use crate::{generate, inputs, on_every_backend};

/// Past twice the widest kernel, which takes 128 blocks.
const LONGEST: usize = 260;

/// Each kernel's width with its neighbours, and a length that needs several kernels.
const EDGES: [usize; 21] =
    [0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 91, 127, 128, 129, LONGEST];

/// Surrounds the data in its buffer.
const FILLER: u8 = 0xa5;

/// Inputs, and the model's answers for them. A prefix of these is a shorter batch.
struct Batch<'a> {
    instance: &'a Instance,
    keys: Vec<u8>,
    plaintexts: Vec<u8>,
    under_own_keys: Vec<u8>,
    under_first_key: Vec<u8>,
}

impl<'a> Batch<'a> {
    fn new(label: &str, instance: &'a Instance, count: usize) -> Self {
        let [keys, plaintexts] = inputs(label, instance.parameters(), count);
        let model = Model::of(instance);
        let under_own_keys = model.encrypt(&keys, &plaintexts);
        let under_first_key = model.encrypt(&keys[..instance.parameters().key_len()], &plaintexts);
        Self { instance, keys, plaintexts, under_own_keys, under_first_key }
    }

    /// Checks the first `count` blocks both ways, at an alignment that varies with `count`.
    fn check(&self, count: usize, options: Options) {
        let parameters = self.instance.parameters();
        let (key_len, len) = (parameters.key_len(), count * parameters.block_len());
        let offset = 1 + count % 31;
        let place = |bytes: &[u8]| [&[FILLER; 32][..offset], bytes, &[FILLER; 64]].concat();
        let keys = place(&self.keys[..count.max(1) * key_len]);
        let plaintexts = place(&self.plaintexts[..len]);
        for (mode, keys, expected) in [
            ("one key", Keys::One(&keys[offset..][..key_len]), &self.under_first_key),
            ("own keys", Keys::PerBlock(&keys[offset..][..count * key_len]), &self.under_own_keys),
        ] {
            let context = || format!("{count} blocks, {mode}, {parameters:?}, {options:?}");
            let mut buffer = plaintexts.clone();
            self.instance.encrypt_with(keys, &mut buffer[offset..][..len], options).unwrap();
            assert!(buffer == place(&expected[..len]), "encrypting {}", context());
            self.instance.decrypt_with(keys, &mut buffer[offset..][..len], options).unwrap();
            assert!(buffer == plaintexts, "decrypting {}", context());
        }
    }

    /// The same through round keys that are kept from one length to the next.
    fn check_kept_key(&self, counts: &[usize], options: Options) {
        let parameters = self.instance.parameters();
        let cipher = self.instance.cipher(&self.keys[..parameters.key_len()], options).unwrap();
        for count in counts {
            let len = count * parameters.block_len();
            let mut blocks = self.plaintexts[..len].to_vec();
            cipher.encrypt(&mut blocks).unwrap();
            assert!(blocks == self.under_first_key[..len], "{count}, {parameters:?}, {options:?}");
            cipher.decrypt(&mut blocks).unwrap();
            assert!(blocks == self.plaintexts[..len], "{count}, {parameters:?}, {options:?}");
        }
    }
}

fn check_lengths(instance: &Instance, counts: &[usize]) {
    let batch = Batch::new("batches", instance, *counts.iter().max().unwrap());
    for options in on_every_backend() {
        counts.iter().for_each(|&count| batch.check(count, options));
        batch.check_kept_key(&counts[..counts.len().min(40)], options);
    }
}

#[test]
fn odd_parameters_at_every_length() {
    let every_length = Vec::from_iter(0..=LONGEST);
    for shape in [
        [3, 1, 1, 1],
        [3, 3, 1, 5],
        [4, 19, 1, 2],
        [8, 8, 2, 3],
        [21, 13, 7, 2],
        [33, 70, 11, 2],
        [37, 5, 1, 6],
        [67, 41, 6, 3],
    ] {
        check_lengths(&generate(shape), &every_length);
    }
}

#[test]
fn the_smallest_picnic_instance_at_every_length() {
    check_lengths(crate::shared("129-129-4"), &Vec::from_iter(0..=LONGEST));
}

/// Every length would take too long here, so the conformance tests try those.
#[test]
#[ignore = "slow"]
fn the_picnic_instances_at_the_kernels_edges() {
    for parameters in Parameters::PICNIC {
        check_lengths(Instance::shared(parameters).unwrap(), &EDGES);
    }
}

#[test]
fn wide_parameters_at_the_kernels_edges() {
    for shape in [[130, 80, 43, 2], [256, 80, 49, 3], [257, 300, 20, 3], [5, 1024, 1, 2]] {
        check_lengths(&generate(shape), &EDGES);
    }
}

/// One block of a Picnic size has its own kernel, whatever the rounds and the bits of the key.
#[test]
fn neighbours_of_the_picnic_instances() {
    let dense = [[129, 136, 40, 1], [192, 185, 63, 2], [255, 249, 80, 2]];
    let reduced = [[128, 121, 9, 1], [192, 192, 9, 4], [256, 250, 10, 5]];
    let just_outside = [[129, 128, 43, 2], [128, 128, 8, 3], [128, 128, 11, 3]];
    for shape in [dense, reduced, just_outside].concat() {
        check_lengths(&generate(shape), &[1, 2, 10, 66]);
    }
}

#[test]
#[ignore = "slow"]
fn the_limits_themselves() {
    for shape in [[1024, 1024, 341, 1], [1024, 1, 1, 1], [7, 4, 1, 1024]] {
        check_lengths(&generate(shape), &[1, 8, 16, 33, 131]);
    }
}

#[test]
fn threads_change_nothing() {
    for instance in [&generate([21, 13, 2, 3]), crate::shared("129-129-4")] {
        let batch = Batch::new("threads", instance, 5003);
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for options in [Options::new(), on_every_backend().last().unwrap()] {
                let options = options.parallel();
                let counts = [0, 1, 1024, 5003];
                pool.install(|| counts.iter().for_each(|&count| batch.check(count, options)));
                pool.install(|| batch.check_kept_key(&counts, options));
            }
        }
    }
}

fn shapes() -> impl Strategy<Value = [usize; 4]> {
    (3..140usize, 1..140usize, 1..6usize)
        .prop_flat_map(|(n, k, r)| (1..=n / 3).prop_map(move |m| [n, k, m, r]))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_instance_equals_the_model(shape in shapes(), count in 1..=LONGEST, seed: u64) {
        let instance = generate(shape);
        let batch = Batch::new(&seed.to_string(), &instance, count);
        for options in on_every_backend() {
            for count in [1, count.min(8), count.min(16), count] {
                batch.check(count, options);
            }
        }
    }
}
