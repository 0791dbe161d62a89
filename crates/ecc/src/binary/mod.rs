//! The named curves over binary fields, `y^2 + xy = x^3 + ax^2 + b`, on carry-less multiplication.
//!
//! Between operations, a point is stored as plain limbs. Each operation chooses an instruction set
//! once, and loads the limbs into that set's registers.

pub(crate) mod element;
mod ladder;
pub(crate) mod lopez_dahab;
pub(crate) mod named;
pub(crate) mod polynomials;
pub(crate) mod received;
mod rows;
mod windows;

use tatu_common::guard;
use tatu_modmul::fields::{self, Field as _, write_be_bytes};
use tatu_simd_util::ct::Mask;
use tatu_simd_util::{Backend, with_carryless};

use crate::curve_group::{CurveGroup, Plain, PrimeEquation};
use crate::named::Subgroup;
use crate::{Curve, Error};
use element::Element;
use lopez_dahab::{Affine, LopezDahab};
use named::{Parameters, with_binary_curves};
use polynomials::{Field, Limbs};

/// A table from the build script.
macro_rules! built {
    ($name:ident) => {
        &include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"))
    };
}

#[cfg(feature = "alloc")]
pub(crate) use built;

macro_rules! curves {
    ($($curve:ident: $name:literal;)+) => {$(const _: () = {
        use named::$curve;

        type Base = <$curve as Parameters>::Base;
        type Order = <$curve as Subgroup>::Order;

        static ROWS: &[u64] = built!($curve);

        impl Curve for $curve {
            const NAME: &'static str = $name;
            type FieldBytes = [u8; Base::DEGREE.div_ceil(8)];
            type ScalarBytes = [u8; Order::BITS.div_ceil(8)];
            type Hash = sha2::Sha256;
        }

        impl CurveGroup for $curve {
            type Affine = [Limbs; 2];
            type Projective = [Limbs; 3];

            const IDENTITY: [Limbs; 3] = [[0; _]; 3];
            const TABLE_LEN: usize = rows::table_len::<Base>(Order::BITS);
            const PRIME_EQUATION: Option<PrimeEquation> = None;

            #[inline(always)]
            fn guarded<R>(operation: impl FnOnce() -> R) -> R {
                guard::BINARY_CURVE.run(operation)
            }

            fn invert_scalar(scalar: &fields::Element<Order>) -> fields::Element<Order> {
                scalar.invert()
            }

            fn generator() -> [Limbs; 2] {
                Self::GENERATOR
            }

            fn generator_table() -> &'static [u64] {
                ROWS
            }

            fn lift(&[x, y]: &[Limbs; 2]) -> [Limbs; 3] {
                [x, y, polynomials::ONE]
            }

            fn normalize(backend: Backend, point: &[Limbs; 3]) -> [Limbs; 2] {
                with_carryless!(backend, |token| LopezDahab::<Base, _>::load(token, point).normalize().stored())
            }

            fn is_identity([_, _, z]: &[Limbs; 3]) -> Mask {
                polynomials::is_zero(z)
            }

            fn negate(point: &[Limbs; 3]) -> [Limbs; 3] {
                with_carryless!(Backend::detect(), |token| LopezDahab::<Base, _>::load(token, point).negate().stored())
            }

            fn add(backend: Backend, a: &[Limbs; 3], b: &[Limbs; 3]) -> [Limbs; 3] {
                with_carryless!(backend, |token| {
                    LopezDahab::<Base, _>::load(token, a).add(&LopezDahab::load(token, b), Self::EQUATION).stored()
                })
            }

            fn multiply(backend: Backend, point: &[Limbs; 3], scalar: &Plain<Self>) -> [Limbs; 3] {
                Self::multiply_affine(backend, &Self::normalize(backend, point), scalar)
            }

            fn multiply_affine(backend: Backend, point: &[Limbs; 2], scalar: &Plain<Self>) -> [Limbs; 3] {
                with_carryless!(backend, |token| {
                    ladder::multiply(&Affine::<Base, _>::load(token, point), Self::EQUATION, scalar, Order::BITS).stored()
                })
            }

            fn fill_table(backend: Backend, point: &[Limbs; 2], table: &mut [u64]) {
                with_carryless!(backend, |token| rows::fill_table(Affine::<Base, _>::load(token, point), Self::EQUATION, table))
            }

            fn multiply_table(backend: Backend, table: &[u64], scalar: &Plain<Self>) -> [Limbs; 3] {
                const { assert!(Order::BITS % crate::digits::WINDOW != 0, "the bound in `windows` needs this") };
                with_carryless!(backend, |token| windows::multiply::<Base, _>(backend, token, Self::EQUATION, table, scalar).stored())
            }

            fn combine_tables_vartime(backend: Backend, terms: [(&[u64], &Plain<Self>); 2]) -> [Limbs; 3] {
                let [a, b] = terms.map(|(table, scalar)| Self::multiply_table(backend, table, scalar));
                Self::add(backend, &a, &b)
            }

            // The ladder has no doublings to share, so on these curves verifying does link the table.
            fn combine_vartime(backend: Backend, point: &[Limbs; 2], [first, second]: [&Plain<Self>; 2]) -> [Limbs; 3] {
                let product = Self::multiply_affine(backend, point, second);
                Self::add(backend, &Self::multiply_table(backend, ROWS, first), &product)
            }

            fn from_coordinates(x: &[u8], y: &[u8]) -> Result<[Limbs; 2], Error> {
                with_carryless!(Backend::detect(), |token| received::from_coordinates::<Base, _>(token, Self::EQUATION, x, y))
            }

            fn decompress(x: &[u8], bit: u8) -> Result<[Limbs; 2], Error> {
                with_carryless!(Backend::detect(), |token| received::decompress::<Base, _>(token, Self::EQUATION, x, bit))
            }

            fn write_coordinates(point: &[Limbs; 2], x: &mut [u8], y: &mut [u8]) {
                write_be_bytes(&point[0], x);
                write_be_bytes(&point[1], y);
            }

            fn compression_bit([x, y]: &[Limbs; 2]) -> u8 {
                with_carryless!(Backend::detect(), |token| {
                    (Element::<Base, _>::new(token, x).invert() * Element::new(token, y)).limbs()[0] as u8 & 1
                })
            }
        }
    };)+};
}

with_binary_curves!(curves);
