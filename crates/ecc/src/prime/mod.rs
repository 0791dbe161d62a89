//! The named curves over prime fields: formulas for `a = -3`, and scalar multiplication.

#[cfg(feature = "alloc")]
mod buckets;
mod jacobian;
mod progression;
mod received;
mod vartime;
mod windows;

pub(crate) use jacobian::{Affine, Jacobian};
use tatu_common::guard::{Guard, prime_curve_depth};
use tatu_modmul::fields::{Element, Field, Kernel, Portable};
use tatu_modmul::with_rows;
use tatu_simd_util::Backend;
use tatu_simd_util::ct::Mask;
#[cfg(lanes)]
pub(crate) use windows::{scan_row, width_of};

use crate::curve_group::{CurveGroup, FEW_TERMS, Plain, PrimeEquation, Product};
use crate::digits::WINDOW;
#[cfg(feature = "alloc")]
use crate::formulas::Elements;
#[cfg(lanes)]
use crate::lanes::{self, InLanes, Work};
use crate::named::{Parameters, with_prime_curves};
use crate::{Curve, Error};

#[repr(align(64))]
struct CacheAligned<T: ?Sized>(T);

/// A table from the build script.
macro_rules! built {
    ($curve:ident, $table:literal) => {
        &CacheAligned(include!(concat!(env!("OUT_DIR"), "/", stringify!($curve), $table)))
    };
}

/// An `#[inline]` function is compiled only by the crates that call it. That is how a program that
/// does not use the study curve avoids compiling it.
macro_rules! curves {
    ($($curve:ident: $name:literal, $hash:ident $(, #[$inline:meta])?;)+) => {$(const _: () = {
        use crate::named::$curve;

        type Base = <$curve as Parameters>::Base;
        type Order = <$curve as crate::named::Subgroup>::Order;

        static ROWS: &CacheAligned<[u64]> = built!($curve, ".rows.rs");
        static ODD_MULTIPLES: &CacheAligned<[u64]> = built!($curve, ".odd.rs");

        impl Curve for $curve {
            const NAME: &'static str = $name;
            type FieldBytes = [u8; Base::BITS.div_ceil(8)];
            type ScalarBytes = [u8; Order::BITS.div_ceil(8)];
            type Hash = sha2::$hash;
        }

        impl CurveGroup for $curve {
            type Affine = Affine<Base>;
            type Projective = Jacobian<Base>;

            const IDENTITY: Jacobian<Base> = Jacobian::IDENTITY;
            const TABLE_LEN: usize = windows::table_len::<Self>(WINDOW);
            const PRIME_EQUATION: Option<PrimeEquation> =
                Some(PrimeEquation { prime: &Base::PRIME, b: &Self::B });

            #[inline(always)]
            fn guarded<R>(operation: impl FnOnce() -> R) -> R {
                Guard::<{ prime_curve_depth(size_of::<<Base as Field>::Limbs>()) }>.run(operation)
            }

            $(#[$inline])?
            fn invert_scalar(scalar: &Element<Order>) -> Element<Order> {
                scalar.invert()
            }

            $(#[$inline])?
            fn invert_scalar_vartime(scalar: &Element<Order>) -> Element<Order> {
                scalar.invert_vartime()
            }

            $(#[$inline])?
            fn generator() -> Affine<Base> {
                Affine::read(Portable, &ODD_MULTIPLES.0, 0)
            }

            $(#[$inline])?
            fn generator_table() -> &'static [u64] {
                &ROWS.0
            }

            $(#[$inline])?
            fn lift(point: &Affine<Base>) -> Jacobian<Base> {
                point.to_jacobian()
            }

            $(#[$inline])?
            fn normalize(backend: Backend, point: &Jacobian<Base>) -> Affine<Base> {
                with_rows!(Kernel::of(backend), |rows| point.on(rows).normalize().stored())
            }

            $(#[$inline])?
            fn normalize_vartime(_: Backend, point: &Jacobian<Base>) -> Affine<Base> {
                point.without_z().scaled(&point.z.invert_vartime())
            }

            $(#[$inline])?
            fn is_identity(point: &Jacobian<Base>) -> Mask {
                point.z.is_zero()
            }

            $(#[$inline])?
            fn negate(point: &Jacobian<Base>) -> Jacobian<Base> {
                Jacobian { y: -point.y, ..*point }
            }

            $(#[$inline])?
            fn add(backend: Backend, a: &Jacobian<Base>, b: &Jacobian<Base>) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| a.on(rows).add(&b.on(rows)).stored())
            }

            $(#[$inline])?
            fn double(backend: Backend, point: &Jacobian<Base>) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| {
                    let mut twice = point.on(rows);
                    twice.double(1);
                    twice.stored()
                })
            }

            $(#[$inline])?
            fn multiply(backend: Backend, point: &Jacobian<Base>, scalar: &Plain<Self>) -> Jacobian<Base> {
                #[cfg(lanes)]
                if let Some(product) = Self::single_product(backend, point, scalar) {
                    return product;
                }
                with_rows!(Kernel::of(backend), |rows| windows::multiply::<Self, _>(backend, &point.on(rows), scalar).stored())
            }

            $(#[$inline])?
            fn fill_table(backend: Backend, point: &Affine<Base>, table: &mut [u64]) {
                with_rows!(Kernel::of(backend), |rows| windows::fill_table(point.on(rows).to_jacobian(), table))
            }

            $(#[$inline])?
            fn multiply_table(backend: Backend, table: &[u64], scalar: &Plain<Self>) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| windows::multiply_table::<Self, _>(backend, rows, table, scalar).stored())
            }

            $(#[$inline])?
            fn combine_tables_vartime(backend: Backend, terms: [(&[u64], &Plain<Self>); 2]) -> Jacobian<Base> {
                with_rows!(Kernel::of(backend), |rows| vartime::combine_tables::<Self, _>(rows, terms).stored())
            }

            $(#[$inline])?
            fn combine_vartime(backend: Backend, point: &Affine<Base>, scalars: [&Plain<Self>; 2]) -> Jacobian<Base> {
                #[cfg(lanes)]
                if let Some(product) = Self::single_product(backend, &point.to_jacobian(), scalars[1]) {
                    let terms = [(&ROWS.0, scalars[0]), (&ROWS.0, &Order::ZERO)];
                    return Self::add(backend, &product, &Self::combine_tables_vartime(backend, terms));
                }
                with_rows!(Kernel::of(backend), |rows| vartime::combine::<Self, _>(&ODD_MULTIPLES.0, &point.on(rows), scalars).stored())
            }

            $(#[$inline])?
            fn sum_of_products(backend: Backend, terms: &[Product<Self>]) -> Jacobian<Base> {
                #[cfg(lanes)]
                if let Some(sum) = Self::sum_in_lanes(backend, terms) {
                    return sum;
                }
                let sum = |terms| with_rows!(Kernel::of(backend), |rows| windows::sum_of_products::<Self, _>(backend, rows, terms).stored());
                terms.chunks(FEW_TERMS).map(sum).reduce(|a, b| Self::add(backend, &a, &b)).unwrap_or(Self::IDENTITY)
            }

            #[cfg(lanes)]
            fn share_of_lanes(backend: Backend, count: usize) -> usize {
                if Self::HAS_LANES { lanes::share(backend, count) } else { 0 }
            }

            #[cfg(lanes)]
            fn multiply_in_lanes(backend: Backend, points: &mut [Jacobian<Base>], scalars: &[Plain<Self>]) -> usize {
                Self::in_lanes(backend, Work::Products(scalars), points)
            }

            #[cfg(lanes)]
            fn multiply_tables_in_lanes(
                backend: Backend,
                secrecy: crate::curve_group::Secrecy,
                tables: &[&[u64]],
                scalars: &[Plain<Self>],
                products: &mut [Jacobian<Base>],
            ) -> usize {
                Self::in_lanes(backend, Work::FromTables(secrecy, tables, scalars), products)
            }

            #[cfg(feature = "alloc")]
            $(#[$inline])?
            fn normalize_each(backend: Backend, points: &[Jacobian<Base>], take: &mut dyn FnMut(usize, &Affine<Base>)) {
                with_rows!(Kernel::of(backend), |rows| {
                    let inverses = Elements::inverses(points.iter().map(|point| point.z.on(rows)), Element::invert);
                    for (i, (point, inverse)) in points.iter().zip(&inverses.0).enumerate() {
                        take(i, &point.without_z().on(rows).scaled(inverse).stored());
                    }
                })
            }

            $(#[$inline])?
            fn sum_of_products_vartime(backend: Backend, terms: &[Product<Self>]) -> Jacobian<Base> {
                #[cfg(feature = "alloc")]
                if terms.len() >= buckets::FEWEST_TERMS {
                    return with_rows!(Kernel::of(backend), |rows| buckets::sum_of_products::<Self, _>(rows, terms).stored());
                }
                with_rows!(Kernel::of(backend), |rows| vartime::sum_of_products::<Self, _>(rows, terms).stored())
            }

            $(#[$inline])?
            fn from_coordinates(x: &[u8], y: &[u8]) -> Result<Affine<Base>, Error> {
                received::from_coordinates::<Self>(x, y)
            }

            $(#[$inline])?
            fn decompress(x: &[u8], bit: u8) -> Result<Affine<Base>, Error> {
                received::decompress::<Self>(x, bit)
            }

            $(#[$inline])?
            fn write_coordinates(point: &Affine<Base>, x: &mut [u8], y: &mut [u8]) {
                point.x.write_be_bytes(x);
                point.y.write_be_bytes(y);
            }

            $(#[$inline])?
            fn compression_bit(point: &Affine<Base>) -> u8 {
                point.y.to_plain()[0] as u8 & 1
            }

            $(#[$inline])?
            fn plainly_has_x_vartime(point: &Jacobian<Base>, number: &[u8]) -> bool {
                let (x, is_reduced) = Element::from_be_bytes(number);
                let is_same = (x * point.z.square() - point.x).is_zero();
                // This reveals whether a signature is valid, from public values alone.
                (is_reduced & is_same & !point.z.is_zero()).declassify()
            }
        }
    };)+};
}

with_prime_curves!(curves);
