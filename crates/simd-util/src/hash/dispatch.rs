//! Which hash core each backend uses.

use core::marker::PhantomData;

use super::sha2::{Sha2, Sliced256, Sliced512};
use super::shake::Shake;
use super::{HashKernel, LaneHash};
use crate::{Backend, Kernel, Simd};

impl Backend {
    /// Runs `kernel` with multi-lane SHA-256. The [`hash`](crate::hash) module has an example.
    pub fn sha256<K: HashKernel>(self, kernel: K) -> K::Output {
        self.mark_reached();
        match self {
            #[cfg(x86_backends)]
            Self::ShaNi(token) => enter(Sha2(token), kernel),
            #[cfg(arm_backends)]
            Self::NeonSha2(token) => enter(Sha2(token), kernel),
            #[cfg(arm_backends)]
            Self::NeonSha3(token) => enter(Sha2(token.sha2()), kernel),
            _ => self.run(OnVectors::<Sha256, K>(kernel, PhantomData)),
        }
    }

    /// Runs `kernel` with multi-lane SHA-512.
    pub fn sha512<K: HashKernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(arm_backends)]
            Self::NeonSha3(token) => enter(Sha2(token), kernel),
            _ => self.run(OnVectors::<Sha512, K>(kernel, PhantomData)),
        }
    }

    /// Runs `kernel` with multi-lane SHAKE128.
    pub fn shake128<K: HashKernel>(self, kernel: K) -> K::Output {
        self.run(OnVectors::<ShakeAtRate<168>, K>(kernel, PhantomData))
    }

    /// Runs `kernel` with multi-lane SHAKE256.
    pub fn shake256<K: HashKernel>(self, kernel: K) -> K::Output {
        self.run(OnVectors::<ShakeAtRate<136>, K>(kernel, PhantomData))
    }
}

#[cfg(any(x86_backends, arm_backends))]
fn enter<H: LaneHash, K: HashKernel>(hash: H, kernel: K) -> K::Output {
    hash.vectorize(
        #[inline(always)]
        || kernel.run(hash),
    )
}

/// A hash function that can be computed on any backend's plain vectors.
trait Function {
    fn on<S: Simd>(simd: S) -> impl LaneHash;
}

struct Sha256;
struct Sha512;
struct ShakeAtRate<const RATE: usize>;

impl Function for Sha256 {
    #[inline(always)]
    fn on<S: Simd>(simd: S) -> impl LaneHash {
        Sha2(Sliced256(simd))
    }
}

impl Function for Sha512 {
    #[inline(always)]
    fn on<S: Simd>(simd: S) -> impl LaneHash {
        Sha2(Sliced512(simd))
    }
}

impl<const RATE: usize> Function for ShakeAtRate<RATE> {
    #[inline(always)]
    fn on<S: Simd>(simd: S) -> impl LaneHash {
        Shake::<S, RATE>(simd)
    }
}

struct OnVectors<F, K>(K, PhantomData<F>);

impl<F: Function, K: HashKernel> Kernel for OnVectors<F, K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> K::Output {
        self.0.run(F::on(simd))
    }
}
