//! The NIST prime curves in vector lanes, apart from the scalar code in `prime`.
//!
//! The lanes do whole multiplications of points, and nothing else. Points enter and leave in the
//! scalar code's form, and the protocols never see a vector. Only x86-64 has lanes that beat its
//! scalar multiplier, so this module is compiled for nothing else.
//!
//! The code is generic over the multiplier, which is AVX2's, AVX-512's or IFMA.
//!
//! | module | job |
//! |---|---|
//! | `radix`, `field`, `product`, `split_product`, `crossing` | a field with one number in each lane |
//! | `formulas`, `variable_base`, `fixed_base` | one operation of a batch in each lane |
//! | `quads`, `single` | one operation with IFMA, with its independent products in the lanes |

#[cfg(test)]
mod bounds;
mod crossing;
mod field;
mod fixed_base;
mod formulas;
mod odd;
mod product;
mod quads;
mod radix;
mod single;
mod split_product;
#[cfg(all(test, feature = "std"))]
mod tests;
mod variable_base;

use core::array::from_fn;

use tatu_common::guard::{Guard, lane_curve_depth};
use tatu_simd_util::digits::{DigitKernel, Digits, Lanes};
use tatu_simd_util::valgrind::mark_reached;
use tatu_simd_util::{Backend, Vector};

use crate::curve_group::{CurveGroup, Plain, Product, Secrecy, TERMS_AT_ONCE};
use crate::named::{Parameters, with_nist_curves};
use crate::prime::Jacobian;
use crossing::MOST_LANES;
use field::LaneField;
use radix::{Radix, SparsePrime};

/// Whether calls that are not batches may use the lanes. The lanes are fast only if the compiler
/// unrolls their loops, and without optimisation they take half a megabyte of stack.
const SERVES_SINGLE_CALLS: bool = cfg!(any(unrolled, test));

/// A batch for the lanes. Each kind writes its results over `points`.
pub(crate) enum Work<'a, C: Parameters> {
    /// Each point times its scalar.
    Products(&'a [Plain<C>]),
    /// Each table's point times its scalar.
    FromTables(Secrecy, &'a [&'a [u64]], &'a [Plain<C>]),
}

/// A curve that may have code for the lanes.
pub(crate) trait InLanes:
    Parameters + CurveGroup<Projective = Jacobian<Self::Base>>
{
    const HAS_LANES: bool = false;

    /// Does `work` for as many of the first `points` as the lanes do faster than scalar code, and
    /// returns that number. It depends on the backend and on lengths alone.
    fn in_lanes(_: Backend, _: Work<'_, Self>, _points: &mut [Jacobian<Self::Base>]) -> usize {
        0
    }

    /// The product, if the lanes compute it faster than scalar code.
    fn single_product(
        _: Backend,
        _: &Jacobian<Self::Base>,
        _: &Plain<Self>,
    ) -> Option<Jacobian<Self::Base>> {
        None
    }

    /// The constant-time sum of up to [`TERMS_AT_ONCE`] products, if the lanes compute it faster than scalar
    /// code. That code shares its doublings among the terms. So AVX2 only draws level with it, and IFMA
    /// needs most of its lanes filled.
    #[inline]
    fn sum_in_lanes(backend: Backend, terms: &[Product<Self>]) -> Option<Jacobian<Self::Base>> {
        if !Self::HAS_LANES || terms.len() < 6 || !serves_single_calls(backend) {
            return None;
        }
        const { assert!(TERMS_AT_ONCE <= MOST_LANES) };
        let term = |lane: usize| &terms[lane.min(terms.len() - 1)];
        let mut points: [_; MOST_LANES] = from_fn(|lane| term(lane).0);
        let scalars: [_; MOST_LANES] = from_fn(|lane| term(lane).1);
        Self::in_lanes(backend, Work::Products(&scalars), &mut points);
        points[..terms.len()].iter().copied().reduce(|a, b| Self::add(backend, &a, &b))
    }
}

impl InLanes for crate::Ss1536 {}

/// Multiplies one point in place. `SPLIT` is the digits of a number with IFMA, which this job needs.
struct SingleJob<'a, C: Parameters, const SPLIT: usize> {
    point: &'a mut Jacobian<C::Base>,
    scalar: &'a Plain<C>,
}

impl<C: Parameters<Base: SparsePrime>, const SPLIT: usize> DigitKernel for SingleJob<'_, C, SPLIT> {
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, digits: D) {
        if const { D::IS_SPLIT && SERVES_SINGLE_CALLS } {
            mark_reached("across IFMA's lanes");
            let field = LaneField::<_, _, SPLIT>::new(digits.in_four_lanes());
            *self.point = single::multiply::<C, _, SPLIT>(&field, self.point, self.scalar);
        }
    }
}

/// `WHOLE` and `SPLIT` are the digits of a number, without and with IFMA.
struct Job<'a, C: Parameters, const WHOLE: usize, const SPLIT: usize> {
    backend: Backend,
    work: Work<'a, C>,
    points: &'a mut [Jacobian<C::Base>],
}

impl<C: Parameters<Base: SparsePrime>, const WHOLE: usize, const SPLIT: usize> DigitKernel
    for Job<'_, C, WHOLE, SPLIT>
{
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, digits: D) {
        if const { D::IS_SPLIT } {
            self.batch::<D, SPLIT>(digits);
        } else {
            self.batch::<D, WHOLE>(digits);
        }
    }
}

impl<C: Parameters<Base: SparsePrime>, const WHOLE: usize, const SPLIT: usize>
    Job<'_, C, WHOLE, SPLIT>
{
    #[inline(always)]
    fn batch<D: Digits, const N: usize>(self, digits: D) {
        mark_reached(if D::IS_SPLIT { "IFMA's lanes" } else { "lanes" });
        let (backend, field) = (self.backend, LaneField::<_, D, N>::new(digits));
        match self.work {
            Work::Products(scalars) => {
                variable_base::multiply::<C, D, N>(&field, self.points, scalars)
            }
            Work::FromTables(secrecy, tables, scalars) => {
                let products = fixed_base::Products { backend, secrecy, tables, scalars };
                fixed_base::multiply::<C, D, N>(&field, &products, self.points);
            }
        }
    }
}

/// Gives the number of lanes, and whether they have IFMA.
struct AskShape;

impl DigitKernel for AskShape {
    type Output = (usize, bool);

    #[inline(always)]
    fn run<D: Digits>(self, _: D) -> (usize, bool) {
        (Lanes::<D>::LANES, D::IS_SPLIT)
    }
}

/// How many of `count` operations to do in lanes: every full vector, and a last one that is full
/// enough to beat scalar code.
pub(crate) fn share(backend: Backend, count: usize) -> usize {
    let Some((lanes, _)) = backend.run_digits(AskShape) else { return 0 };
    // A vector of eight lanes takes little longer than one of four.
    let fewest = if lanes > 4 { 4 } else { 3 };
    if count % lanes >= fewest { count } else { count - count % lanes }
}

fn serves_single_calls(backend: Backend) -> bool {
    SERVES_SINGLE_CALLS && matches!(backend.run_digits(AskShape), Some((_, true)))
}

macro_rules! in_lanes {
    ($($curve:ident: $oid:literal, $root:literal;)+) => {$(const _: () = {
        use crate::named::$curve;

        type Base = <$curve as Parameters>::Base;
        const WHOLE: usize = Radix::of::<Base>(false).digits;
        const SPLIT: usize = Radix::of::<Base>(true).digits;

        // Vectors make the frames far larger than the guard of a scalar operation allows for.
        impl InLanes for $curve {
            const HAS_LANES: bool = true;

            fn in_lanes(backend: Backend, work: Work<'_, Self>, points: &mut [Jacobian<Base>]) -> usize {
                let count = share(backend, points.len());
                if count > 0 {
                    let job = Job::<Self, WHOLE, SPLIT> { backend, work, points: &mut points[..count] };
                    Guard::<{ lane_curve_depth(WHOLE * 64) }>.run(|| backend.run_digits(job));
                }
                count
            }

            fn single_product(backend: Backend, point: &Jacobian<Base>, scalar: &Plain<Self>) -> Option<Jacobian<Base>> {
                serves_single_calls(backend).then(|| {
                    let mut product = *point;
                    let job = SingleJob::<Self, SPLIT> { point: &mut product, scalar };
                    Guard::<{ lane_curve_depth(SPLIT * 32) }>.run(|| backend.run_digits(job));
                    product
                })
            }
        }
    };)+};
}

with_nist_curves!(in_lanes);
