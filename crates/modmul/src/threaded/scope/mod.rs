//! The scopes that are open on a thread, and the pool jobs that help them.
//!
//! The helping jobs are detached. Nothing waits for one to start, so a busy pool causes no delay.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tatu_simd_util::wiped::WipedBuffer;

use super::handoff::Handoff;
use super::plan::Plan;
use super::sync::SPINS;
use super::term::add_at;

/// How long a helper waits for work before it gives its thread back to the pool: several times
/// what it takes to call it again.
const IDLE_LIMIT: Duration = Duration::from_micros(500);

/// The fewest times that it looks in that while. On the caller's core it would otherwise sleep
/// through the limit and leave, before the system saw a reason to move it.
const IDLE_POLLS: u32 = 8;

/// A helper that has not started keeps its handoff alive, so a busy pool may collect only so many.
const MOST_QUEUED: usize = 256;

thread_local! {
    /// Innermost last. It is borrowed only during a product, which runs no job of the pool's.
    static OPEN: RefCell<Vec<Scope>> = const { RefCell::new(Vec::new()) };
}

/// What all scopes of one multiplier have in common.
pub(super) struct SharedPlan {
    plan: Plan,
    /// Helpers that have not started.
    queued: AtomicUsize,
}

impl SharedPlan {
    pub(super) fn new(plan: Plan) -> Arc<Self> {
        Arc::new(Self { plan, queued: AtomicUsize::new(0) })
    }

    /// Runs `work` with a scope open on this thread.
    pub(super) fn scope<R>(self: &Arc<Self>, work: impl FnOnce() -> R) -> R {
        struct Closer;
        impl Drop for Closer {
            fn drop(&mut self) {
                OPEN.with_borrow_mut(Vec::pop);
            }
        }
        let opened = OPEN.try_with(|open| {
            let mut open = open.borrow_mut();
            let is_new = !open.iter().any(|scope| scope.is_of(self));
            is_new.then(|| {
                open.push(Scope::new(self));
                Closer
            })
        });
        let result = work();
        drop(opened);
        result
    }

    /// Does the product and returns true, if a scope is open on this thread.
    pub(super) fn product_in_scope(self: &Arc<Self>, a: &mut [u64], b: Option<&[u64]>) -> bool {
        let is_done = OPEN.try_with(|open| {
            let mut open = open.borrow_mut();
            open.iter_mut().find(|scope| scope.is_of(self)).map(|scope| scope.product(a, b))
        });
        matches!(is_done, Ok(Some(())))
    }
}

/// What one scope shares with its helpers.
struct Helpers {
    shared: Arc<SharedPlan>,
    handoff: Handoff,
    /// Helpers that are queued or running.
    enlisted: AtomicUsize,
}

impl Helpers {
    /// Brings the helpers up to `wanted`.
    fn enlist(self: &Arc<Self>, wanted: usize) {
        let queued = &self.shared.queued;
        for _ in self.enlisted.load(Relaxed)..wanted {
            if queued.load(Relaxed) >= MOST_QUEUED {
                return;
            }
            queued.fetch_add(1, Relaxed);
            self.enlisted.fetch_add(1, Relaxed);
            let helpers = Arc::clone(self);
            rayon_core::spawn(move || {
                helpers.shared.queued.fetch_sub(1, Relaxed);
                // A caller that waits for other jobs may pick this one up, and has better to do.
                if OPEN.with_borrow(Vec::is_empty) {
                    helpers.help();
                }
                helpers.enlisted.fetch_sub(1, Relaxed);
            });
        }
    }

    fn help(&self) {
        let plan = &self.shared.plan;
        let mut memory = WipedBuffer::zeroed(plan.memory_len());
        let (input, rest) = memory.split_at_mut(plan.register_len());
        let (buffer, scratch) = rest.split_at_mut(plan.register_len());
        let mut idle_since = Instant::now();
        self.handoff.serve(
            |round, share, posted, output| {
                let share = &plan.rounds[round].shares[share];
                output.prepare_write(share.span.len());
                posted.read(&mut input[..share.input_len]);
                output.write(share.subtotal(buffer, &plan.modulus, input, scratch));
            },
            |polls| {
                if polls == SPINS {
                    idle_since = Instant::now();
                }
                polls <= SPINS + IDLE_POLLS || idle_since.elapsed() < IDLE_LIMIT
            },
        );
    }
}

struct Scope {
    helpers: Arc<Helpers>,
    wanted: usize,
    memory: WipedBuffer<u64>,
}

impl Scope {
    fn new(shared: &Arc<SharedPlan>) -> Self {
        let (plan, shares) = (&shared.plan, shared.plan.shares());
        // The caller counts as one of the pool's threads, even if it is not.
        let wanted = if shares > 1 { shares.min(rayon_core::current_num_threads()) - 1 } else { 0 };
        let handoff = Handoff::new(shares, plan.register_len(), plan.register_len());
        let helpers =
            Helpers { shared: Arc::clone(shared), handoff, enlisted: AtomicUsize::new(0) };
        let helpers = Arc::new(helpers);
        helpers.enlist(wanted);
        Self { helpers, wanted, memory: WipedBuffer::zeroed(plan.memory_len()) }
    }

    fn is_of(&self, shared: &Arc<SharedPlan>) -> bool {
        Arc::ptr_eq(&self.helpers.shared, shared)
    }

    fn product(&mut self, a: &mut [u64], b: Option<&[u64]>) {
        let (helpers, plan) = (&self.helpers, &self.helpers.shared.plan);
        helpers.enlist(self.wanted);
        plan.product(a, b, &mut self.memory, |index, input, sum, scratch| {
            let (round, posted) = (&plan.rounds[index], &input[..plan.rounds[index].posted_len]);
            helpers.handoff.share_out(index, round.shares.len(), posted, |share, output| {
                let share = &round.shares[share];
                match output {
                    None => share.add_to(sum, &plan.modulus, input, scratch),
                    Some(output) => {
                        let subtotal = &mut scratch[..share.span.len()];
                        output.read(subtotal);
                        add_at(sum, share.span.start, subtotal);
                    }
                }
            });
        });
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.helpers.handoff.close();
    }
}

#[cfg(test)]
mod tests;
