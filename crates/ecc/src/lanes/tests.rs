//! The lanes against the scalar code, on a model of IFMA. The tests of `batch` cover the multipliers
//! that the CPU has.

use core::marker::PhantomData;

use tatu_modmul::fields::Element;
use tatu_simd_util::digits::{DigitKernel, Digits, Lanes, OnIfmaModel};
use tatu_simd_util::{Backend, Kernel, Vector};

use super::field::{Arithmetic, LaneField};
use super::radix::SparsePrime;
use super::{InLanes, Job, SingleJob, Work, share};
use crate::curve_group::{CurveGroup, Secrecy};
use crate::named::Parameters;
use crate::prime::Jacobian;
use crate::{Curve, P256, P384, P521, Point, Scalar, Table};

/// Multiplies numbers whose every digit is as large as the formulas can make it.
struct AtTheBounds<F, const WHOLE: usize, const SPLIT: usize>(PhantomData<F>);

impl<F: SparsePrime, const WHOLE: usize, const SPLIT: usize> AtTheBounds<F, WHOLE, SPLIT> {
    fn check<D: Digits, const N: usize>(self, digits: D, units: [u64; 2]) {
        let (field, radix) = (LaneField::<F, D, N>::new(digits), LaneField::<F, D, N>::RADIX);
        let base = Element::<F>::reduce_be_bytes(&(1u64 << radix.width).to_be_bytes());
        // The top digit makes the value just under nine times the prime.
        let top = (9 << (F::BITS - radix.width * (N - 1))) - 8;
        let [(a, a_value), (b, b_value), (c, c_value)] = [units[0], units[1], 2].map(|units| {
            let units = if D::IS_SPLIT { 1 } else { units };
            let words: [u64; N] =
                core::array::from_fn(|i| if i + 1 < N { units * radix.mask() } else { top });
            let digit = |word: &u64| Element::reduce_be_bytes(&word.to_be_bytes());
            let value =
                words.iter().rev().fold(Element::ZERO, |high, word| high * base + digit(word));
            (words.map(|word| field.splat(word)), value)
        });
        let scale = LaneField::<F, D, N>::montgomery_radix().invert();
        let [a_value, b_value, c_value] = [a_value, b_value, c_value].map(|value| value * scale);
        let [mut product, mut square] = [a; 2];
        field.multiply_add(&mut product, [&a, &b], &c);
        field.square_add(&mut square, &c, &a);
        for (found, expected) in
            [(product, a_value * b_value + c_value), (square, c_value.square() + a_value)]
        {
            let mut left = [Element::ZERO];
            field.leave(&found, &mut left);
            assert!((left[0] - expected).is_zero().declassify());
        }
    }
}

impl<F: SparsePrime, const WHOLE: usize, const SPLIT: usize> DigitKernel
    for AtTheBounds<F, WHOLE, SPLIT>
{
    type Output = ();

    fn run<D: Digits>(self, digits: D) {
        if const { D::IS_SPLIT } {
            self.check::<D, SPLIT>(digits, [1, 1]);
        } else {
            self.check::<D, WHOLE>(digits, [3, 2]);
        }
    }
}

/// Runs a kernel with AVX2's own multiplier or with the model, and compiles it for nothing else.
struct OnFourLanes<K, const IS_MODEL: bool>(K);

impl<K: DigitKernel<Output = ()>, const IS_MODEL: bool> DigitKernel for OnFourLanes<K, IS_MODEL> {
    type Output = ();

    fn run<D: Digits>(self, digits: D) {
        assert_eq!(Lanes::<D>::LANES, 4);
        if const { Lanes::<D>::LANES == 4 && IS_MODEL } {
            OnIfmaModel(self.0).run(digits.simd());
        } else if const { Lanes::<D>::LANES == 4 } {
            self.0.run(digits);
        }
    }
}

fn check<C, const WHOLE: usize, const SPLIT: usize>()
where
    C: Curve + Parameters<Base: SparsePrime> + CurveGroup<Projective = Jacobian<C::Base>>,
{
    let Ok(backend) = "avx2".parse::<Backend>() else {
        return println!("NOT CHECKED: the model of IFMA needs AVX2's four lanes");
    };
    let at_the_bounds = || AtTheBounds::<C::Base, WHOLE, SPLIT>(PhantomData);
    backend.run_digits(OnFourLanes::<_, false>(at_the_bounds())).unwrap();
    backend.run_digits(OnFourLanes::<_, true>(at_the_bounds())).unwrap();

    let small = [0, 1, 2, 38].map(Scalar::<C>::from);
    let mut scalars = Vec::from_iter(small.iter().flat_map(|k| [k.clone(), -k]));
    scalars.extend([0x5a, 0xc3].map(|byte| Scalar::reduce(&[byte; 80])));
    let plain = Vec::from_iter(scalars.iter().map(|k| k.0.to_plain()));
    let point = Point::<C>::mul_generator(&scalars[9]).with_backend(Backend::Portable);
    let (table, tables) = (Table::new(&point).unwrap(), |table| vec![table; plain.len()]);
    let check = |work: Work<'_, C>, base: &Point<C>, scalars: &[Scalar<C>]| {
        let mut points = vec![base.projective; scalars.len()];
        let job = Job::<C, WHOLE, SPLIT> { backend, work, points: &mut points };
        backend.run_digits(OnFourLanes::<_, true>(job)).unwrap();
        for (projective, scalar) in points.into_iter().zip(scalars) {
            assert_eq!(
                Point { projective, backend },
                base.clone().with_backend(Backend::Portable) * scalar
            );
        }
    };
    check(Work::Products(&plain), &point, &scalars);
    check(Work::Products(&plain[7..]), &Point::identity(), &scalars[7..]);
    check(Work::FromTables(Secrecy::Public, &tables(table.limbs()), &plain), &point, &scalars);
    let of_generator = tables(C::generator_table());
    check(Work::FromTables(Secrecy::Secret, &of_generator, &plain), &Point::generator(), &scalars);
    let singles = [0, 3, 6, 7, 8].map(|at| (point.clone(), at));
    for (base, at) in singles.into_iter().chain([(Point::identity(), 8)]) {
        let mut projective = base.projective;
        let job = SingleJob::<C, SPLIT> { point: &mut projective, scalar: &plain[at] };
        backend.run_digits(OnFourLanes::<_, true>(job)).unwrap();
        assert_eq!(
            Point { projective, backend },
            base.with_backend(Backend::Portable) * &scalars[at]
        );
    }
}

#[test]
fn each_backend_takes_its_own_lanes() {
    let term = (Point::<P256>::generator().projective, Scalar::<P256>::ONE.0.to_plain());
    for backend in tatu_testkit::backends() {
        // Every CPU that has GFNI and AVX-512 also has IFMA.
        let has_ifma = backend.name() == "avx512-gfni";
        let expected = match backend.name() {
            "avx512" | "avx512-gfni" => [0, 0, 4, 5, 6, 8, 12],
            "avx2" | "sha-ni" if is_x86_feature_detected!("avx2") => [0, 3, 4, 4, 4, 8, 12],
            _ => [0; 7],
        };
        assert_eq!([2, 3, 4, 5, 6, 9, 12].map(|count| share(backend, count)), expected);
        assert_eq!(P256::single_product(backend, &term.0, &term.1).is_some(), has_ifma);
        assert_eq!(P256::sum_in_lanes(backend, &[term; 6]).is_some(), has_ifma);
    }
}

#[test]
fn p256_agrees_with_scalar_code() {
    check::<P256, 9, 5>();
}

#[test]
fn p384_agrees_with_scalar_code() {
    check::<P384, 14, 8>();
}

#[test]
fn p521_agrees_with_scalar_code() {
    check::<P521, 19, 11>();
}
