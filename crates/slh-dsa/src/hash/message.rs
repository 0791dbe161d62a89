//! The functions that read the message: `H_msg`, `PRF_msg`, and the pre-hash of RFC 9909.

#![allow(
    missing_debug_implementations,
    unreachable_pub,
    reason = "these are public only for a sealed trait"
)]

#[cfg(feature = "alloc")]
use hmac::{Hmac, KeyInit, Mac};
use tatu_simd_util::hash::stream::{Function as _, Sha256, Sha512, Shake128, Shake256, Update};

use crate::{ParameterSet, PreHash};

/// Space for any result here. Callers take as many bytes as they need.
pub(crate) type Output = [u8; 64];

/// `H_msg`, which is given `R ‖ PK.seed ‖ PK.root ‖ M'`.
pub trait MessageHash: Update + Clone + Send + Sync {
    /// The `PRF_msg` that goes with it.
    #[cfg(feature = "alloc")]
    type Prf: MessagePrf;

    fn start(set: ParameterSet) -> Self;

    /// SHA-2 needs `R` and `PK.seed` once more, for MGF1.
    fn into_digest(self, randomizer: &[u8], public_seed: &[u8]) -> Output;

    /// Applies the function that the set's pre-hash OID stands for.
    fn pre_hash(set: ParameterSet, parts: &[&[u8]]) -> Output;
}

/// `PRF_msg`, which is given `opt_rand ‖ M'`. It is wiped on drop.
#[cfg(feature = "alloc")]
pub trait MessagePrf: Update + Clone + Send + Sync {
    fn keyed(set: ParameterSet, key: &[u8]) -> Self;

    fn into_randomizer(self) -> Output;
}

#[inline(always)]
fn fed<H: Update + Default>(parts: &[&[u8]]) -> H {
    let mut hash = H::default();
    for part in parts {
        hash.update(part);
    }
    hash
}

macro_rules! sha2_functions {
    ($Sha2:ident, $digest_len:literal) => {
        impl MessageHash for $Sha2 {
            #[cfg(feature = "alloc")]
            type Prf = Hmac<sha2::$Sha2>;

            fn start(_: ParameterSet) -> Self {
                Self::default()
            }

            fn into_digest(self, randomizer: &[u8], public_seed: &[u8]) -> Output {
                let (inner, mut digest) = (self.finish::<$digest_len>(), [0; 64]);
                for counter in 0..64 / $digest_len {
                    let parts = [randomizer, public_seed, &inner, &[0, 0, 0, counter as u8]];
                    digest.as_chunks_mut::<$digest_len>().0[counter] = fed::<Self>(&parts).finish();
                }
                digest
            }

            fn pre_hash(_: ParameterSet, parts: &[&[u8]]) -> Output {
                fed::<Self>(parts).finish()
            }
        }

        #[cfg(feature = "alloc")]
        impl MessagePrf for Hmac<sha2::$Sha2> {
            fn keyed(_: ParameterSet, key: &[u8]) -> Self {
                Self::new_from_slice(key).expect("HMAC takes a key of any length")
            }

            fn into_randomizer(self) -> Output {
                let mut output = [0; 64];
                output[..$digest_len].copy_from_slice(self.finalize().as_bytes());
                output
            }
        }
    };
}

sha2_functions!(Sha256, 32);
sha2_functions!(Sha512, 64);

impl MessageHash for Shake256 {
    #[cfg(feature = "alloc")]
    type Prf = Self;

    fn start(_: ParameterSet) -> Self {
        Self::default()
    }

    fn into_digest(self, _: &[u8], _: &[u8]) -> Output {
        self.finish()
    }

    fn pre_hash(set: ParameterSet, parts: &[&[u8]]) -> Output {
        if set.pre_hash() == PreHash::Shake256 {
            return fed::<Self>(parts).finish();
        }
        fed::<Shake128>(parts).finish()
    }
}

#[cfg(feature = "alloc")]
impl MessagePrf for Shake256 {
    fn keyed(_: ParameterSet, key: &[u8]) -> Self {
        fed(&[key])
    }

    fn into_randomizer(self) -> Output {
        self.finish()
    }
}

/// The function of a set that is chosen at run time.
#[derive(Clone)]
pub enum Any<OnSha256, OnSha512, OnShake256 = Shake256> {
    Sha256(OnSha256),
    Sha512(OnSha512),
    Shake256(OnShake256),
}

pub(crate) type AnyHash = Any<Sha256, Sha512>;

macro_rules! whichever {
    ($any:expr, $function:ident => $call:expr) => {
        match $any {
            Any::Sha256($function) => $call,
            Any::Sha512($function) => $call,
            Any::Shake256($function) => $call,
        }
    };
}

impl<A: Update, B: Update> Update for Any<A, B> {
    fn update(&mut self, part: &[u8]) {
        whichever!(self, function => function.update(part));
    }
}

impl MessageHash for AnyHash {
    #[cfg(feature = "alloc")]
    type Prf = Any<Hmac<sha2::Sha256>, Hmac<sha2::Sha512>>;

    fn start(set: ParameterSet) -> Self {
        // A SHA2 set reads its message with the function that it also pre-hashes with.
        match set.pre_hash() {
            PreHash::Sha256 => Self::Sha256(Sha256::default()),
            PreHash::Sha512 => Self::Sha512(Sha512::default()),
            _ => Self::Shake256(Shake256::default()),
        }
    }

    fn into_digest(self, randomizer: &[u8], public_seed: &[u8]) -> Output {
        whichever!(self, function => function.into_digest(randomizer, public_seed))
    }

    fn pre_hash(set: ParameterSet, parts: &[&[u8]]) -> Output {
        match Self::start(set) {
            Self::Sha256(_) => Sha256::pre_hash(set, parts),
            Self::Sha512(_) => Sha512::pre_hash(set, parts),
            Self::Shake256(_) => Shake256::pre_hash(set, parts),
        }
    }
}

#[cfg(feature = "alloc")]
impl MessagePrf for Any<Hmac<sha2::Sha256>, Hmac<sha2::Sha512>> {
    fn keyed(set: ParameterSet, key: &[u8]) -> Self {
        match AnyHash::start(set) {
            Any::Sha256(_) => Self::Sha256(MessagePrf::keyed(set, key)),
            Any::Sha512(_) => Self::Sha512(MessagePrf::keyed(set, key)),
            Any::Shake256(_) => Self::Shake256(MessagePrf::keyed(set, key)),
        }
    }

    fn into_randomizer(self) -> Output {
        whichever!(self, function => function.into_randomizer())
    }
}
