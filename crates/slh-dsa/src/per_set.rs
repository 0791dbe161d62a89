//! The code that is compiled once for each parameter set, and the trait through which it is called.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::fmt::Debug;

use tatu_common::{SignatureFormat, UnknownLength};
use tatu_simd_util::Backend;
use tatu_simd_util::hash::stream::{Sha256, Sha512, Shake256};

use crate::hash::{AnyHash, MessageHash, Output};
#[cfg(feature = "alloc")]
use crate::hash::{SigningHashes, Suite};
use crate::internal;
use crate::params::{ParameterSet, Shape, types, with_parameter_sets};

#[allow(missing_debug_implementations, reason = "no user can name these")]
mod sealed {
    use super::*;

    /// All of a set's code is reached from here. So the linker keeps only that of the types which a
    /// program names, and the signing half only if the program signs.
    #[doc(hidden)]
    pub trait Sealed: SignatureFormat + Sized {
        type MessageHash: MessageHash;

        /// `set`, unless this type stands for another.
        fn from_set(set: ParameterSet) -> Option<Self>;

        /// The verdict on a signature of the right length, for a message with this digest.
        fn accepts(self, verifier: Verifier<'_>) -> bool;

        #[cfg(feature = "alloc")]
        fn signing_hashes(self, backend: Backend, public_seed: &[u8]) -> BoxedHashes;
    }

    pub struct Verifier<'a> {
        pub(crate) backend: Backend,
        pub(crate) public_key: &'a [u8],
        pub(crate) digest: &'a Output,
        pub(crate) signature: &'a [u8],
    }

    #[cfg(feature = "alloc")]
    pub struct BoxedHashes(pub(crate) Box<dyn SigningHashes>);
}

#[cfg(feature = "alloc")]
use sealed::BoxedHashes;
pub(crate) use sealed::{Sealed, Verifier};

/// A parameter set: a unit type such as [`Sha2_128s`](crate::Sha2_128s), or a [`ParameterSet`].
///
/// It is sealed. The items of `Sealed` are internal, and may change.
///
/// The [crate's front page](crate) has an example of each.
pub trait Parameters: Sealed + Copy + Debug + Eq + Send + Sync + 'static {
    /// The set as a value.
    fn parameter_set(self) -> ParameterSet;
}

impl Parameters for ParameterSet {
    fn parameter_set(self) -> Self {
        self
    }
}

macro_rules! per_set {
    ($($Set:ident $F:ident $H:ident $n:literal $k:literal;)+) => {
        impl SignatureFormat for ParameterSet {
            fn check_signature(bytes: &[u8]) -> signature::Result<()> {
                UnknownLength::check(bytes, Self::all().map(Self::signature_len))
            }
        }

        impl Sealed for ParameterSet {
            type MessageHash = AnyHash;

            fn from_set(set: Self) -> Option<Self> {
                Some(set)
            }

            fn accepts(self, verifier: Verifier<'_>) -> bool {
                match self {
                    $(Self::$Set => types::$Set.accepts(verifier),)+
                }
            }

            #[cfg(feature = "alloc")]
            fn signing_hashes(self, backend: Backend, public_seed: &[u8]) -> BoxedHashes {
                match self {
                    $(Self::$Set => types::$Set.signing_hashes(backend, public_seed),)+
                }
            }
        }

        $(
            impl Parameters for types::$Set {
                #[inline(always)]
                fn parameter_set(self) -> ParameterSet {
                    ParameterSet::$Set
                }
            }

            impl SignatureFormat for types::$Set {
                fn check_signature(bytes: &[u8]) -> signature::Result<()> {
                    UnknownLength::check(bytes, [ParameterSet::$Set.signature_len()])
                }
            }

            impl Sealed for types::$Set {
                type MessageHash = $H;

                fn from_set(set: ParameterSet) -> Option<Self> {
                    (set == ParameterSet::$Set).then_some(Self)
                }

                // Never inlined, so that a set's stack frame is not as large as the largest set's.
                #[inline(never)]
                fn accepts(self, Verifier { backend, public_key, digest, signature }: Verifier<'_>) -> bool {
                    const SHAPE: &Shape = ParameterSet::$Set.shape();
                    internal::verify::<$F, $H, $n, { SHAPE.len() }, $k>(
                        SHAPE, backend, public_key, digest, signature,
                    )
                }

                #[cfg(feature = "alloc")]
                fn signing_hashes(self, backend: Backend, public_seed: &[u8]) -> BoxedHashes {
                    let public_seed = public_seed.try_into().expect("a seed has n bytes");
                    let suite = Suite::<$F, $H, $n>::new(backend, public_seed);
                    BoxedHashes(Box::new(suite.for_signing::<{ ParameterSet::$Set.shape().len() }>()))
                }
            }
        )+
    };
}

with_parameter_sets!(per_set);
