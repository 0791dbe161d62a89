//! The checks that a caller's numbers define a group.

use tatu_modmul::Multiplier;

use super::bytes::trim_vartime;
use super::curve::Curve;
use super::parameters::{ParameterError, Parameters};
use super::primes::is_probable_prime_vartime;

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
        let Self { equation, generator, .. } = &curve;
        if equation.is_singular() {
            Err(ParameterError::Singular)
        } else if generator.y.square() != equation.y_squared(&generator.x) {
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
}
