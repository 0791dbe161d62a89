//! An instance as a list of steps on one region of memory. Every kernel can run this list.
//!
//! Addresses are measured in bytes of *one* block, so a kernel for `B` blocks has `B` bytes at each
//! address. The memory starts with one slot for each round, which holds the round key plus the round
//! constant. A round adds its matrix product into its slot, so adding the round key costs nothing.
//!
//! When an instance has few S-boxes, its circuit is reduced (Dinur, Kales, Promitzer, Ramacher and
//! Rechberger, <https://eprint.iacr.org/2018/772>). Let `P_i = L_i ⋯ L_1`, and let `e_i` be the state
//! that the key and constants would produce from a zero block if there were no S-boxes. The circuit
//! stores a vector `u` such that the state after `i` rounds is `P_i·u + e_i`. A round then computes
//! only the `3m` inputs of the S-boxes, and adds the S-boxes' change to `u` through the first `3m`
//! columns of `P_i⁻¹`.
//!
//! Besides its work on the matrix, a product takes time for each byte of input and of output. So
//! rounds are grouped into *stages*. A stage reads `u` once and writes it once, and within the stage
//! each round adds its change directly to the inputs of the later rounds.

use alloc::vec;
use alloc::vec::Vec;

use crate::matrices::Matrices;
use crate::{Matrix, Parameters};

/// Kernels read and write whole vectors, so each region has this many spare bytes on either side.
const GAP: usize = 16;

/// The most rounds in a stage: the products within one grow with the square of that.
const LONGEST_STAGE: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Encrypt,
    Decrypt,
}

#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// Adds the product of `matrices[matrix]` and `from` to `to`.
    Multiply { matrix: usize, from: usize, to: usize },
    /// Sets `to` to the S-box layer of `from`; in a reduced circuit, to its change alone.
    Substitute { from: usize, to: usize },
    /// Adds a block.
    Add { from: usize, to: usize },
    /// Sets a block to zero.
    Clear { to: usize },
}

/// Where things are, in bytes of one block.
#[derive(Clone, Copy)]
pub(crate) struct Map {
    pub(crate) block_len: usize,
    pub(crate) key_len: usize,
    /// The bytes that an S-box layer reads and writes: the length of every slot but the last.
    pub(crate) layer_len: usize,
    pub(crate) slots: usize,
    pub(crate) slots_len: usize,
    /// Where the input is put.
    pub(crate) block: usize,
    pub(crate) key: usize,
    temporary: usize,
    pub(crate) result: usize,
    pub(crate) end: usize,
}

pub(crate) struct Circuit {
    pub(crate) direction: Direction,
    pub(crate) is_reduced: bool,
    pub(crate) parameters: Parameters,
    /// The rounds in a stage of a reduced circuit. The last stage may have fewer.
    pub(crate) stage_rounds: usize,
    pub(crate) map: Map,
    /// The first is the key schedule: the linear part of all slots.
    pub(crate) matrices: Vec<Matrix>,
    /// The slots under a key of zero.
    pub(crate) constants: Vec<u8>,
    /// The first is the key schedule, which is left out where the slots hold round keys already.
    pub(crate) steps: Vec<Step>,
}

/// A round of a reduced circuit.
struct Round {
    slot: usize,
    /// Gives the S-boxes' inputs, in whole bytes.
    to_boxes: Matrix,
    /// Takes their change.
    from_boxes: Matrix,
}

impl Circuit {
    pub(crate) fn new(instance: &Matrices, direction: Direction) -> Self {
        let mut circuit = Self::without_rounds(instance.parameters, direction);
        if circuit.is_reduced {
            circuit.plan_reduced(instance)
        } else {
            circuit.plan_dense(instance)
        }
        circuit
    }

    /// The circuit that [`unwind_masks`](crate::shares::unwind_masks) describes. Its "key" is `M_1`,
    /// so slot `i - 1` starts as `L_i⁻¹·K_i·K_0⁻¹·M_1`, and the last as `K_0⁻¹·M_1`.
    pub(crate) fn of_masks(instance: &Matrices) -> Self {
        let mut circuit = Self::without_rounds(instance.parameters, Direction::Decrypt);
        let (map, n) = (circuit.map, circuit.parameters.block_bits());
        assert!(!circuit.is_reduced && instance.parameters.key_bits() == n);
        let (whitening, round_keys) = instance.key_matrices.split_first().expect("there is K_0");
        let (to_key, inverses) = (whitening.inverse(), instance.inverse_linear_layers());
        for (inverse, round_key) in inverses.iter().zip(round_keys) {
            circuit.add_slot(n, &inverse.times(&round_key.times(&to_key)), &Matrix::zero(1, n));
        }
        circuit.add_slot(n, &to_key, &Matrix::zero(1, n));
        let slot = |round| map.slots + round * map.layer_len;
        for round in (0..inverses.len()).rev() {
            circuit.steps.push(Step::Substitute { from: slot(round), to: map.temporary });
            if let Some(earlier) = round.checked_sub(1) {
                circuit.multiply(inverses[earlier].clone(), map.temporary, slot(earlier));
            }
        }
        circuit.map.result = slot(inverses.len());
        circuit
    }

    /// The map of memory, and an empty key schedule.
    fn without_rounds(parameters: Parameters, direction: Direction) -> Self {
        let (n, k, sboxes) = (parameters.block_bits(), parameters.key_bits(), parameters.sboxes());
        let is_reduced = 3 * sboxes * (2 * n + k) < n * (n + k);
        let (block_len, key_len) = (parameters.block_len(), parameters.key_len());
        let layer_len = if is_reduced { (3 * sboxes).div_ceil(8) } else { block_len };
        let slots_len = parameters.rounds() * layer_len + block_len;
        let after = |start: usize, length: usize| (start + length + GAP).next_multiple_of(8);
        let block = after(GAP, slots_len);
        let key = after(block, block_len);
        let temporary = after(key, key_len);
        let end = after(temporary, block_len);
        let map = Map {
            block_len,
            key_len,
            layer_len,
            slots: GAP,
            slots_len,
            block,
            key,
            temporary,
            result: block,
            end,
        };
        Self {
            direction,
            is_reduced,
            parameters,
            stage_rounds: (block_len / (2 * layer_len)).clamp(1, LONGEST_STAGE),
            map,
            matrices: vec![Matrix::zero(0, k)],
            constants: Vec::new(),
            steps: vec![Step::Multiply { matrix: 0, from: key, to: map.slots }],
        }
    }

    pub(crate) fn memory(&self) -> usize {
        self.matrices.iter().map(Matrix::memory).sum()
    }

    fn plan_dense(&mut self, instance: &Matrices) {
        let (map, n) = (self.map, instance.parameters.block_bits());
        let (slot, rounds) =
            (|round| map.slots + round * map.layer_len, instance.parameters.rounds());
        self.add_slot(n, &instance.key_matrices[0], &Matrix::zero(1, n));
        for round in 0..rounds {
            self.add_slot(n, &instance.key_matrices[round + 1], &constant(instance, round));
        }
        if self.direction == Direction::Encrypt {
            self.steps.push(Step::Add { from: map.block, to: slot(0) });
            for (round, linear) in instance.linear_layers.iter().enumerate() {
                self.steps.push(Step::Substitute { from: slot(round), to: map.temporary });
                self.multiply(linear.clone(), map.temporary, slot(round + 1));
            }
            self.map.result = slot(rounds);
        } else {
            self.steps.push(Step::Add { from: map.block, to: slot(rounds) });
            for (round, inverse) in instance.inverse_linear_layers().iter().enumerate().rev() {
                self.steps.push(Step::Clear { to: map.block });
                self.multiply(inverse.clone(), slot(round + 1), map.block);
                self.steps.push(Step::Substitute { from: map.block, to: map.temporary });
                self.steps.push(Step::Add { from: map.temporary, to: slot(round) });
            }
            self.map.result = slot(0);
        }
    }

    fn plan_reduced(&mut self, instance: &Matrices) {
        let (map, n, width) =
            (self.map, instance.parameters.block_bits(), 3 * self.parameters.sboxes());
        let (mut forwards, mut backwards) = (Matrix::identity(n), Matrix::identity(n));
        let (mut of_key, mut of_constants) = (instance.key_matrices[0].clone(), Matrix::zero(1, n));
        let mut rounds = Vec::new();
        for (round, linear) in instance.linear_layers.iter().enumerate() {
            self.add_slot(width, &of_key, &of_constants);
            rounds.push(Round {
                slot: map.slots + round * map.layer_len,
                to_boxes: forwards.resized(width, n).resized(8 * map.layer_len, n),
                from_boxes: backwards.resized(n, width),
            });
            forwards = linear.times(&forwards);
            backwards = backwards.times(&instance.inverse_linear_layers()[round]);
            let earlier = core::mem::replace(&mut of_key, instance.key_matrices[round + 1].clone());
            of_key.add_product(linear, &earlier);
            let (carried, added) = (linear.times_column(&of_constants), constant(instance, round));
            of_constants = Matrix::from_words(1, n, |_, position| {
                carried.word(0, position) ^ added.word(0, position)
            });
        }
        self.add_slot(n, &of_key, &of_constants);

        let last = map.slots + rounds.len() * map.layer_len;
        if self.direction == Direction::Decrypt {
            self.steps
                .extend([Step::Add { from: map.block, to: last }, Step::Clear { to: map.block }]);
            self.multiply(backwards, last, map.block);
            rounds.chunks(self.stage_rounds).rev().for_each(|stage| self.plan_stage(stage));
        } else {
            rounds.chunks(self.stage_rounds).for_each(|stage| self.plan_stage(stage));
            self.multiply(forwards, map.block, last);
            self.map.result = last;
        }
    }

    /// Adds a matrix for each round, and one more. Backwards, the first product gives the S-boxes'
    /// outputs, and the inverse boxes' change undoes them.
    fn plan_stage(&mut self, stage: &[Round]) {
        let (map, n) = (self.map, self.parameters.block_bits());
        debug_assert!(stage.len() <= LONGEST_STAGE && stage.len() * map.layer_len <= map.block_len);
        let to_boxes = |rounds: &[Round]| {
            let mut stacked = Matrix::zero(0, n);
            rounds.iter().for_each(|round| stacked.append(&round.to_boxes));
            stacked
        };
        self.multiply(to_boxes(stage), map.block, stage[0].slot);
        let (mut waiting, mut done) = (stage, Vec::new());
        while let Some(round) = match self.direction {
            Direction::Encrypt => waiting.split_off_first(),
            Direction::Decrypt => waiting.split_off_last(),
        } {
            let change = map.temporary + done.len() * map.layer_len;
            self.steps.push(Step::Substitute { from: round.slot, to: change });
            if let Some(first) = waiting.first() {
                self.multiply(to_boxes(waiting).times(&round.from_boxes), change, first.slot);
            }
            done.push(&round.from_boxes);
        }
        let side_by_side =
            Matrix::from_words(n, 8 * map.layer_len * done.len(), |row, position| {
                u64::from_be_bytes(core::array::from_fn(|i| {
                    let (part, byte) =
                        ((8 * position + i) / map.layer_len, (8 * position + i) % map.layer_len);
                    done.get(part).map_or(0, |part| part.bits(row, 8 * byte, 8))
                }))
            });
        self.multiply(side_by_side, map.temporary, map.block);
    }

    /// Adds a slot for the first `bits` of a round key.
    fn add_slot(&mut self, bits: usize, of_key: &Matrix, constant: &Matrix) {
        let columns = of_key.columns();
        self.matrices[0]
            .append(&of_key.resized(bits, columns).resized(bits.next_multiple_of(8), columns));
        self.constants.extend(constant.resized(1, bits).row(0));
    }

    fn multiply(&mut self, matrix: Matrix, from: usize, to: usize) {
        self.steps.push(Step::Multiply { matrix: self.matrices.len(), from, to });
        self.matrices.push(matrix);
    }
}

/// The constant that ends `round`, counted from 0, as a matrix of one row.
fn constant(instance: &Matrices, round: usize) -> Matrix {
    let constants = &instance.round_constants;
    Matrix::from_words(1, constants.columns(), |_, position| constants.word(round, position))
}
