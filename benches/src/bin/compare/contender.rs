//! A side that runs in this process.

use std::time::{Duration, Instant};

use rayon::ThreadPool;
use tatu_benches::{Case, Work, pool};

/// The least length of a sample: far above the clock's grain, yet short enough that some samples
/// fall between bursts of noise.
const SAMPLE: Duration = Duration::from_millis(2);
/// A side takes samples until it has had this long, and then it is the next side's turn. Bursts of
/// noise last longer than that, so they fall on all sides alike.
const TURN: Duration = Duration::from_millis(15);

pub(crate) struct Contender {
    name: &'static str,
    pool: ThreadPool,
    work: Work,
    operations: u32,
    passes_per_sample: u64,
    best_ns: f64,
}

impl Contender {
    pub(crate) fn new(
        name: &'static str,
        case: &Case,
        setup: impl FnOnce() -> Work + Send,
    ) -> Self {
        let pool = pool(case.threads());
        let work = pool.install(setup);
        let operations = case.operations();
        Self { name, pool, work, operations, passes_per_sample: 1, best_ns: f64::INFINITY }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    /// The least time per operation in any sample so far.
    pub(crate) fn best_ns(&self) -> f64 {
        self.best_ns
    }

    pub(crate) fn output(&mut self) -> Vec<u8> {
        self.pool.install(|| self.work.output())
    }

    pub(crate) fn take_turn(&mut self) {
        self.pool.install(|| {
            let start = Instant::now();
            loop {
                let time = self.work.time(self.passes_per_sample);
                if time < SAMPLE {
                    self.passes_per_sample *= 2;
                    continue;
                }
                let operations = self.passes_per_sample * u64::from(self.operations);
                self.best_ns = self.best_ns.min(time.as_nanos() as f64 / operations as f64);
                if start.elapsed() >= TURN {
                    break;
                }
            }
        });
    }
}
