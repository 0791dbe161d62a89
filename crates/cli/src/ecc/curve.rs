//! A curve that is chosen at run time.

use std::fmt;

use tatu_ecc::formats::{CurveId, NistCurve};

use crate::args::Hash;

/// A curve that the command takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Curve {
    P256,
    P384,
    P521,
}

/// Evaluates `$work` with the type `$C` standing for `$curve`.
macro_rules! on_curve {
    ($curve:expr, $C:ident => $work:expr) => {
        on_curve!($curve, $C => $work; P256 P384 P521)
    };
    ($curve:expr, $C:ident => $work:expr; $($name:ident)+) => {
        match $curve {
            $($crate::ecc::Curve::$name => {
                type $C = tatu_ecc::$name;
                $work
            })+
        }
    };
}

pub(super) use on_curve;

impl Curve {
    pub(crate) const ALL: [Self; 3] = [Self::P256, Self::P384, Self::P521];

    /// Also takes the names that OpenSSL, Java and OpenSSH use.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase() {
            "p-256" | "secp256r1" | "nistp256" | "prime256v1" => Some(Self::P256),
            "p-384" | "secp384r1" | "nistp384" => Some(Self::P384),
            "p-521" | "secp521r1" | "nistp521" => Some(Self::P521),
            _ => None,
        }
    }

    pub(super) fn of(id: CurveId) -> Self {
        let curve = Self::ALL.into_iter().find(|curve| curve.id() == id);
        curve.expect("the library is pinned, and has no other curves in key files")
    }

    /// The bytes of a scalar, and of a coordinate.
    pub(crate) fn width(self) -> usize {
        on_curve!(self, C => size_of::<<C as tatu_ecc::Curve>::ScalarBytes>())
    }

    /// Of an uncompressed point.
    pub(crate) fn public_key_len(self) -> usize {
        1 + 2 * self.width()
    }

    /// The longest in DER.
    pub(crate) fn signature_len(self) -> usize {
        match self {
            Self::P256 => 72,
            Self::P384 => 104,
            Self::P521 => 139,
        }
    }

    pub(super) fn default_hash(self) -> Hash {
        match self {
            Self::P256 => Hash::Sha256,
            Self::P384 => Hash::Sha384,
            Self::P521 => Hash::Sha512,
        }
    }

    fn id(self) -> CurveId {
        on_curve!(self, C => C::ID)
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(f)
    }
}
