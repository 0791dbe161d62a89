//! LowMC as its definition reads, on packed strings whose bit 0 is the top bit of the first byte.

use tatu_lowmc::{Instance, Matrix};

const SBOX: [u8; 8] = [0, 1, 3, 6, 7, 4, 5, 2];

/// A matrix as its packed rows.
pub(crate) type Rows = Vec<Vec<u8>>;

#[derive(PartialEq)]
pub(crate) struct Model {
    pub(crate) sboxes: usize,
    pub(crate) linear: Vec<Rows>,
    pub(crate) constants: Rows,
    pub(crate) key: Vec<Rows>,
}

impl Model {
    /// Takes the matrices of `instance`, which the generator's tests and known answers vouch for.
    pub(crate) fn of(instance: &Instance) -> Self {
        Self {
            sboxes: instance.parameters().sboxes(),
            linear: instance.linear_layers().iter().map(rows).collect(),
            constants: rows(instance.round_constants()),
            key: instance.key_matrices().iter().map(rows).collect(),
        }
    }

    /// Encrypts blocks that lie end to end, starting `keys` again if they run out.
    pub(crate) fn encrypt(&self, keys: &[u8], blocks: &[u8]) -> Vec<u8> {
        let schedule = |key| Vec::from_iter(self.key.iter().map(|matrix| product(matrix, key)));
        let schedules = Vec::from_iter(keys.chunks(self.key[0][0].len()).map(schedule));
        let pairs = blocks.chunks(self.constants[0].len()).zip(schedules.iter().cycle());
        pairs.flat_map(|(block, round_keys)| self.encrypt_block(round_keys, block)).collect()
    }

    fn encrypt_block(&self, round_keys: &Rows, block: &[u8]) -> Vec<u8> {
        let mut state = xor(block, &round_keys[0]);
        for round in 0..self.linear.len() {
            for first in (0..3 * self.sboxes).step_by(3) {
                let input = (0..3).map(|i| bit(&state, first + i) << i).sum::<u8>();
                let change = input ^ SBOX[usize::from(input)];
                (0..3).for_each(|i| add_bit(&mut state, first + i, change >> i & 1));
            }
            state = product(&self.linear[round], &state);
            state = xor(&xor(&state, &self.constants[round]), &round_keys[round + 1]);
        }
        state
    }
}

pub(crate) fn rows(matrix: &Matrix) -> Rows {
    (0..matrix.rows()).map(|row| matrix.row(row)).collect()
}

pub(crate) fn product(matrix: &Rows, vector: &[u8]) -> Vec<u8> {
    pack(matrix.iter().map(|row| {
        let mut sum = 0;
        for i in 0..row.len() {
            sum ^= row[i] & vector[i];
        }
        sum.count_ones() as u8 % 2
    }))
}

pub(crate) fn pack(bits: impl ExactSizeIterator<Item = u8>) -> Vec<u8> {
    let mut string = vec![0; bits.len().div_ceil(8)];
    bits.enumerate().for_each(|(index, value)| add_bit(&mut string, index, value));
    string
}

pub(crate) fn bit(string: &[u8], index: usize) -> u8 {
    string[index / 8] >> (7 - index % 8) & 1
}

fn add_bit(string: &mut [u8], index: usize, value: u8) {
    string[index / 8] ^= value << (7 - index % 8);
}

pub(crate) fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}
