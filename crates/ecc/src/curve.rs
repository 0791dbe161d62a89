//! The public interface of a named curve, including its byte strings and its hash function.

use core::fmt::Debug;

use sha2::digest::Digest;
use sha2::digest::block_api::EagerHash;
use zeroize::Zeroize;

use crate::curve_group::CurveGroup;

/// One of the named curves: [`P256`](crate::P256), [`P384`](crate::P384), [`P521`](crate::P521) or
/// [`Ss1536`](crate::Ss1536), or with the feature `binary-curves`, `K233`, `B233`, `K283` or `B283`.
///
/// It is sealed. The items of `CurveGroup` and `Subgroup` are internal, and may change.
///
/// ```
/// use tatu_ecc::{Curve, P521};
///
/// assert_eq!((P521::NAME, size_of::<<P521 as Curve>::FieldBytes>()), ("P-521", 66));
/// ```
pub trait Curve: CurveGroup + Copy + Debug + Eq + Send + Sync + 'static {
    /// Such as `P-256`.
    const NAME: &'static str;
    /// A coordinate, big-endian.
    type FieldBytes: ByteArray;
    /// A scalar, big-endian.
    type ScalarBytes: ByteArray;
    /// The hash that signs unless another is named.
    type Hash: Sha2;
}

/// `[u8; N]`, for code that is generic over a [`Curve`].
///
/// It is sealed. The items of `Zeroed` are internal, and may change.
pub trait ByteArray:
    Zeroed + AsRef<[u8]> + AsMut<[u8]> + Copy + Debug + Eq + Send + Sync + Zeroize
{
}

impl<const N: usize> ByteArray for [u8; N] {}

/// A hash of the SHA-2 family, from the crate [`sha2`].
///
/// It is sealed. The items of `Named` are internal, and may change.
pub trait Sha2: Named + Digest + EagerHash + Clone + Send + Sync + 'static {}

pub(crate) use sealed::{Named, Zeroed};

mod sealed {
    #[doc(hidden)]
    pub trait Zeroed {
        const ZERO: Self;
    }

    impl<const N: usize> Zeroed for [u8; N] {
        const ZERO: Self = [0; N];
    }

    #[doc(hidden)]
    pub trait Named {
        const NAME: &'static str;
    }
}

macro_rules! hashes {
    ($($hash:ident)+) => {$(
        impl Named for sha2::$hash {
            const NAME: &'static str = stringify!($hash);
        }

        impl Sha2 for sha2::$hash {}
    )+};
}

hashes!(Sha224 Sha256 Sha384 Sha512 Sha512_224 Sha512_256);
