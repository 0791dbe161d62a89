//! Tripling in one step, which Jacobian coordinates and their two extensions have.

use tatu_modmul::Multiplier;

use super::{Chudnovsky, ModifiedJacobian, Projective};
use crate::custom::coordinates::{Affine, Jacobian};
use crate::custom::equation::{Equation, thrice, twice};
use crate::custom::system::System;

pub(in crate::methods) trait Tripling<'c, M: Multiplier>: System<'c, M> {
    /// Right for every point. `None` where the system can only double and add.
    fn triple(&self, _: &Equation<'c, M>) -> Option<Self> {
        None
    }
}

impl<'c, M: Multiplier> Tripling<'c, M> for Affine<'c, M> {}

impl<'c, M: Multiplier> Tripling<'c, M> for Projective<'c, M> {}

impl<'c, M: Multiplier> Tripling<'c, M> for Jacobian<'c, M> {
    /// Dimitrov, Imbert and Mishra's formula: 9M + 7S, or 9M + 5S for `a = -3`.
    fn triple(&self, curve: &Equation<'c, M>) -> Option<Self> {
        let Self { x, y, z } = self;
        let (rise, two_yy) = (curve.tangent_rise(x, || z.square()), twice(y.square()));
        // The run of the chord from the point to its double. It is 0 for a point of order 3.
        let run = twice(thrice(x * &two_yy)) - rise.square();
        let (run_squared, eight_yyyy) = (run.square(), twice(two_yy.square()));
        let excess = rise * &run - &eight_yyyy;
        let four_excess = twice(twice(excess.clone()));
        Some(Self {
            x: x * &run_squared - two_yy * &four_excess,
            y: y * (four_excess * (eight_yyyy - excess) - run_squared * &run),
            z: run * z,
        })
    }
}

impl<'c, M: Multiplier> Tripling<'c, M> for Chudnovsky<'c, M> {
    fn triple(&self, curve: &Equation<'c, M>) -> Option<Self> {
        self.clone().into_jacobian().triple(curve).map(Self::extend)
    }
}

impl<'c, M: Multiplier> Tripling<'c, M> for ModifiedJacobian<'c, M> {
    fn triple(&self, curve: &Equation<'c, M>) -> Option<Self> {
        self.clone().into_jacobian().triple(curve).map(|point| Self::extend(point, curve))
    }
}
