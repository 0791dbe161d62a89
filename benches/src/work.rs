//! The timed loops.

use std::fmt;
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::buffers::Buffers;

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
    pub fn in_place(input: Vec<u8>, pass: impl FnMut(&mut [u8]) + Send + 'static) -> Self {
        Self::in_buffers(Buffers::new(&input, 0), pass, <[u8]>::to_vec)
    }

    /// [`in_place`](Self::in_place) for any items. Turning them into bytes is not timed.
    pub(crate) fn in_buffers<T: Copy + Default + Send + 'static>(
        mut buffers: Buffers<T>,
        mut pass: impl FnMut(&mut [T]) + Send + 'static,
        to_bytes: fn(&[T]) -> Vec<u8>,
    ) -> Self {
        Self(Box::new(move |passes| {
            let start = Instant::now();
            for _ in 0..passes {
                let buffer = buffers.refill();
                pass(buffer);
                black_box(buffer);
            }
            (start.elapsed(), to_bytes(buffers.buffer()))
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

    /// A pass is one pass of each of `parts`, and the output is all of theirs.
    pub fn one_after_another(mut parts: Vec<Self>) -> Self {
        Self(Box::new(move |passes| {
            let (times, outputs): (Vec<_>, Vec<_>) =
                parts.iter_mut().map(|part| part.0(passes)).unzip();
            (times.iter().sum(), outputs.concat())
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

    /// Runs ever more passes until they last a millisecond, and returns the time and the output of
    /// one. A first pass that builds tables is run again, unless it is so long that they hardly count.
    pub fn warm_up(&mut self) -> (Duration, Vec<u8>) {
        let (mut passes, (mut time, output)) = (1, self.0(1));
        if time < Duration::from_millis(200) {
            time = self.time(1);
        }
        while time < Duration::from_millis(1) {
            passes *= 2;
            time = self.time(passes.into());
        }
        (time / passes, output)
    }

    /// A table cell's turn: repeats single passes for 10 ms, and returns their mean nanoseconds. A
    /// pass must be long beside the clock's grain.
    pub fn take_turn(&mut self) -> f64 {
        let (mut total, mut passes) = (Duration::ZERO, 0.0);
        while total < Duration::from_millis(10) {
            total += self.time(1);
            passes += 1.0;
        }
        total.as_nanos() as f64 / passes
    }
}

impl fmt::Debug for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Work").finish_non_exhaustive()
    }
}
