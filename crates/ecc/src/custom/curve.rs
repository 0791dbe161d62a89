//! The numbers of a curve, in its field.

use core::fmt;

use tatu_modmul::{Barrett, Modulus, Multiplier};

use super::coordinates::Affine;
use super::equation::Equation;
use super::parameters::{ParameterError, Parameters};
use super::primes::SquareRoots;

/// A curve and a generator of prime order. The [module's page](super) has an example.
pub struct Curve<'f, M: Multiplier> {
    pub(crate) equation: Equation<'f, M>,
    /// Barrett's method takes the order 2 as well.
    pub(super) order: Barrett<M::Size>,
    pub(super) generator: Affine<'f, M>,
    pub(super) may_have_cofactor: bool,
    pub(super) square_roots: SquareRoots<'f, M>,
}

impl<'f, M: Multiplier> Curve<'f, M> {
    /// The coordinates' field.
    pub fn field(&self) -> &'f M {
        self.equation.field
    }

    /// The generator's order `n`.
    pub fn order(&self) -> &Modulus<M::Size> {
        self.order.modulus()
    }

    /// Reads the numbers, for a field whose modulus is an odd prime. The cofactor is not read.
    pub(super) fn assemble(
        field: &'f M,
        parameters: &Parameters<'_>,
        may_have_cofactor: bool,
    ) -> Result<Self, ParameterError> {
        let [a, b] = [parameters.a, parameters.b]
            .map(|bytes| field.residue(bytes).map_err(|_| ParameterError::UnreducedCoefficient));
        let [x, y] = (parameters.generator)
            .map(|bytes| field.residue(bytes).map_err(|_| ParameterError::GeneratorNotOnCurve));
        let (a, b, generator) = (a?, b?, Affine { x: x?, y: y?, z: field.one() });
        let order = Modulus::from_be_bytes(parameters.order).map_err(|error| match error {
            tatu_modmul::Error::ModulusTooSmall => ParameterError::OrderNotPrime,
            _ => ParameterError::SizeTooSmall,
        })?;
        let (order, square_roots) = (Barrett::new(order), SquareRoots::new(field));
        let equation = Equation::new(field, a, b);
        Ok(Self { equation, order, generator, may_have_cofactor, square_roots })
    }

    /// Panics unless `other` has the same parameters.
    #[track_caller]
    pub(crate) fn assert_same(&self, other: &Self) {
        let is_same = core::ptr::eq(self, other)
            || self.field().modulus() == other.field().modulus()
                && self.order() == other.order()
                && self.equation.a == other.equation.a
                && self.equation.b == other.equation.b
                && self.generator.x == other.generator.x
                && self.generator.y == other.generator.y;
        assert!(is_same, "values of different curves were combined");
    }
}

impl<M: Multiplier> fmt::Debug for Curve<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Curve")
            .field("prime", self.field().modulus())
            .field("order", self.order())
            .finish_non_exhaustive()
    }
}
