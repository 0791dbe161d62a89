//! Bad parameters, bad bytes, and values that do not go together.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tatu_ecc::custom::{Curve, ParameterError, Parameters, Table, prime_of};
use tatu_ecc::methods::{self, Coordinates, Doublings, Method};
use tatu_ecc::rand_core::{TryCryptoRng, TryRng};
use tatu_ecc::tatu_modmul::Fixed;
use tatu_ecc::{Error, P256};

use super::model::{Model, curve, field, is_prime};

/// Modulo 23.
const GOOD: [u64; 6] = [1, 1, 17, 3, 7, 4];

#[test]
fn each_bad_parameter_is_named() {
    use ParameterError::*;

    let field = field(23);
    assert!(curve(&field, GOOD).is_ok());
    for (numbers, error) in [
        ([24, 1, 17, 3, 7, 4], UnreducedCoefficient),
        ([1, 24, 17, 3, 7, 4], UnreducedCoefficient),
        ([0, 0, 1, 1, 23, 1], Singular),
        ([20, 2, 2, 2, 11, 2], Singular),
        ([1, 1, 17, 4, 7, 4], GeneratorNotOnCurve),
        ([1, 1, 40, 3, 7, 4], GeneratorNotOnCurve),
        ([1, 1, 17, 3, 0, 4], OrderNotPrime),
        ([1, 1, 17, 3, 1, 28], OrderNotPrime),
        ([1, 1, 17, 3, 14, 2], OrderNotPrime),
        ([1, 1, 17, 3, 21, 1], OrderNotPrime),
        ([1, 1, 17, 3, 29, 1], WrongOrder),
        ([1, 1, 4, 0, 7, 4], WrongOrder),
        ([1, 1, 17, 3, 7, 0], WrongCofactor),
        ([1, 1, 17, 3, 7, u64::MAX], WrongCofactor),
    ] {
        assert_eq!(curve(&field, numbers).err(), Some(error), "{numbers:?}");
    }
    let long =
        Parameters { a: &[1], b: &[1], generator: [&[17], &[3]], order: &[1; 9], cofactor: &[1] };
    assert_eq!(Curve::new(&field, &long).err(), Some(SizeTooSmall));
    assert_eq!(prime_of::<P256, Fixed<3>>().err(), Some(SizeTooSmall));
    assert_eq!(Curve::named::<P256>(&field).err(), Some(WrongField));
}

#[test]
fn only_primes_above_3_make_fields() {
    let passes = |p| curve(&field(p), [0; 6]).err() != Some(ParameterError::FieldNotPrime);
    for p in 2..3000 {
        assert_eq!(passes(p), p > 3 && is_prime(p), "{p}");
    }
    // The first passes the strong test to the bases 2, 3, 5 and 7, and the second to all up to 31.
    assert!(!passes(151 * 751 * 28_351) && !passes(149_491 * 747_451 * 34_233_211));
    assert!(passes((1 << 61) - 1) && passes(u64::MAX - (1 << 32) + 2));
}

#[test]
#[ignore = "slow"]
fn cofactors_pass_exactly_within_hasses_bound() {
    for p in (5..600).filter(|&p| is_prime(p)) {
        // `(0, 0)` has order 2 on `y^2 = x^3 + x`.
        let (field, reach) = (field(p), p.isqrt() + 3);
        for cofactor in (p / 2).saturating_sub(reach)..p / 2 + reach {
            let is_within = (p + 1).abs_diff(2 * cofactor).pow(2) <= 4 * p;
            let error = curve(&field, [1, 0, 0, 0, 2, cofactor]).err();
            assert_eq!(error, (!is_within).then_some(ParameterError::WrongCofactor), "{p}");
        }
    }
}

#[test]
fn a_false_cofactor_of_1_does_not_turn_off_the_subgroup_check() {
    let mut lies = 0;
    for model in [5, 7, 11, 13, 17, 19, 23, 29, 31, 37].into_iter().flat_map(Model::all) {
        let (field, points) = (field(model.p), model.points());
        let Some(&[u, 0]) = points.iter().find(|[_, y]| *y == 0) else { continue };
        let half = points.len().div_ceil(2);
        if half > 2
            && is_prime(half as u64)
            && let Some(&[x, y]) = points.iter().find(|&&g| model.multiples(g).len() == half)
            && let Ok(curve) = curve(&field, [model.a, model.b, x, y, half as u64, 1])
        {
            lies += 1;
            assert_eq!(curve.point_from_coordinates(&[u as u8], &[]), Err(Error::NotInSubgroup));
        }
    }
    assert!(lies > 0);
}

#[test]
fn bad_bytes_and_short_outputs_are_errors() {
    let field = field(23);
    let curve = curve(&field, GOOD).unwrap();
    let shapes: [&[u8]; 8] =
        [&[], &[0, 0], &[2], &[3, 0, 17], &[4, 17], &[4, 17, 3, 0], &[7, 17, 3], &[1, 17]];
    for bytes in shapes {
        assert_eq!(curve.point_from_sec1_bytes(bytes), Err(Error::PointEncoding), "{bytes:?}");
    }
    assert_eq!(curve.scalar(&[7]), Err(Error::ScalarOutOfRange));
    assert_eq!(curve.scalar(&[1, 0]), Err(Error::ScalarOutOfRange));

    let (point, mut output) = (curve.generator(), [9; 4]);
    let needed = |error| match error {
        Error::OutputLength { needed, .. } => needed,
        other => panic!("{other:?}"),
    };
    assert_eq!(needed(point.write_uncompressed(&mut output[..2]).unwrap_err()), 3);
    assert_eq!(needed(point.write_compressed(&mut []).unwrap_err()), 2);
    assert_eq!(needed(curve.reduce_scalar(&[8]).write_be_bytes(&mut []).unwrap_err()), 1);
    assert_eq!((point.write_compressed(&mut output), output), (Ok(2), [3, 17, 9, 9]));
    assert_eq!(format!("{point:?} {:?}", curve.reduce_scalar(&[5])), "Point(..) Scalar(..)");
}

#[test]
fn values_of_different_curves_do_not_mix() {
    let (one_field, other_field) = (field(23), field(23));
    let (ours, twin) = (curve(&one_field, GOOD).unwrap(), curve(&other_field, GOOD).unwrap());
    assert_eq!(ours.generator() + twin.generator(), twin.generator() * ours.reduce_scalar(&[2]));

    let other = curve(&one_field, [1, 1, 4, 0, 2, 14]).unwrap();
    let (p, q, j, k) =
        (ours.generator(), other.generator(), ours.reduce_scalar(&[1]), other.reduce_scalar(&[1]));
    let system = Coordinates::Jacobian;
    let mixtures: [&dyn Fn(); 10] = [
        &|| drop(&p + &q),
        &|| drop(&p * &k),
        &|| drop(&j * &k),
        &|| assert_ne!(p, q),
        &|| drop(Table::new(&p).mul(&k)),
        &|| drop(Doublings::new(&p).multiply_vartime(&k, system)),
        &|| drop(methods::ladder(&p, &k, system)),
        &|| drop(methods::multiply_vartime(&p, &k, Method::Naf, system)),
        &|| drop(methods::joint_multiply_vartime([(&p, &j), (&q, &j)], system)),
        &|| drop(methods::joint_multiply_vartime([(&p, &j), (&p, &k)], system)),
    ];
    for mixture in mixtures {
        let panic = catch_unwind(AssertUnwindSafe(mixture)).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"values of different curves were combined"));
    }
}

#[test]
fn random_scalars_are_never_0() {
    let field = field(23);
    let curve = curve(&field, [1, 1, 4, 0, 2, 14]).unwrap();
    for _ in 0..64 {
        assert_eq!(curve.random_scalar(&mut getrandom::SysRng).unwrap().to_be_bytes(), [1]);
    }
    assert_eq!(curve.random_scalar(&mut Stuck), Err(Error::Rng));
}

/// Gives only zeros.
struct Stuck;

impl TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(0);
        Ok(())
    }
}

impl TryCryptoRng for Stuck {}
