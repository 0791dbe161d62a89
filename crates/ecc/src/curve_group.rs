//! What the protocols, keys and encodings need from a named curve. They are written once, against
//! this interface.

use tatu_modmul::fields::{Element, Field};
use tatu_simd_util::Backend;
use tatu_simd_util::ct::Mask;
use zeroize::Zeroize;

use crate::Error;
use crate::named::Subgroup;

/// A scalar as a plain number.
pub(crate) type Plain<C> = <<C as Subgroup>::Order as Field>::Limbs;

/// A point, and the scalar to multiply it by.
pub(crate) type Product<C> = (<C as CurveGroup>::Projective, Plain<C>);

/// How many terms of a constant-time sum share their doublings.
pub(crate) const FEW_TERMS: usize = 4;

/// How many terms of such a sum a curve is given at once. Where there are lanes, they fill the widest vector.
pub(crate) const TERMS_AT_ONCE: usize = if cfg!(lanes) { 8 } else { FEW_TERMS };

/// Whether scalars must be kept from showing in the addresses that a product reads.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy)]
#[allow(unreachable_pub, missing_debug_implementations)]
pub enum Secrecy {
    Secret,
    Public,
}

/// The plain numbers of `y^2 = x^3 - 3x + b` modulo a prime.
#[allow(unreachable_pub, missing_debug_implementations)]
pub struct PrimeEquation {
    pub(crate) prime: &'static [u64],
    pub(crate) b: &'static [u64],
}

/// The multiples of a curve's generator. All of it is constant-time unless it is named `vartime`.
///
/// Each curve implements the heavy functions without generics, so that they are compiled once, here,
/// and as this crate is optimised. The exception is the study curve, which few programs use.
#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait CurveGroup: Subgroup + Sized {
    /// Any point but the identity.
    type Affine: Copy + Send + Sync + 'static;
    /// Any point, in coordinates that need no inversion.
    type Projective: Copy + Send + Sync + Zeroize + 'static;

    const IDENTITY: Self::Projective;
    /// The limbs that [`Self::fill_table`] writes.
    const TABLE_LEN: usize;
    /// `None` over a binary field.
    const PRIME_EQUATION: Option<PrimeEquation>;

    /// The guard at the entry of every operation on a secret: runs `operation`, and then overwrites
    /// the stack that it used. Nothing inside an operation calls it again.
    fn guarded<R>(operation: impl FnOnce() -> R) -> R;

    fn invert_scalar(scalar: &Element<Self::Order>) -> Element<Self::Order>;

    /// Verifying takes the `vartime` inversions alone, which on a 32-bit CPU are far smaller.
    fn invert_scalar_vartime(scalar: &Element<Self::Order>) -> Element<Self::Order> {
        Self::invert_scalar(scalar)
    }

    fn generator() -> Self::Affine;

    /// A program that only verifies must not reach this, so that the linker drops the table.
    fn generator_table() -> &'static [u64];

    fn lift(point: &Self::Affine) -> Self::Projective;

    /// The identity comes out as `(0, 0)`.
    fn normalize(backend: Backend, point: &Self::Projective) -> Self::Affine;

    fn normalize_vartime(backend: Backend, point: &Self::Projective) -> Self::Affine {
        Self::normalize(backend, point)
    }

    fn is_identity(point: &Self::Projective) -> Mask;

    fn negate(point: &Self::Projective) -> Self::Projective;

    fn add(backend: Backend, a: &Self::Projective, b: &Self::Projective) -> Self::Projective;

    fn double(backend: Backend, point: &Self::Projective) -> Self::Projective {
        Self::add(backend, point, point)
    }

    fn multiply(
        backend: Backend,
        point: &Self::Projective,
        scalar: &Plain<Self>,
    ) -> Self::Projective;

    fn multiply_affine(
        backend: Backend,
        point: &Self::Affine,
        scalar: &Plain<Self>,
    ) -> Self::Projective {
        Self::multiply(backend, &Self::lift(point), scalar)
    }

    fn fill_table(backend: Backend, point: &Self::Affine, table: &mut [u64]);

    /// From a table that was filled, or the generator's.
    fn multiply_table(backend: Backend, table: &[u64], scalar: &Plain<Self>) -> Self::Projective;

    /// The sum of two multiples, from the points' tables.
    fn combine_tables_vartime(
        backend: Backend,
        terms: [(&[u64], &Plain<Self>); 2],
    ) -> Self::Projective;

    /// `scalars[0]` times the generator, plus `scalars[1]` times `point`.
    fn combine_vartime(
        backend: Backend,
        point: &Self::Affine,
        scalars: [&Plain<Self>; 2],
    ) -> Self::Projective;

    /// Of [`TERMS_AT_ONCE`] at most.
    fn sum_of_products(backend: Backend, terms: &[Product<Self>]) -> Self::Projective {
        terms.iter().fold(Self::IDENTITY, |sum, (point, scalar)| {
            Self::add(backend, &sum, &Self::multiply(backend, point, scalar))
        })
    }

    /// Of any number.
    fn sum_of_products_vartime(backend: Backend, terms: &[Product<Self>]) -> Self::Projective {
        terms.chunks(FEW_TERMS).fold(Self::IDENTITY, |sum, few| {
            Self::add(backend, &sum, &Self::sum_of_products(backend, few))
        })
    }

    /// How many of the first `count` products of a batch go through vector lanes.
    #[cfg(feature = "alloc")]
    fn share_of_lanes(_: Backend, _count: usize) -> usize {
        0
    }

    /// Replaces the first points, as many as go through the lanes, by their products, and returns
    /// that number.
    #[cfg(feature = "alloc")]
    fn multiply_in_lanes(_: Backend, _: &mut [Self::Projective], _: &[Plain<Self>]) -> usize {
        0
    }

    /// The same for products from tables, which all have one length.
    #[cfg(feature = "alloc")]
    fn multiply_tables_in_lanes(
        _: Backend,
        _: Secrecy,
        _tables: &[&[u64]],
        _scalars: &[Plain<Self>],
        _products: &mut [Self::Projective],
    ) -> usize {
        0
    }

    /// Calls `take` with the number and the affine form of each point. None is the identity.
    #[cfg(feature = "alloc")]
    fn normalize_each(
        backend: Backend,
        points: &[Self::Projective],
        take: &mut dyn FnMut(usize, &Self::Affine),
    ) {
        points.iter().enumerate().for_each(|(i, point)| take(i, &Self::normalize(backend, point)));
    }

    /// Checks that big-endian coordinates, which may be short or have leading zeros, are those of a
    /// point of the subgroup. The time may depend on the point.
    fn from_coordinates(x: &[u8], y: &[u8]) -> Result<Self::Affine, Error>;

    /// The same from `x` and the [`Self::compression_bit`].
    fn decompress(x: &[u8], bit: u8) -> Result<Self::Affine, Error>;

    /// Fills each buffer with its coordinate, big-endian.
    fn write_coordinates(point: &Self::Affine, x: &mut [u8], y: &mut [u8]);

    /// The bit by which SEC 1 tells a point from its opposite.
    fn compression_bit(point: &Self::Affine) -> u8;

    /// A shortcut past [`Self::normalize`]: true only if the point's `x` is the big-endian `number`.
    /// False says nothing.
    fn plainly_has_x_vartime(_point: &Self::Projective, _number: &[u8]) -> bool {
        false
    }
}
