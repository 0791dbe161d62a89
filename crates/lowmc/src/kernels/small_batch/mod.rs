//! Encrypting 8 or 16 blocks of 129-129-4 or 192-192-4, with every length known to the compiler.
//!
//! With so few blocks, the general [machine](super::machine) spends much of its time outside the
//! matrix products. This code allocates nothing, and keeps a state in registers from the first
//! product of a round until the S-boxes. The matrices are stored in the order in which they are read:
//! `K_0`, then `K_i` and `L_i` for each round.

mod bit_matrices;
mod four_lanes;
mod four_russians;
mod method;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(super) use bit_matrices::BitMatrices;
pub(super) use four_lanes::FourLanes;
pub(super) use four_russians::FourRussians;
pub(super) use method::Method;
use method::{MOST_BITS, ROUNDS, Spread};
use once_cell::race::OnceBox;
use tatu_simd_util::wiped::WipedBuffer;

use super::job::{Job, RoundKeys};
use crate::Parameters;
use crate::circuit::{Circuit, Direction};

const MOST_BLOCKS: usize = 16;

/// Whether `circuit` has this kernel.
pub(super) fn fits(circuit: &Circuit) -> bool {
    circuit.direction == Direction::Encrypt && Parameters::PICNIC[..2].contains(&circuit.parameters)
}

/// One circuit's streams, for each method that has run it.
#[derive(Default)]
pub(super) struct StreamCache([OnceBox<Stream>; 3]);

impl StreamCache {
    pub(super) fn memory(&self) -> usize {
        let built = self.0.iter().filter_map(OnceBox::get);
        built.map(|stream| stream.matrices.len() + size_of_val(&stream.constants)).sum()
    }
}

/// A circuit's public data, for one [`Method`].
struct Stream {
    matrices: WipedBuffer<u8>,
    constants: [Spread; ROUNDS + 1],
}

impl Stream {
    #[cold]
    fn new<M: Method>(circuit: &Circuit) -> Box<Self> {
        let (schedule, layers) = circuit.matrices.split_first().expect("there is a key schedule");
        let (bits, mut bytes) = (circuit.parameters.block_bits(), Vec::new());
        M::pack(schedule, 0, bits, true, &mut bytes);
        for (round, linear) in (1..).zip(layers) {
            M::pack(schedule, 8 * circuit.map.layer_len * round, bits, true, &mut bytes);
            M::pack(linear, 0, bits, false, &mut bytes);
        }
        Box::new(Self { matrices: bytes[..].into(), constants: spread::<M>(&circuit.constants) })
    }
}

#[inline(always)]
fn spread<M: Method>(slots: &[u8]) -> [Spread; ROUNDS + 1] {
    let mut all = [[0; MOST_BITS]; ROUNDS + 1];
    for (slot, spread) in slots.chunks_exact(slots.len() / (ROUNDS + 1)).zip(&mut all) {
        M::spread(slot, spread);
    }
    all
}

/// Runs the whole job. A last batch that is not full is filled with zeros.
#[inline(never)]
pub(super) fn run<M: Method>(method: M, circuit: &Circuit, cache: &StreamCache, job: Job<'_>) {
    let stream = cache.0[M::STREAM].get_or_init(|| Stream::new::<M>(circuit));
    let round_keys;
    let (mut keys, slots) = match job.keys {
        RoundKeys::From(keys) => (Some(keys), &stream.constants),
        RoundKeys::Shared(slots) => {
            round_keys = spread::<M>(slots);
            (None, &round_keys)
        }
    };
    let encrypt = |keys: Option<&[u8]>, blocks: &mut [u8]| match circuit.parameters.block_bits() {
        129 => batch::<M, 129, 9>(method, &stream.matrices, slots, keys, blocks),
        _ => batch::<M, 192, 12>(method, &stream.matrices, slots, keys, blocks),
    };
    let batch_len = M::BLOCKS * circuit.map.block_len;
    for blocks in job.blocks.chunks_mut(batch_len) {
        let keys = keys.as_mut().and_then(|keys| keys.split_off(..blocks.len()));
        if blocks.len() == batch_len {
            encrypt(keys, blocks);
        } else {
            let [mut all_keys, mut all_blocks] = [[0; MOST_BLOCKS * MOST_BITS / 8]; 2];
            keys.inspect(|keys| all_keys[..keys.len()].copy_from_slice(keys));
            all_blocks[..blocks.len()].copy_from_slice(blocks);
            encrypt(keys.map(|_| &all_keys[..batch_len]), &mut all_blocks[..batch_len]);
            blocks.copy_from_slice(&all_blocks[..blocks.len()]);
        }
    }
}

#[inline(never)]
fn batch<M: Method, const BITS: usize, const LANES: usize>(
    method: M,
    matrices: &[u8],
    slots: &[Spread; ROUNDS + 1],
    keys: Option<&[u8]>,
    blocks: &mut [u8],
) {
    debug_assert_eq!(LANES, BITS.div_ceil(16));
    method.vectorize(
        #[inline(always)]
        || {
            let len = M::BLOCKS * BITS.div_ceil(8);
            let keys = keys.map(|keys| &keys[..len]);
            method.encrypt::<BITS, LANES>(matrices, slots, keys, &mut blocks[..len]);
        },
    );
}
