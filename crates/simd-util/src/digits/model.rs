//! A model of IFMA, with which any CPU can test and check the kernels that are written for it.

use super::{DigitKernel, Digits};
use crate::{Kernel, Simd, Vector};

/// Makes a [`Kernel`] that runs a [`DigitKernel`] with IFMA's arithmetic, computed in plain Rust.
#[derive(Debug)]
pub struct OnIfmaModel<K>(pub K);

impl<K: DigitKernel> Kernel for OnIfmaModel<K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> K::Output {
        self.0.run(Model(simd))
    }
}

#[derive(Clone, Copy)]
struct Model<S>(S);

impl<S: Simd> Model<S> {
    /// A debug build panics if a sum overflows, which no kernel may let happen.
    #[inline(never)]
    fn add_half(mut sum: S::U64, a: S::U64, b: S::U64, shift: u32) -> S::U64 {
        const MASK: u64 = (1 << 52) - 1;
        for ((sum, a), b) in sum.lanes_mut().iter_mut().zip(a.lanes()).zip(b.lanes()) {
            let product = u128::from(a & MASK) * u128::from(b & MASK);
            *sum += (product >> shift) as u64 & MASK;
        }
        sum
    }
}

impl<S: Simd> Digits for Model<S> {
    type Simd = S;
    const IS_SPLIT: bool = true;

    fn simd(self) -> S {
        self.0
    }

    fn add_low(self, sum: S::U64, a: S::U64, b: S::U64) -> S::U64 {
        Self::add_half(sum, a, b, 0)
    }

    fn add_high(self, sum: S::U64, a: S::U64, b: S::U64) -> S::U64 {
        Self::add_half(sum, a, b, 52)
    }
}
