//! The hash functions, computed one at a time, which is all that a microcontroller needs.

use super::{Function, Hashes, Walk};
use crate::address::{self, Head, Tail};

/// A hash function that has taken in the padded public seed.
pub(super) struct SeededStream<F, const N: usize>(F);

impl<F: Function, const N: usize> SeededStream<F, N> {
    #[inline(never)]
    pub(super) fn new(public_seed: &[u8; N]) -> Self {
        let mut stream = F::default();
        stream.update(public_seed);
        for _ in 0..(N.next_multiple_of(F::SEED_BLOCK) - N) / 8 {
            stream.update(&[0; 8]);
        }
        Self(stream)
    }

    pub(super) fn hash(&self, head: &Head, tail: &Tail, input: &[[u8; N]]) -> [u8; N] {
        let mut stream = self.0.clone();
        stream.update(F::encode(*head).as_ref());
        stream.update(tail);
        stream.update(input.as_flattened());
        stream.finish_in_place()
    }
}

/// A [`Suite`](super::Suite) without lanes.
pub(crate) struct Serial<F, H, const N: usize> {
    f: SeededStream<F, N>,
    h: SeededStream<H, N>,
}

impl<F: Function, H: Function, const N: usize> Serial<F, H, N> {
    #[inline(always)]
    pub(crate) fn new(public_seed: &[u8; N]) -> Self {
        Self { f: SeededStream::new(public_seed), h: SeededStream::new(public_seed) }
    }
}

impl<F: Function, H: Function, const N: usize> Hashes<N> for Serial<F, H, N> {
    #[inline(always)]
    fn walk(&self, head: Head, walks: impl Iterator<Item = Walk>, values: &mut [[u8; N]]) {
        for Walk { slot, address: mut tail, steps } in walks {
            let Some(value) = values.get_mut(slot) else { return };
            for _ in 0..usize::from(steps) {
                *value = self.f.hash(&head, &tail, core::slice::from_ref(value));
                // A FORS leaf takes one step, and this byte of its position may be 255.
                tail[address::STEP_BYTE] = tail[address::STEP_BYTE].wrapping_add(1);
            }
        }
    }

    #[inline(always)]
    fn parents(&self, head: Head, tails: &[Tail], pairs: &[[[u8; N]; 2]], parents: &mut [[u8; N]]) {
        for i in 0..tails.len().min(pairs.len()).min(parents.len()) {
            parents[i] = self.h.hash(&head, &tails[i], &pairs[i]);
        }
    }

    #[inline(always)]
    fn single(&self, head: Head, tail: Tail, input: &[[u8; N]]) -> [u8; N] {
        self.h.hash(&head, &tail, input)
    }
}
