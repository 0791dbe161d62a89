//! The floor under a proof: its Keccak permutations, and nothing else.

use std::hint::black_box;

use tatu_simd_util::{Kernel, Simd, Vector};

use crate::{Case, Work};

/// The independent permutations run in full lanes, and then the chained ones one by one. A scheme
/// that runs its chains in spare lanes can get below this.
#[derive(Clone, Copy)]
pub(super) struct KeccakCalls {
    pub(super) independent: usize,
    pub(super) chained: usize,
}

impl KeccakCalls {
    pub(super) fn add_to(self, case: &mut Case) {
        case.add_floor("keccak-floor", move |backend| {
            Work::repeating(move || {
                backend.run(self);
                [0u8; 0]
            })
        });
    }
}

impl Kernel for KeccakCalls {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let mut lanes = [S::U64::splat(simd, 0); 25];
        for _ in 0..self.independent.div_ceil(S::U64::LANES) {
            simd.keccak_f(black_box(&mut lanes));
        }
        let mut single = [0; 25];
        for _ in 0..self.chained {
            simd.keccak_f_single(black_box(&mut single));
        }
    }
}
