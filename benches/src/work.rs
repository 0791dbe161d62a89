//! The timed loops.

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Runs a number of passes, and returns their time and the last one's output.
type Passes = dyn FnMut(u64) -> (Duration, Vec<u8>) + Send;

/// One side of a case, set up and ready to be timed. The loop is compiled together with the
/// pass, so even a pass of nanoseconds pays for no indirect call and no reading of the clock.
pub struct Work(Box<Passes>);

impl Work {
    /// Times `pass` over and over. It should take its input through [`black_box`].
    pub fn repeating<T: AsRef<[u8]>>(mut pass: impl FnMut() -> T + Send + 'static) -> Self {
        Self(Box::new(move |passes| {
            let start = Instant::now();
            for _ in 1..passes {
                black_box(pass());
            }
            let output = black_box(pass());
            (start.elapsed(), output.as_ref().to_vec())
        }))
    }

    /// Times copying `input` into a buffer and running `pass` there. The buffer is the output.
    pub fn in_place(input: Vec<u8>, mut pass: impl FnMut(&mut [u8]) + Send + 'static) -> Self {
        let mut buffer = input.clone();
        Self(Box::new(move |passes| {
            let start = Instant::now();
            for _ in 0..passes {
                buffer.copy_from_slice(black_box(&input));
                pass(&mut buffer);
                black_box(&mut buffer);
            }
            (start.elapsed(), buffer.clone())
        }))
    }

    /// Times a `pass` that uses up its state. Making and dropping the state is not timed.
    pub fn with_fresh_state<S>(
        fresh: impl Fn() -> S + Send + 'static,
        pass: impl Fn(&mut S) -> Vec<u8> + Send + 'static,
    ) -> Self {
        Self(Box::new(move |passes| {
            (0..passes).fold((Duration::ZERO, Vec::new()), |(total, _), _| {
                let mut state = fresh();
                let start = Instant::now();
                let output = black_box(pass(&mut state));
                (total + start.elapsed(), output)
            })
        }))
    }

    /// Passes the output through `map`, which is not timed.
    pub fn map_output(mut self, map: impl Fn(Vec<u8>) -> Vec<u8> + Send + 'static) -> Self {
        Self(Box::new(move |passes| {
            let (time, output) = self.0(passes);
            (time, map(output))
        }))
    }

    /// The output of one pass.
    pub fn output(&mut self) -> Vec<u8> {
        self.0(1).1
    }

    /// The total time of `passes` passes, which must be at least one.
    pub fn time(&mut self, passes: u64) -> Duration {
        self.0(passes).0
    }

    /// A table cell's turn: repeats single passes for 10 ms, and returns the least time of one. A
    /// pass must be long beside the clock's grain.
    pub fn fastest_pass(&mut self) -> Duration {
        const TURN: Duration = Duration::from_millis(10);
        let (start, mut least) = (Instant::now(), self.time(1));
        while start.elapsed() < TURN {
            least = least.min(self.time(1));
        }
        least
    }
}

impl fmt::Debug for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Work").finish_non_exhaustive()
    }
}
