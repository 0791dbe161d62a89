//! The public matrices and constants that define an instance.

use alloc::boxed::Box;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use crate::grain::Grain;
use crate::{Matrix, Parameters};

/// The methods of [`Instance`](crate::Instance) that have these names say what the fields hold.
pub(crate) struct Matrices {
    pub(crate) parameters: Parameters,
    pub(crate) linear_layers: Vec<Matrix>,
    pub(crate) round_constants: Matrix,
    pub(crate) key_matrices: Vec<Matrix>,
    inverse_linear_layers: OnceBox<Vec<Matrix>>,
}

impl Matrices {
    /// Draws them from the Grain generator, in the order of LowMC's reference code.
    pub(crate) fn generate(parameters: Parameters) -> Self {
        let (n, k, rounds) = (parameters.block_bits(), parameters.key_bits(), parameters.rounds());
        let mut grain = Grain::new();
        Self {
            parameters,
            linear_layers: (0..rounds).map(|_| grain.matrix_of_full_rank(n, n)).collect(),
            round_constants: grain.matrix(rounds, n),
            key_matrices: (0..=rounds).map(|_| grain.matrix_of_full_rank(n, k)).collect(),
            inverse_linear_layers: OnceBox::new(),
        }
    }

    /// The inverses are computed when they are first needed.
    pub(crate) fn inverse_linear_layers(&self) -> &[Matrix] {
        self.inverse_linear_layers
            .get_or_init(|| Box::new(self.linear_layers.iter().map(Matrix::inverse).collect()))
    }

    /// The bytes of heap that the matrices take now.
    pub(crate) fn memory(&self) -> usize {
        let inverses = self.inverse_linear_layers.get().into_iter().flatten();
        let all = self.linear_layers.iter().chain(&self.key_matrices).chain(inverses);
        all.chain([&self.round_constants]).map(Matrix::memory).sum()
    }
}
