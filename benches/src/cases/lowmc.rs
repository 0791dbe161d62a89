//! LowMC encryption, per block. A pass copies its plaintexts into a buffer and encrypts them there,
//! key schedule included. Every block has its own key, except in the `-one-key` cases.

use std::hint::black_box;

use sha2::{Digest, Sha256};
use tatu_lowmc::{Instance, Keys, Options, Parameters};

use crate::{Case, Work};

#[derive(Clone, Copy)]
struct Batch {
    name: &'static str,
    blocks: usize,
    has_one_key: bool,
}

const BATCHES: [Batch; 5] = [
    Batch { name: "x1", blocks: 1, has_one_key: false },
    Batch { name: "x8", blocks: 8, has_one_key: false },
    Batch { name: "x16", blocks: 16, has_one_key: false },
    Batch { name: "x1024", blocks: 1024, has_one_key: false },
    Batch { name: "x1024-one-key", blocks: 1024, has_one_key: true },
];

pub(super) fn cases() -> Vec<Case> {
    let of_instance = |parameters| BATCHES.map(|batch| case(parameters, batch));
    Parameters::PICNIC.into_iter().flat_map(of_instance).collect()
}

fn case(parameters: Parameters, batch: Batch) -> Case {
    #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
    let mut case = Case::new(format!("lowmc/{parameters}/{}", batch.name), move |backend| {
        let instance = Instance::shared(parameters).expect("a Picnic instance");
        let options = Options::new().backend(backend);
        encrypting(parameters, batch, move |keys, blocks| {
            let keys = if batch.has_one_key { Keys::One(keys) } else { Keys::PerBlock(keys) };
            instance.encrypt_with(keys, blocks, options).expect("valid keys and blocks");
        })
    });
    // Picnic keeps no round keys, so one key costs it as much as many.
    #[cfg(feature = "peers")]
    case.add_peer("picnic", move || {
        let mut picnic = super::libpicnic::Picnic::new(&parameters.to_string());
        let len = parameters.block_len();
        encrypting(parameters, batch, move |keys, blocks| {
            for (key, block) in keys.chunks(len).cycle().zip(blocks.chunks_mut(len)) {
                picnic.encrypt(key, block);
            }
        })
    });
    case.standing_for(batch.blocks as u32)
}

fn encrypting(
    parameters: Parameters,
    batch: Batch,
    mut encrypt: impl FnMut(&[u8], &mut [u8]) + Send + 'static,
) -> Work {
    let key_count = if batch.has_one_key { 1 } else { batch.blocks };
    let keys = strings("key", parameters.key_bits(), key_count);
    let plaintexts = strings("plaintext", parameters.block_bits(), batch.blocks);
    Work::in_place(plaintexts, move |blocks| encrypt(black_box(&keys), blocks))
}

/// `count` pseudo-random strings of at most 256 bits, end to end.
fn strings(label: &str, bits: usize, count: usize) -> Vec<u8> {
    let len = bits.div_ceil(8);
    let string = |index| {
        let mut bytes = Sha256::digest(format!("{label} {index}"))[..len].to_vec();
        bytes[len - 1] &= 0xff << (8 * len - bits);
        bytes
    };
    (0..count).flat_map(string).collect()
}
