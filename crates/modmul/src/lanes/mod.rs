//! Montgomery's method in vector lanes.
//!
//! Carries are expensive in vectors. So a number is stored as digits that leave spare bits in a
//! 64-bit lane. A whole column of digit products is then added up without carrying, and the carries
//! are propagated once. [`side_by_side`] gives each lane a number of its own, and [`across`] spreads
//! one number over all the lanes.

pub(crate) mod across;
#[cfg(feature = "alloc")]
mod columns;
pub(crate) mod radix;
#[cfg(feature = "alloc")]
mod scan;
#[cfg(feature = "alloc")]
pub(crate) mod side_by_side;
#[cfg(test)]
mod tests;

use tatu_simd_util::digits::{DigitKernel, Digits, Lanes};
use tatu_simd_util::{Backend, Vector};

/// The most limbs that go side by side.
#[cfg(feature = "alloc")]
pub(crate) const MOST_LIMBS: usize = 128;

/// A modulus of at least four limbs and its constants, as `Montgomery` keeps them.
#[derive(Clone, Copy)]
pub(crate) struct Constants<'a> {
    pub(crate) backend: Backend,
    pub(crate) modulus: &'a [u64],
    /// `-1 / M` modulo `r`.
    pub(crate) mu: u64,
    /// `r^(2n)` modulo `M`.
    pub(crate) entry_factor: &'a [u64],
}

/// What multiplies digits: a backend, or in tests a model of one.
pub(crate) trait Unit: Copy {
    /// Runs `kernel`. The unit must have a [`shape`](Self::shape).
    fn run<K: DigitKernel>(self, kernel: K) -> K::Output;

    /// None if it has no vectors worth multiplying in.
    fn shape(self) -> Option<Shape>;
}

impl Unit for Backend {
    fn run<K: DigitKernel>(self, kernel: K) -> K::Output {
        self.run_digits(kernel).expect("the backend has a shape")
    }

    #[inline]
    fn shape(self) -> Option<Shape> {
        self.run_digits(AskShape)
    }
}

/// What a [`Unit`] multiplies in one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) lanes: usize,
    /// As [`Digits::IS_SPLIT`]: whether this is IFMA.
    pub(crate) is_split: bool,
}

struct AskShape;

impl DigitKernel for AskShape {
    type Output = Shape;

    #[inline(always)]
    fn run<D: Digits>(self, _: D) -> Shape {
        Shape { lanes: Lanes::<D>::LANES, is_split: D::IS_SPLIT }
    }
}
