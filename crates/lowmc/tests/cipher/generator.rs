//! The matrices and constants, against Grain run one bit at a time.

use std::collections::VecDeque;

use crate::generate;
use crate::model::{Model, Rows, bit, pack, product, rows, xor};

struct Grain(VecDeque<u8>);

impl Grain {
    fn new() -> Self {
        let mut grain = Self([1; 80].into());
        for _ in 0..160 {
            grain.step();
        }
        grain
    }

    fn step(&mut self) -> u8 {
        let next = [0, 13, 23, 38, 51, 62].iter().fold(0, |sum, &tap| sum ^ self.0[tap]);
        self.0.pop_front();
        self.0.push_back(next);
        next
    }

    fn bit(&mut self) -> u8 {
        loop {
            if let [1, output] = [self.step(), self.step()] {
                return output;
            }
        }
    }

    fn matrix(&mut self, rows: usize, columns: usize) -> Rows {
        (0..rows).map(|_| pack((0..columns).map(|_| self.bit()))).collect()
    }

    fn full_rank(&mut self, rows: usize, columns: usize) -> Rows {
        loop {
            let matrix = self.matrix(rows, columns);
            if rank(matrix.clone(), columns) == rows.min(columns) {
                return matrix;
            }
        }
    }
}

fn rank(mut rows: Rows, columns: usize) -> usize {
    let height = rows.len();
    for column in 0..columns {
        if let Some(index) = rows.iter().position(|row| bit(row, column) == 1) {
            let pivot = rows.remove(index);
            for row in rows.iter_mut().filter(|row| bit(row, column) == 1) {
                *row = xor(row, &pivot);
            }
        }
    }
    height - rows.len()
}

/// Rows that end before, at and after a byte's or a word's edge; square, tall and wide.
const SHAPES: [[usize; 4]; 9] = [
    [3, 1, 1, 1],
    [3, 3, 1, 40],
    [8, 9, 2, 3],
    [9, 8, 3, 3],
    [17, 130, 1, 2],
    [63, 64, 21, 2],
    [64, 65, 5, 2],
    [65, 7, 21, 2],
    [129, 129, 43, 1],
];

#[test]
fn the_matrices_are_drawn_from_grain() {
    for shape @ [n, k, sboxes, r] in SHAPES {
        let mut grain = Grain::new();
        let linear = (0..r).map(|_| grain.full_rank(n, n)).collect();
        let constants = grain.matrix(r, n);
        let key = (0..=r).map(|_| grain.full_rank(n, k)).collect();
        let expected = Model { sboxes, linear, constants, key };
        assert!(Model::of(&generate(shape)) == expected, "{shape:?}");
    }
}

#[test]
fn the_inverse_layers_undo_the_layers() {
    for shape @ [n, _, _, r] in SHAPES {
        let instance = generate(shape);
        assert_eq!(instance.inverse_linear_layers().len(), r);
        for pair in instance.linear_layers().iter().zip(instance.inverse_linear_layers()) {
            let (layer, inverse) = (rows(pair.0), rows(pair.1));
            for index in 0..n {
                let unit = pack((0..n).map(|i| u8::from(i == index)));
                assert_eq!(product(&inverse, &product(&layer, &unit)), unit, "{shape:?}");
            }
        }
    }
}

#[test]
fn a_matrix_reads_the_same_by_bit_and_by_row() {
    for shape @ [n, k, ..] in SHAPES {
        let instance = generate(shape);
        let matrix = &instance.key_matrices()[1];
        assert_eq!((matrix.rows(), matrix.columns()), (n, k));
        for row in 0..n {
            assert_eq!(pack((0..k).map(|column| matrix.get(row, column).into())), matrix.row(row));
        }
    }
}
