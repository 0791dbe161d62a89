//! A checked curve.

use core::fmt;

use tatu_modmul::{Barrett, Modulus, Multiplier, Residue};

use super::bytes::trim_vartime;
use super::jacobian::Affine;
use super::primes::{SquareRoots, is_probable_prime_vartime};
use super::system::{Parts, System};
use super::{ParameterError, Parameters, Point};

/// A curve and a generator of prime order. The [module's page](super) has an example.
pub struct Curve<'f, M: Multiplier> {
    pub(crate) field: &'f M,
    /// Barrett's method takes the order 2 as well.
    pub(super) order: Barrett<M::Size>,
    pub(crate) a: Residue<'f, M>,
    pub(super) shape: Shape,
    b: Residue<'f, M>,
    generator: Affine<'f, M>,
    pub(super) may_have_cofactor: bool,
    pub(super) square_roots: SquareRoots<'f, M>,
}

/// The values of `a` that make a doubling cheaper.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Zero,
    MinusThree,
    General,
}

impl<'f, M: Multiplier> Curve<'f, M> {
    /// Checks the parameters: the field's modulus and the order pass 64 rounds of the Miller-Rabin
    /// test, the curve is not singular, the generator is on it and has that order, and the cofactor
    /// meets Hasse's bound.
    ///
    /// That bound settles the cofactor only for an order above `4·sqrt(p)`. No result depends on a
    /// wrong one that passes.
    pub fn new(field: &'f M, parameters: &Parameters<'_>) -> Result<Self, ParameterError> {
        if field.modulus().bits() < 3 || !is_probable_prime_vartime(field) {
            return Err(ParameterError::FieldNotPrime);
        }
        // From 6 bits up, Hasse's interval cannot hold both `n` and `2n`.
        let has_prime_count =
            trim_vartime(parameters.cofactor) == [1] && field.modulus().bits() > 5;
        let curve = Self::assemble(field, parameters, !has_prime_count)?;
        let Self { a, b, generator, .. } = &curve;
        if field.reduce(&[4]) * a.square() * a == -field.reduce(&[27]) * b.square() {
            Err(ParameterError::Singular)
        } else if generator.y.square() != curve.y_squared(&generator.x) {
            Err(ParameterError::GeneratorNotOnCurve)
        } else if !is_probable_prime_vartime(&curve.order) {
            Err(ParameterError::OrderNotPrime)
        } else if !curve.generator().vanishes_at_order() {
            Err(ParameterError::WrongOrder)
        } else if !parameters.meets_hasse_bound(field) {
            Err(ParameterError::WrongCofactor)
        } else {
            Ok(curve)
        }
    }

    /// The coordinates' field.
    pub fn field(&self) -> &'f M {
        self.field
    }

    /// The generator's order `n`.
    pub fn order(&self) -> &Modulus<M::Size> {
        self.order.modulus()
    }

    /// The generator.
    pub fn generator(&self) -> Point<'_, M> {
        Point::new(self, System::from_affine(&self.generator, self))
    }

    /// The point at infinity.
    pub fn identity(&self) -> Point<'_, M> {
        Point::new(self, System::identity(self))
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
        let shape = if a == field.zero() {
            Shape::Zero
        } else if a == -field.reduce(&[3]) {
            Shape::MinusThree
        } else {
            Shape::General
        };
        let (order, square_roots) = (Barrett::new(order), SquareRoots::new(field));
        Ok(Self { field, order, a, shape, b, generator, may_have_cofactor, square_roots })
    }

    pub(super) fn y_squared(&self, x: &Residue<'f, M>) -> Residue<'f, M> {
        (x.square() + &self.a) * x + &self.b
    }

    /// The identity, in affine form.
    pub(crate) fn infinity(&self) -> Affine<'f, M> {
        let mut point = self.generator.clone();
        point.make_identity();
        point
    }

    /// Panics unless `other` has the same parameters.
    #[track_caller]
    pub(crate) fn assert_same(&self, other: &Self) {
        let is_same = core::ptr::eq(self, other)
            || self.field.modulus() == other.field.modulus()
                && self.order() == other.order()
                && (&self.a, &self.b) == (&other.a, &other.b)
                && self.generator.x == other.generator.x
                && self.generator.y == other.generator.y;
        assert!(is_same, "values of different curves were combined");
    }
}

impl<M: Multiplier> fmt::Debug for Curve<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Curve")
            .field("prime", self.field.modulus())
            .field("order", self.order())
            .finish_non_exhaustive()
    }
}
