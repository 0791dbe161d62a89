//! The curves of this module, and the constants that the traits ask of them.

use sha2::digest::array::ArrayN;
use tatu_modmul::fields::Field;

use crate::Curve;
use crate::named::{Parameters, Subgroup, with_nist_curves};
use crate::prime::{Affine, Jacobian};

/// [`P256`](crate::P256), [`P384`](crate::P384) or [`P521`](crate::P521).
///
/// It is sealed. The items of `Constants` are internal, and may change.
///
/// ```
/// use tatu_ecc::unwiped::{GroupCurve, Scalar, ff::PrimeField};
///
/// fn capacity<C: GroupCurve>() -> u32 {
///     Scalar::<C>::CAPACITY
/// }
/// assert_eq!(capacity::<tatu_ecc::P521>(), 520);
/// ```
pub trait GroupCurve: Constants {}

#[doc(hidden)]
#[allow(unreachable_pub)]
pub trait Constants:
    Parameters + Curve<Affine = Affine<Self::Base>, Projective = Jacobian<Self::Base>>
{
    /// Arrays of more than 32 bytes lack `Default`, so these are not the curve's own byte types.
    type ScalarRepr: Copy + Default + Send + Sync + 'static + AsRef<[u8]> + AsMut<[u8]>;
    type PointRepr: Copy + Default + Send + Sync + 'static + AsRef<[u8]> + AsMut<[u8]>;

    const OF_ORDER: OfOrder<<Self::Order as Field>::Limbs>;
}

/// What `PrimeField` has by these names, in the field's own form. The build script computes it.
#[allow(unreachable_pub, missing_debug_implementations)]
pub struct OfOrder<Limbs> {
    pub(super) modulus: &'static str,
    pub(super) s: u32,
    pub(super) two_inv: Limbs,
    pub(super) multiplicative_generator: Limbs,
    pub(super) root_of_unity: Limbs,
    pub(super) root_of_unity_inv: Limbs,
    pub(super) delta: Limbs,
}

macro_rules! group_curves {
    ($($curve:ident: $oid:literal, $primitive_root:literal;)+) => {$(const _: () = {
        use crate::named::$curve;

        impl GroupCurve for $curve {}

        impl Constants for $curve {
            type ScalarRepr = ArrayN<u8, { size_of::<<$curve as Curve>::ScalarBytes>() }>;
            type PointRepr = ArrayN<u8, { 1 + size_of::<<$curve as Curve>::FieldBytes>() }>;

            const OF_ORDER: OfOrder<<<Self as Subgroup>::Order as Field>::Limbs> =
                include!(concat!(env!("OUT_DIR"), "/", stringify!($curve), ".order.rs"));
        }
    };)+};
}

with_nist_curves!(group_curves);
