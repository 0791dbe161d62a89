//! The named curves.

use core::fmt::Debug;

use sha2::digest::Digest;
use sha2::digest::block_api::EagerHash;
use zeroize::Zeroize;

use crate::arithmetic::Arithmetic;
use crate::{P256, P384, P521, Ss1536};

/// One of the named curves: [`P256`], [`P384`], [`P521`] or [`Ss1536`].
///
/// It is sealed. The items of `Arithmetic` and `Parameters` are internal, and may change.
///
/// ```
/// use tatu_ecc::{Curve, P521};
///
/// assert_eq!((P521::NAME, size_of::<<P521 as Curve>::FieldBytes>()), ("P-521", 66));
/// ```
pub trait Curve: Arithmetic + Copy + Debug + Eq + Send + Sync + 'static {
    /// Such as `P-256`.
    const NAME: &'static str;
    /// A coordinate, big-endian.
    type FieldBytes: ByteArray;
    /// A scalar, big-endian.
    type ScalarBytes: ByteArray;
    /// The hash that signs unless another is named.
    type Hash: Sha2;
}

macro_rules! curves {
    ($($curve:ident: $name:literal, $field:literal, $scalar:literal, $hash:ident;)+) => {$(
        impl Curve for $curve {
            const NAME: &'static str = $name;
            type FieldBytes = [u8; $field];
            type ScalarBytes = [u8; $scalar];
            type Hash = sha2::$hash;
        }
    )+};
}

curves! {
    P256: "P-256", 32, 32, Sha256;
    P384: "P-384", 48, 48, Sha384;
    P521: "P-521", 66, 66, Sha512;
    Ss1536: "SS-1536", 192, 32, Sha256;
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
