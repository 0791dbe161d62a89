//! Encrypting one block of a Picnic size, with every length known to the compiler.
//!
//! With only one block, each step has to wait for the result of the previous product. So the state
//! stays in registers, and each round computes its own part of the key schedule while it waits.
//!
//! As in [`Vectors`](super::single::Vectors), a vector holds one byte of each of many rows, and the
//! matrices are stored in the order in which they are read. A *reduced* round has small products, which
//! load each byte of their input into all places of a vector. A *dense* round is limited by its loads.
//! So there a word of the input fills a vector, and is rotated by one byte after each step. In eight
//! steps, every row meets every byte of the word.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hint::black_box;
use core::ops::Range;

use once_cell::race::OnceBox;
use tatu_simd_util::bytes::{Bytes, Shuffle};
use tatu_simd_util::ct::{Mask, barrier};
use tatu_simd_util::wiped::WipedBuffer;

use super::job::RoundKeys;
use super::sbox::change;
use super::single::{neighbours, parities};
use crate::Matrix;
use crate::circuit::{Circuit, Direction};

/// Up to 256 bits, the first of them at the top of the first word.
type State = [u64; 4];

/// The words of a state as little-endian bytes: the input of a product.
type Operand = [[u8; 8]; 4];

/// The rows and columns that the S-boxes of a reduced round take.
const LAYER_BITS: usize = 32;

/// The bytes for the last row and the last column of 129, a state for each. They would otherwise cost
/// whole vectors, and are done in integer registers.
const ODD_LEN: usize = 2 * size_of::<State>();

/// The shuffle that moves each byte of a word one place down.
const ROTATION: [u8; 16] = [1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8];

/// One circuit's streams, for vectors of 32 and of 64 bytes.
#[derive(Default)]
pub(super) struct StreamCache([OnceBox<Stream>; 2]);

impl StreamCache {
    pub(super) fn memory(&self) -> usize {
        self.0.iter().filter_map(OnceBox::get).map(|stream| stream.matrices.len()).sum()
    }
}

struct Stream {
    matrices: WipedBuffer<u8>,
    /// Where the first, second and third bits of the S-boxes are, in each word.
    masks: [[u64; 3]; 4],
}

/// The circuits that have a fixed form, by the bits of a block.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Dense129,
    Dense192,
    Dense255,
    Reduced128,
    Reduced192,
    Reduced256,
}

impl Shape {
    pub(super) fn of(circuit: &Circuit) -> Option<Self> {
        let map = &circuit.map;
        if circuit.direction == Direction::Decrypt || map.key_len != map.block_len {
            return None;
        }
        match (circuit.is_reduced.then_some(8 * map.layer_len), circuit.parameters.block_bits()) {
            // A product reads only one bit of its input's last byte.
            (None, 129) if circuit.parameters.key_bits() == 129 => Some(Self::Dense129),
            (None, 192) => Some(Self::Dense192),
            (None, 255) => Some(Self::Dense255),
            (Some(LAYER_BITS), 128) => Some(Self::Reduced128),
            (Some(LAYER_BITS), 192) => Some(Self::Reduced192),
            (Some(LAYER_BITS), 256) => Some(Self::Reduced256),
            _ => None,
        }
    }
}

/// Encrypts `block`, with vectors of 32 bytes or more.
#[inline(always)]
pub(super) fn encrypt<S: Shuffle>(
    simd: S,
    shape: Shape,
    circuit: &Circuit,
    cache: &StreamCache,
    keys: RoundKeys<'_>,
    block: &mut [u8],
) {
    // A reduced round just fills 32 bytes.
    let narrow = simd.narrow();
    match shape {
        Shape::Dense129 => run::<S, S, 129, 17, false>(simd, simd, circuit, cache, keys, block),
        Shape::Dense192 => run::<S, S, 192, 24, false>(simd, simd, circuit, cache, keys, block),
        Shape::Dense255 => run::<S, S, 256, 32, false>(simd, simd, circuit, cache, keys, block),
        Shape::Reduced128 => {
            run::<S, S::Narrow, 128, 16, true>(simd, narrow, circuit, cache, keys, block)
        }
        Shape::Reduced192 => {
            run::<S, S::Narrow, 192, 24, true>(simd, narrow, circuit, cache, keys, block)
        }
        Shape::Reduced256 => {
            run::<S, S::Narrow, 256, 32, true>(simd, narrow, circuit, cache, keys, block)
        }
    }
}

/// Computes with the vectors of `simd`, and with all the instructions of `widest`. A block
/// and a key have `LEN` bytes, and a product that gives a block has `ROWS` rows.
#[inline(never)]
fn run<W: Shuffle, S: Shuffle, const ROWS: usize, const LEN: usize, const IS_REDUCED: bool>(
    widest: W,
    simd: S,
    circuit: &Circuit,
    cache: &StreamCache,
    keys: RoundKeys<'_>,
    block: &mut [u8],
) {
    let width = S::Bytes::LEN;
    debug_assert!(width >= 32 && block.len() == LEN && LEN <= size_of::<State>());
    let stream = cache.0[width / 64].get_or_init(|| Stream::new(circuit, ROWS, width));
    let (key, slots) = match keys {
        RoundKeys::From(key) => (key.first_chunk::<LEN>(), &circuit.constants[..]),
        RoundKeys::Shared(slots) => (None, slots),
    };
    widest.vectorize(
        #[inline(always)]
        || {
            let key = key.map(|key| to_operand(to_state(key)));
            // If the compiler knew the shuffle, it would make each rotation from the first, with more
            // instructions and more registers.
            let rotation = S::Bytes::splat_lane(simd, &black_box(ROTATION));
            let (matrices, key) = (&stream.matrices, key.as_ref());
            let mut reader = Reader::<S, LEN, IS_REDUCED> { simd, rotation, matrices, slots, key };
            let mut state = to_state(&block[..LEN]);
            if IS_REDUCED {
                // `black_box` puts each operand in memory. From there, a byte fills a vector in one
                // instruction.
                while reader.slots.len() > LEN {
                    let sum = reader.round_key::<LAYER_BITS>();
                    let inputs = reader.add_product(sum, black_box(&to_operand(state)), LEN).fold();
                    let around = neighbours(0, inputs[0], 0);
                    let changes = to_operand([change(false, around, stream.masks[0]), 0, 0, 0]);
                    let sum = Sum::<_, ROWS>::new(simd, state);
                    state = reader.add_product(sum, black_box(&changes), LAYER_BITS / 8).fold();
                }
                let sum = reader.round_key::<ROWS>();
                state = reader.add_product(sum, black_box(&to_operand(state)), LEN).fold();
            } else {
                let whitening = reader.round_key::<ROWS>().fold();
                state = core::array::from_fn(|i| state[i] ^ whitening[i]);
                while !reader.slots.is_empty() {
                    let sum = reader.round_key::<ROWS>();
                    let padded = [0, state[0], state[1], state[2], state[3], 0];
                    for i in 0..LEN.div_ceil(8) {
                        let around = neighbours(padded[i], padded[i + 1], padded[i + 2]);
                        // The last word of 129 bits holds only the third bit of an S-box.
                        let [at_c, at_b, at_a] = stream.masks[i];
                        let masks =
                            if 64 * i + 1 == ROWS { [0, 0, at_a] } else { [at_c, at_b, at_a] };
                        state[i] ^= change(false, around, masks);
                    }
                    state = reader.add_product(sum, &to_operand(state), LEN).fold();
                }
            }
            for (bytes, word) in block[..LEN].chunks_mut(8).zip(state) {
                bytes.copy_from_slice(&barrier(word).to_be_bytes()[..bytes.len()]);
            }
        },
    );
}

/// A state plus products whose parities are still to take, so that two products share that work.
struct Sum<B, const ROWS: usize> {
    state: State,
    /// A byte for each row.
    rows: [B; 8],
    odd_row: u64,
}

impl<B: Bytes, const ROWS: usize> Sum<B, ROWS> {
    #[inline(always)]
    fn new(simd: B::Token, state: State) -> Self {
        Self { state, rows: [B::splat(simd, 0); 8], odd_row: 0 }
    }

    #[inline(always)]
    fn fold(self) -> State {
        let mut state = self.state;
        for i in 0..ROWS / B::LEN {
            // The barrier keeps the compiler from moving the words back into vectors.
            let bits = barrier(parities(self.rows[i]));
            state[i * B::LEN / 64] ^= bits << (64 - B::LEN - i * B::LEN % 64);
        }
        if ROWS % 2 == 1 {
            state[ROWS / 64] ^= u64::from(self.odd_row.count_ones()) << 63;
        }
        state
    }
}

/// What is still to be read of the matrices and slots.
struct Reader<'a, S: Shuffle, const LEN: usize, const IS_REDUCED: bool> {
    simd: S,
    rotation: S::Bytes,
    matrices: &'a [u8],
    slots: &'a [u8],
    /// `None` if the slots hold round keys already.
    key: Option<&'a Operand>,
}

impl<'a, S: Shuffle, const LEN: usize, const IS_REDUCED: bool> Reader<'a, S, LEN, IS_REDUCED> {
    #[inline(always)]
    fn round_key<const ROWS: usize>(&mut self) -> Sum<S::Bytes, ROWS> {
        let slot = self.slots.split_off(..ROWS.div_ceil(8)).expect("a slot is left");
        let sum = Sum::new(self.simd, to_state(slot));
        let Some(key) = self.key else {
            self.next_matrix(ROWS, LEN);
            return sum;
        };
        // Keeps the compiler from holding all the vectors of the key on the stack.
        self.add_product(sum, black_box(key), LEN)
    }

    #[inline(always)]
    fn next_matrix(&mut self, rows: usize, input_len: usize) -> &'a [u8] {
        let length = rows / 2 * 2 * (input_len / 2 * 2) + rows % 2 * ODD_LEN;
        self.matrices.split_off(..length).expect("a matrix is left")
    }

    /// Only the first `input_len` bytes of the input's state are used.
    #[inline(always)]
    fn add_product<const ROWS: usize>(
        &mut self,
        mut sum: Sum<S::Bytes, ROWS>,
        input: &Operand,
        input_len: usize,
    ) -> Sum<S::Bytes, ROWS> {
        let (simd, width) = (self.simd, S::Bytes::LEN);
        let (mut matrix, height) = (self.next_matrix(ROWS, input_len), ROWS / width);
        let mut words = [self.rotation; 4];
        if !IS_REDUCED {
            for (vector, &word) in words.iter_mut().zip(input) {
                let word = u128::from(u64::from_le_bytes(word));
                *vector = S::Bytes::splat_lane(simd, &(word << 64 | word).to_le_bytes());
            }
        }
        for step in 0..input_len.min(8) {
            for word in 0..(input_len / 8).max(1) {
                let bytes = match IS_REDUCED {
                    true => S::Bytes::splat(simd, input[word][7 - step]),
                    false => words[word],
                };
                let entries = matrix.split_off(..height * width).expect("the matrix is whole");
                for i in 0..height {
                    let entry = S::Bytes::load(simd, &entries[i * width..]);
                    sum.rows[i] = sum.rows[i] ^ (entry & bytes);
                }
                words[word] = words[word].shuffle(self.rotation);
            }
        }
        if ROWS % 2 == 1 {
            let input = input.map(u64::from_le_bytes);
            let last_bit = Mask::from_low_bit(input[ROWS / 64] >> 63);
            let (row, column) = matrix.as_chunks().0.split_at(4);
            for i in 0..ROWS.div_ceil(64) {
                sum.odd_row ^= u64::from_le_bytes(row[i]) & input[i];
            }
            for i in 0..ROWS / 64 {
                sum.state[i] ^= barrier(last_bit.select(u64::from_le_bytes(column[i]), 0));
            }
        }
        sum
    }
}

impl Stream {
    #[cold]
    fn new(circuit: &Circuit, rows: usize, width: usize) -> Box<Self> {
        let mut bytes = Vec::new();
        let mut push = |matrix: &Matrix, first: usize, rows: usize, columns: Range<usize>| {
            let (even_rows, steps) = (rows / 2 * 2, columns.len() / 16 * 2);
            let words = steps.div_ceil(8);
            for (step, word) in (0..steps).map(|i| (i / words, i % words)) {
                bytes.extend((0..even_rows).map(|place| {
                    // `parities` fills a word from the bottom, and the state runs from the top.
                    let row = first + (place ^ (width - 1));
                    let byte = if circuit.is_reduced { step } else { 7 - (place + step) % 8 };
                    matrix.bits(row, columns.start + 64 * word + 8 * byte, 8)
                }));
            }
            if rows % 2 == 1 {
                let (mut last_row, mut last_column) = ([0u64; 4], [0u64; 4]);
                for i in 0..rows {
                    let bit = |row, column| u64::from(matrix.bits(first + row, column, 1));
                    last_row[i / 64] |= bit(even_rows, i) << (63 - i % 64);
                    last_column[i / 64] |= bit(i, even_rows) << (63 - i % 64);
                }
                bytes.extend(
                    last_row.iter().chain(&last_column).flat_map(|word| word.to_le_bytes()),
                );
            }
        };
        let (schedule, layers) = circuit.matrices.split_first().expect("there is a key schedule");
        let slot = |round: usize| 8 * circuit.map.layer_len * round;
        let whole = || 0..8 * circuit.map.block_len;
        if circuit.is_reduced {
            let (last, stages) = layers.split_last().expect("there is a last product");
            let mut round = 0;
            // Here each round updates the state, so the products within a stage are left out.
            for stage in stages.chunks(circuit.stage_rounds + 1) {
                let (to_boxes, from_boxes) = (&stage[0], &stage[stage.len() - 1]);
                for first in (0..to_boxes.rows()).step_by(LAYER_BITS) {
                    push(schedule, slot(round), LAYER_BITS, whole());
                    push(to_boxes, first, LAYER_BITS, whole());
                    push(from_boxes, 0, rows, first..first + LAYER_BITS);
                    round += 1;
                }
            }
            push(schedule, slot(round), rows, whole());
            push(last, 0, rows, whole());
        } else {
            push(schedule, 0, rows, whole());
            for (round, linear) in layers.iter().enumerate() {
                push(schedule, slot(round + 1), rows, whole());
                push(linear, 0, rows, whole());
            }
        }
        let mut matrices = WipedBuffer::zeroed(bytes.len());
        matrices.copy_from_slice(&bytes);
        let mut masks = [[0; 3]; 4];
        for bit in 0..3 * circuit.parameters.sboxes() {
            masks[bit / 64][bit % 3] |= 1 << (63 - bit % 64);
        }
        Box::new(Self { matrices, masks })
    }
}

#[inline(always)]
fn to_state(bytes: &[u8]) -> State {
    let mut state = [0; 4];
    for (word, bytes) in state.iter_mut().zip(bytes.chunks(8)) {
        let mut padded = [0; 8];
        padded[..bytes.len()].copy_from_slice(bytes);
        *word = u64::from_be_bytes(padded);
    }
    state
}

/// The barrier keeps the compiler from moving the words through vectors, which is a longer way.
#[inline(always)]
fn to_operand(state: State) -> Operand {
    [0, 1, 2, 3].map(|i| barrier(state[i]).to_le_bytes())
}
