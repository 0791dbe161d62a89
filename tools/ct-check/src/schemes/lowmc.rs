//! LowMC, with secret keys and blocks.

use alloc::vec;
use alloc::vec::Vec;

use tatu_lowmc::cipher::{Block, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use tatu_lowmc::{Instance, Keys, Lowmc128_128_20, Options, Parameters};

use crate::controls::leak_by_branch;
use crate::marks::{self, mark_secret};
use crate::{backends, on_every_backend};

/// Each kernel's width, and lengths that leave one partly filled.
const COUNTS: [usize; 9] = [1, 2, 5, 8, 16, 27, 32, 64, 131];

/// A Picnic instance with each kind of S-box layer, on single blocks and on batches.
pub(crate) fn smallest() {
    for parameters in Parameters::PICNIC.into_iter().filter(|set| set.block_bits() <= 129) {
        let instance = Instance::shared(parameters).expect("a Picnic instance");
        on_every_backend(|backend| {
            for count in [1, 8, 67] {
                both_ways(instance, count, Options::new().backend(backend));
            }
        });
    }
}

/// The Picnic instances whose S-boxes cover the block.
pub(crate) fn full_layers() {
    picnic(|parameters| 3 * parameters.sboxes() == parameters.block_bits());
}

/// Those with ten S-boxes.
pub(crate) fn partial_layers() {
    picnic(|parameters| 3 * parameters.sboxes() < parameters.block_bits());
}

/// Instances built at run time, with padding in keys and blocks.
pub(crate) fn other_parameters() {
    for (n, k, m, r) in [(3, 1, 1, 1), (67, 141, 22, 2), (300, 77, 5, 3)] {
        check(&Instance::new(Parameters::new(n, k, m, r).expect("valid parameters")));
    }
}

/// The named types and the `cipher` traits, which choose no backend.
pub(crate) fn traits() {
    let cipher = Lowmc128_128_20::new_from_slice(&secret(16)).expect("a whole key");
    let mut blocks = [Block::<Lowmc128_128_20>::default(); 131];
    blocks.iter_mut().for_each(|block| mark_secret(&mut block[..]));
    cipher.encrypt_block(&mut blocks[0]);
    cipher.encrypt_blocks(&mut blocks);
    cipher.decrypt_block(&mut blocks[0]);
    cipher.decrypt_blocks(&mut blocks);
}

/// The parts that a researcher builds a protocol from.
pub(crate) fn parts() {
    let (instance, mut state) = (first_instance(), secret(17));
    instance.parameters().substitute(&mut state).expect("a whole block");
    core::hint::black_box(instance.linear_layers()[0].multiply(&state).expect("a whole block"));
}

#[cfg(feature = "std")]
pub(crate) fn threads() {
    on_every_backend(|backend| {
        both_ways(first_instance(), 4100, Options::new().backend(backend).parallel());
    });
}

/// Leaks a block that only a secret key made secret, to show that the marks survive the cipher.
pub(crate) fn control() {
    let parameters = first_instance().parameters();
    let mut block = vec![0; parameters.block_len()];
    let key = secret(parameters.key_len());
    let options = Options::new().backend(backends::best());
    first_instance().encrypt_with(Keys::One(&key), &mut block, options).expect("valid lengths");
    leak_by_branch(&block);
}

fn first_instance() -> &'static Instance {
    Instance::shared(Parameters::PICNIC[0]).expect("a Picnic instance")
}

fn picnic(is_wanted: impl Fn(&Parameters) -> bool) {
    Parameters::PICNIC.into_iter().filter(is_wanted).filter_map(Instance::shared).for_each(check);
}

fn check(instance: &Instance) {
    on_every_backend(|backend| {
        for count in COUNTS {
            both_ways(instance, count, Options::new().backend(backend));
        }
    });
}

fn both_ways(instance: &Instance, count: usize, options: Options) {
    let parameters = instance.parameters();
    let keys = secret(count * parameters.key_len());
    let key = &keys[..parameters.key_len()];
    let blocks = || secret(count * parameters.block_len());
    for keys in [Keys::One(key), Keys::PerBlock(&keys)] {
        instance.encrypt_with(keys, &mut blocks(), options).expect("valid lengths");
        instance.decrypt_with(keys, &mut blocks(), options).expect("valid lengths");
    }
    let cipher = instance.cipher(key, options).expect("a valid key");
    cipher.encrypt(&mut blocks()).expect("whole blocks");
    cipher.decrypt(&mut blocks()).expect("whole blocks");
}

/// Zero is valid padding.
fn secret(len: usize) -> Vec<u8> {
    marks::secret(vec![0; len])
}
