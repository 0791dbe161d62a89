//! The hand-off between one caller and its helpers. `tests/threaded_loom.rs` compiles this same
//! file over a model's atomics.
//!
//! Share 0 of a round is the caller's, and each other share has a slot:
//!
//! ```text
//!  VACANT or DONE --caller--> POSTED + round --helper--> CLAIMED --helper--> DONE
//!                                            --caller--> VACANT
//! ```
//!
//! The caller waits only for a share that a helper is already working on. Limbs are passed with
//! relaxed atomic accesses, and the changes of a slot's state order those accesses.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::sync::{AtomicU64, AtomicUsize, pause};

const VACANT: usize = 0;
const CLAIMED: usize = 1;
const DONE: usize = 2;
const CLOSED: usize = 3;
const POSTED: usize = 4;

/// On cache lines of its own: 128 bytes, since CPUs fetch lines of 64 in pairs.
#[repr(align(128))]
struct Apart<T>(T);

const BLOCK: usize = 16;

/// Limbs that one thread writes and others read.
pub(super) struct SharedLimbs(Box<[Apart<[AtomicU64; BLOCK]>]>);

impl SharedLimbs {
    fn new(length: usize) -> Self {
        let block = |_| Apart(core::array::from_fn(|_| AtomicU64::new(0)));
        Self((0..length.div_ceil(BLOCK)).map(block).collect())
    }

    /// One limb in each cache line of the first `length`. A copy asks for only a few lines at a
    /// time, and a line takes up to 200 ns to change cores; going over these asks for all at once.
    fn line_starts(&self, length: usize) -> impl Iterator<Item = &AtomicU64> {
        (0..length.div_ceil(8)).map(|line| &self.0[8 * line / BLOCK].0[8 * line % BLOCK])
    }

    /// Speeds up a later [`write`](Self::write), and spoils the limbs.
    pub(super) fn prepare_write(&self, length: usize) {
        self.line_starts(length).for_each(|cell| cell.store(0, Relaxed));
    }

    pub(super) fn write(&self, limbs: &[u64]) {
        for (block, limbs) in self.0.iter().zip(limbs.chunks(BLOCK)) {
            block.0.iter().zip(limbs).for_each(|(cell, &limb)| cell.store(limb, Relaxed));
        }
    }

    pub(super) fn read(&self, limbs: &mut [u64]) {
        for (cell, line) in self.line_starts(limbs.len()).zip(limbs.chunks_mut(8)) {
            line[0] = cell.load(Relaxed);
        }
        for (block, limbs) in self.0.iter().zip(limbs.chunks_mut(BLOCK)) {
            block.0.iter().zip(limbs).for_each(|(cell, limb)| *limb = cell.load(Relaxed));
        }
    }

    fn cells(&self) -> impl Iterator<Item = &AtomicU64> {
        self.0.iter().flat_map(|block| &block.0)
    }
}

struct Slot {
    state: Apart<AtomicUsize>,
    output: SharedLimbs,
}

impl Slot {
    /// Takes a posted share, leaving the state `next`, and returns its round.
    fn take(&self, state: usize, next: usize) -> Option<usize> {
        let round = state.checked_sub(POSTED)?;
        self.state.0.compare_exchange(state, next, Acquire, Relaxed).ok().map(|_| round)
    }

    /// The state, once no helper is working here.
    fn settled(&self) -> usize {
        let mut polls = 0;
        loop {
            match self.state.0.load(Acquire) {
                CLAIMED => pause(&mut polls),
                state => return state,
            }
        }
    }
}

/// Ends a claim. If the helper unwinds, the share is left for the caller.
struct Claim<'a> {
    slot: &'a Slot,
    outcome: usize,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.slot.state.0.store(self.outcome, Release);
    }
}

/// All that a caller and its helpers both write.
pub(super) struct Handoff {
    input: SharedLimbs,
    slots: Box<[Slot]>,
}

impl Handoff {
    /// Space for rounds of up to `shares` shares.
    pub(super) fn new(shares: usize, input_len: usize, output_len: usize) -> Self {
        let slot = |_| Slot {
            state: Apart(AtomicUsize::new(VACANT)),
            output: SharedLimbs::new(output_len),
        };
        Self { input: SharedLimbs::new(input_len), slots: (1..shares).map(slot).collect() }
    }

    /// The caller's side. Calls `gather` once for each share: with a helper's output, or with none
    /// if the caller is to do that share.
    pub(super) fn share_out(
        &self,
        round: usize,
        shares: usize,
        input: &[u64],
        mut gather: impl FnMut(usize, Option<&SharedLimbs>),
    ) {
        let slots = &self.slots[..shares - 1];
        self.input.prepare_write(input.len());
        self.input.write(input);
        slots.iter().for_each(|slot| slot.state.0.store(POSTED + round, Release));
        gather(0, None);
        // From the end, since helpers start at the front.
        for (index, slot) in slots.iter().enumerate().rev() {
            if slot.take(slot.state.0.load(Relaxed), VACANT).is_some() {
                gather(index + 1, None);
            }
        }
        for (index, slot) in slots.iter().enumerate() {
            loop {
                match slot.settled() {
                    VACANT => {}
                    DONE => gather(index + 1, Some(&slot.output)),
                    abandoned if slot.take(abandoned, VACANT).is_some() => gather(index + 1, None),
                    _ => continue,
                }
                break;
            }
        }
    }

    /// A helper's side. Calls `work` with the round, share, input and output of whatever it can
    /// claim, until the handoff closes or `keep_waiting` says no. That is given a count of polls,
    /// which starts again after any work.
    pub(super) fn serve(
        &self,
        mut work: impl FnMut(usize, usize, &SharedLimbs, &SharedLimbs),
        mut keep_waiting: impl FnMut(u32) -> bool,
    ) {
        let mut polls = 0;
        while keep_waiting(polls) {
            pause(&mut polls);
            for (index, slot) in self.slots.iter().enumerate() {
                let state = slot.state.0.load(Relaxed);
                if state == CLOSED {
                    return;
                } else if let Some(round) = slot.take(state, CLAIMED) {
                    let mut claim = Claim { slot, outcome: state };
                    work(round, index + 1, &self.input, &slot.output);
                    (claim.outcome, polls) = (DONE, 0);
                }
            }
        }
    }

    /// Sends the helpers away and wipes the limbs, even in the middle of a round.
    pub(super) fn close(&self) {
        for slot in &self.slots {
            while slot.state.0.compare_exchange(slot.settled(), CLOSED, Acquire, Relaxed).is_err() {
            }
        }
        self.cells().for_each(|cell| cell.store(0, Relaxed));
        zeroize::optimization_barrier(self);
    }

    fn cells(&self) -> impl Iterator<Item = &AtomicU64> {
        self.input.cells().chain(self.slots.iter().flat_map(|slot| slot.output.cells()))
    }

    #[cfg(test)]
    pub(super) fn is_blank(&self) -> bool {
        self.cells().all(|cell| cell.load(Relaxed) == 0)
    }
}
