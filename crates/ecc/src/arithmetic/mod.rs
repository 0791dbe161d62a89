//! The production path for the named curves: formulas for `a = -3`, and scalar multiplication.

mod jacobian;
mod progression;
mod vartime;
mod windows;

pub(crate) use jacobian::{Affine, Jacobian};
use tatu_modmul::fields::{Element, Field, Kernel};
use tatu_modmul::with_rows;
use tatu_simd_util::Backend;
use tatu_simd_util::stack::wiped_after;

use crate::parameters::{P256, P384, P521, Parameters, ROW, Ss1536, windows};

/// A scalar as a plain number.
pub(crate) type Plain<C> = <<C as Parameters>::Order as Field>::Limbs;

/// The limbs of a table: for each window `i`, the first 16 multiples of `32^i` times a point.
pub(crate) const fn table_len<C: Parameters>() -> usize {
    windows::<C::Order>() * ROW * Affine::<C::Base>::LIMBS
}

/// The heavy functions of one curve. They are not generic, so that they are compiled once, here,
/// and as this crate is optimised.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Arithmetic: Parameters + Sized {
    /// The generator's table, and then its odd multiples.
    const TABLES: &'static [u64];

    /// The guard at the entry of every operation on a secret: runs `operation`, and then overwrites
    /// the stack that it used. Nothing inside an operation calls it again.
    fn guarded<R>(operation: impl FnOnce() -> R) -> R;

    fn add(
        backend: Backend,
        a: &Jacobian<Self::Base>,
        b: &Jacobian<Self::Base>,
    ) -> Jacobian<Self::Base>;

    /// The identity comes out as `(0, 0)`.
    fn normalize(backend: Backend, point: &Jacobian<Self::Base>) -> Affine<Self::Base>;

    /// A `y` that goes with `x`, if there is one.
    fn solve(backend: Backend, x: &Element<Self::Base>) -> Element<Self::Base>;

    fn invert_scalar(scalar: &Element<Self::Order>) -> Element<Self::Order>;

    fn multiply(
        backend: Backend,
        point: &Jacobian<Self::Base>,
        scalar: &Plain<Self>,
    ) -> Jacobian<Self::Base>;

    /// Of a point that is not the identity.
    fn fill_table(backend: Backend, point: &Jacobian<Self::Base>, table: &mut [u64]);

    fn multiply_table(
        backend: Backend,
        table: &[u64],
        scalar: &Plain<Self>,
    ) -> Jacobian<Self::Base>;

    /// The sum of two multiples, from the points' tables.
    fn combine_tables_vartime(
        backend: Backend,
        terms: [(&[u64], &Plain<Self>); 2],
    ) -> Jacobian<Self::Base>;

    /// `scalars[0]` times the generator, plus `scalars[1]` times `point`.
    fn combine_vartime(
        backend: Backend,
        point: &Affine<Self::Base>,
        scalars: [&Plain<Self>; 2],
    ) -> Jacobian<Self::Base>;

    fn is_in_subgroup_vartime(backend: Backend, point: &Affine<Self::Base>) -> bool;
}

/// The stack that a guard wipes whatever the curve. A microcontroller has little to spare.
const FIXED_STACK_BYTES: usize = if cfg!(target_pointer_width = "64") { 6 << 10 } else { 2 << 10 };

macro_rules! arithmetic {
    ($($curve:ident)+) => {$(const _: () = {
        type Base = <$curve as Parameters>::Base;
        const LEN: usize = table_len::<$curve>() + vartime::GENERATOR_MULTIPLES * Affine::<Base>::LIMBS;
        /// Hashes take a fixed part of the stack, and a multiplication's terms and sums the rest. The
        /// tests check that no operation goes deeper.
        const STACK_BYTES: usize = FIXED_STACK_BYTES + 256 * size_of::<<Base as Field>::Limbs>();

        #[repr(align(64))]
        struct CacheAligned([u64; LEN]);

        static TABLES: CacheAligned =
            CacheAligned(include!(concat!(env!("OUT_DIR"), "/", stringify!($curve), ".rs")));

        impl Arithmetic for $curve {
            const TABLES: &'static [u64] = &TABLES.0;

            #[inline(always)]
            fn guarded<R>(operation: impl FnOnce() -> R) -> R {
                wiped_after::<STACK_BYTES, R>(operation)
            }

            fn add(backend: Backend, a: &Jacobian<Base>, b: &Jacobian<Base>) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| a.on(rows).add(&b.on(rows)).stored())
            }

            fn normalize(backend: Backend, point: &Jacobian<Base>) -> Affine<Base> {
                with_rows!(Kernel::of(backend), |rows| point.on(rows).normalize().stored())
            }

            fn solve(backend: Backend, x: &Element<Base>) -> Element<Base> {
                let y_squared = y_squared::<Self>(*x);
                with_rows!(Kernel::of(backend), |rows| y_squared.on(rows).root_candidate().on(x.rows))
            }

            fn invert_scalar(scalar: &Element<Self::Order>) -> Element<Self::Order> {
                scalar.invert()
            }

            fn multiply(backend: Backend, point: &Jacobian<Base>, scalar: &Plain<Self>) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| windows::multiply::<Self, _>(backend, &point.on(rows), scalar).stored())
            }

            fn fill_table(backend: Backend, point: &Jacobian<Base>, table: &mut [u64]) {
                with_rows!(Kernel::of(backend), |rows| windows::fill_table(point.on(rows), table))
            }

            fn multiply_table(backend: Backend, table: &[u64], scalar: &Plain<Self>) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| windows::multiply_table::<Self, _>(backend, rows, table, scalar).stored())
            }

            fn combine_tables_vartime(backend: Backend, terms: [(&[u64], &Plain<Self>); 2]) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| vartime::combine_tables::<Self, _>(rows, terms).stored())
            }

            fn combine_vartime(backend: Backend, point: &Affine<Base>, scalars: [&Plain<Self>; 2]) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| vartime::combine::<Self, _>(&point.on(rows), scalars).stored())
            }

            fn is_in_subgroup_vartime(backend: Backend, point: &Affine<Base>) -> bool {
                Self::COFACTOR.is_none()
                    || with_rows!(Kernel::of(backend), |rows| vartime::is_in_subgroup::<Self, _>(&point.on(rows)))
            }
        }
    };)+};
}

arithmetic!(P256 P384 P521 Ss1536);

/// The right side of the curve's equation.
pub(crate) fn y_squared<C: Parameters>(x: Element<C::Base>) -> Element<C::Base> {
    let one = Element::ONE;
    (x.square() - one - one - one) * x + Element::from_plain(&C::B)
}
