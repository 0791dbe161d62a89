//! The public matrix and vectors that a key's seed expands to.

use alloc::vec::Vec;

use tatu_simd_util::{Backend, Kernel, Simd};

use super::params::{Shape, Version};
use super::sponge::{Sponge, Tag};
use super::{Error, field};

#[derive(Clone)]
pub(super) struct Statement {
    /// `H`, row after row.
    matrix: Vec<u16>,
    /// The `x_j`, end to end.
    pub(super) inputs: Vec<u16>,
    /// The `y_j`, end to end.
    pub(super) outputs: Vec<u16>,
}

impl Statement {
    /// Expands `H` and the `x_j` (KeyGen 3, Sign 2, Verify 1). The `y_j` are left to the caller.
    pub(super) fn expand(shape: &Shape, backend: Backend, seed: &[u8]) -> Result<Self, Error> {
        let mut stream = Tag::Prg.stream(Sponge::new(backend, shape.xof()).chain(seed));
        let matrix = field::sample(&mut stream, shape.m * shape.n);
        let inputs = match shape.version {
            // It starts the same stream again.
            Version::V1_0 => matrix[..shape.t * shape.n].to_vec(),
            Version::V1_1 => field::sample(&mut stream, shape.t * shape.n),
        };
        if !field::are_independent_vartime(&inputs, shape.n) {
            return Err(Error::DependentVectors);
        }
        Ok(Self { matrix, inputs, outputs: Vec::new() })
    }

    /// Sets `product`, which has `m` entries, to `H · vector`.
    pub(super) fn multiply(&self, backend: Backend, vector: &[u16], product: &mut [u16]) {
        backend.run(Multiply { matrix: &self.matrix, vector, product });
    }
}

struct Multiply<'a> {
    matrix: &'a [u16],
    vector: &'a [u16],
    product: &'a mut [u16],
}

impl Kernel for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        for (entry, row) in self.product.iter_mut().zip(self.matrix.chunks_exact(self.vector.len()))
        {
            *entry = field::dot(row, self.vector);
        }
    }
}
