//! LowMC on XOR shares, as Picnic simulates it. This module computes the matrix products, and the
//! caller computes the S-boxes. Nothing here wipes the stack, so call it inside the entry guard of
//! `tatu-common`, which does.
//!
//! Apart from its S-boxes, the cipher is affine. So the state that enters a round is the sum of two
//! terms. The first is an *offset*, which depends only on the plaintext and the constants. The second
//! is a linear function of the key and of the changes that the earlier S-boxes made. Each party
//! applies that function to its own shares.

use alloc::vec::Vec;

use tatu_simd_util::Backend;
use tatu_simd_util::wiped::WipedBuffer;

use crate::Instance;
use crate::circuit::{Direction, Step};
use crate::kernels::shares::run;
pub use crate::kernels::shares::{LANES, Row, Sboxes, Share};

/// Replaces one or two parties' shares of a key by their shares of the ciphertext, without the offset.
pub fn encrypt(instance: &Instance, backend: Backend, shares: &mut [Share], sboxes: Sboxes<'_>) {
    run(instance.program(Direction::Encrypt), backend, shares, sboxes);
}

/// Replaces `M_1`, a mask of the first state, by the mask of the key, `q = K_0⁻¹·M_1`.
///
/// On the way `sboxes` sees the rounds from last to first. Its input is the mask that the S-boxes'
/// outputs need, `Y = L_i⁻¹·(M_(i+1) + K_i·q)`, and its change must be `Y + M_i`. The ciphertext has
/// no mask. The instance must have a full S-box layer, and keys as long as its blocks.
pub fn unwind_masks(instance: &Instance, backend: Backend, mask: &mut Share, sboxes: Sboxes<'_>) {
    run(instance.program_of_masks(), backend, core::slice::from_mut(mask), sboxes);
}

/// What enters each round's S-boxes in one encryption, and its result.
#[derive(Clone, Debug)]
pub struct Trace {
    slots: WipedBuffer<u8>,
    layer_len: usize,
    rounds: usize,
}

impl Trace {
    /// The encryption of `plaintext` under `key`.
    pub fn new(instance: &Instance, backend: Backend, key: &[u8], plaintext: &[u8]) -> Self {
        let steps = &instance.program(Direction::Encrypt).circuit.steps;
        Self::of_steps(instance, backend, steps, key, plaintext)
    }

    /// The offsets of `plaintext`: its encryption under a zero key, by S-boxes that change nothing.
    pub fn offsets(instance: &Instance, backend: Backend, plaintext: &[u8]) -> Self {
        let circuit = &instance.program(Direction::Encrypt).circuit;
        let mut steps = Vec::with_capacity(2 * circuit.steps.len());
        // The first step is the key schedule, which adds nothing here.
        for &step in &circuit.steps[1..] {
            match step {
                Step::Substitute { .. } if circuit.is_reduced => {}
                Step::Substitute { from, to } => {
                    steps.extend([Step::Clear { to }, Step::Add { from, to }]);
                }
                _ => steps.push(step),
            }
        }
        Self::of_steps(instance, backend, &steps, &[], plaintext)
    }

    fn of_steps(
        instance: &Instance,
        backend: Backend,
        steps: &[Step],
        key: &[u8],
        plaintext: &[u8],
    ) -> Self {
        let program = instance.program(Direction::Encrypt);
        Self {
            slots: program.slots_after(backend, steps, key, plaintext),
            layer_len: program.circuit.map.layer_len,
            rounds: instance.parameters().rounds(),
        }
    }

    /// The input of the S-boxes of `round`, from 0, and then unspecified bytes: 16 or more.
    #[inline]
    pub fn before_round(&self, round: usize) -> &[u8] {
        debug_assert!(round < self.rounds);
        &self.slots[round * self.layer_len..]
    }

    /// The last state.
    pub fn result(&self) -> &[u8] {
        &self.slots[self.rounds * self.layer_len..]
    }
}
