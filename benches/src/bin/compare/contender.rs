//! A side of a comparison.

use std::time::Duration;

use rayon::ThreadPool;
use tatu_benches::{Case, Result, Work, pool};

use crate::external::External;

/// Something that can be timed on one case.
pub(crate) trait Side {
    /// About how long one pass takes, which is the shortest sample that it can give.
    fn pass(&self) -> Duration;

    /// Works for about `length`, and returns the mean nanoseconds of an operation.
    fn sample(&mut self, length: Duration) -> Result<f64>;

    /// Called between rounds.
    fn relocate(&mut self) {}
}

/// A setup that takes longer than this is done only once.
const QUICK_SETUP: Duration = Duration::from_millis(30);

/// A side that runs in this process.
pub(crate) struct Contender<'a> {
    pool: ThreadPool,
    setup: Box<dyn Fn() -> Work + Sync + 'a>,
    is_quick_to_set_up: bool,
    work: Work,
    /// Kept so that the allocator cannot give the next `work` the same addresses.
    earlier: Vec<Work>,
    operations: u32,
    pass: Duration,
    output: Vec<u8>,
}

impl<'a> Contender<'a> {
    pub(crate) fn new(case: &Case, setup: impl Fn() -> Work + Sync + 'a) -> Self {
        let (pool, start) = (pool(case.threads()), std::time::Instant::now());
        let mut work = pool.install(&setup);
        let is_quick_to_set_up = start.elapsed() < QUICK_SETUP;
        let (pass, output) = pool.install(|| work.warm_up());
        let (setup, operations) = (Box::new(setup), case.operations());
        Self { pool, setup, is_quick_to_set_up, work, earlier: vec![], operations, pass, output }
    }

    pub(crate) fn output(&self) -> &[u8] {
        &self.output
    }
}

impl Side for Contender<'_> {
    fn pass(&self) -> Duration {
        self.pass
    }

    fn sample(&mut self, length: Duration) -> Result<f64> {
        let passes = length.div_duration_f64(self.pass).round().max(1.0);
        let time = self.pool.install(|| self.work.time(passes as u64));
        self.pass = time.div_f64(passes).max(Duration::from_nanos(1));
        Ok(time.as_nanos() as f64 / passes / f64::from(self.operations))
    }

    /// Speed can depend on where the data lies. With new addresses in each round, that shows in
    /// the range, and is not the luck of a whole process.
    fn relocate(&mut self) {
        if self.is_quick_to_set_up {
            let work = self.pool.install(&self.setup);
            self.earlier.push(std::mem::replace(&mut self.work, work));
        }
    }
}

/// An outside program, on a case that it knows.
pub(crate) struct Outsider<'a> {
    program: &'a External,
    case: &'a Case,
    pass: Duration,
}

impl<'a> Outsider<'a> {
    /// Runs the program once, to learn whether it knows the case and how long a pass takes it.
    pub(crate) fn ask(program: &'a External, case: &'a Case) -> Result<Option<Self>> {
        let ns = program.time(case.name(), crate::rounds::SAMPLE)?;
        let pass = |ns| Duration::from_nanos((ns * f64::from(case.operations())) as u64);
        Ok(ns.map(|ns| Self { program, case, pass: pass(ns) }))
    }
}

impl Side for Outsider<'_> {
    fn pass(&self) -> Duration {
        self.pass
    }

    fn sample(&mut self, length: Duration) -> Result<f64> {
        let (name, case) = (self.program.name(), self.case.name());
        let ns = self.program.time(case, length)?;
        Ok(ns.ok_or_else(|| format!("{name} stopped printing a time for {case}"))?)
    }
}
