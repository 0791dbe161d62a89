//! Choosing an instruction set at run time.

use core::fmt;
use core::str::FromStr;

#[cfg(arm_backends)]
use crate::aarch64::{Neon, NeonSha2, NeonSha3};
#[cfg(x86_backends)]
use crate::x86::{Avx2, Avx512, Avx512Gfni, ShaNi, Sse2, Ssse3};
use crate::{Kernel, Portable, Simd};

/// An instruction set that this CPU has. Results never depend on the backend, only speed does.
///
/// [`Portable`](Self::Portable) exists everywhere. The others come from [`detect`](Self::detect),
/// from [`all`](Self::all) or from parsing a name, so a program that uses them compiles for every
/// architecture. Later versions may add more.
///
/// | name | instructions |
/// |---|---|
/// | `portable` | plain Rust |
/// | `sse2` | 128-bit vectors |
/// | `ssse3` | 128-bit vectors with byte shuffles |
/// | `avx2` | 256-bit vectors |
/// | `sha-ni` | the SHA-256 instructions, and for all else AVX2, or SSSE3 on a CPU without it |
/// | `avx512` | 512-bit vectors; SHA-256 runs in 16 vector lanes |
/// | `avx512-gfni` | the same, with byte permutations and products by bit matrices |
/// | `neon` | 128-bit vectors |
/// | `neon-sha2` | the SHA-256 instructions, and for all else NEON |
/// | `neon-sha3` | the SHA-256, SHA-512 and Keccak instructions, and for all else NEON |
///
/// On aarch64, the CPU is asked only under Linux, Android and Apple's systems. Elsewhere, as under
/// Windows and FreeBSD, `neon` is the best, unless the build has `-C target-feature=+sha2,+sha3`.
///
/// The backend governs [`Kernel`]s and the multi-lane hashes. From `avx2` on, `tatu-modmul` also
/// uses ADX if the CPU has it, and with `avx512-gfni` IFMA. On 32-bit Arm it uses `umaal`
/// on every backend, if the target has it. From `ssse3` and `neon-sha2` on,
/// `tatu-ecc`'s binary curves use PCLMULQDQ and PMULL. Hashes of a single stream come from
/// RustCrypto, which picks its instructions by itself.
///
/// ```
/// use tatu_simd_util::Backend;
///
/// let named: Backend = "portable".parse()?;
/// assert_eq!(Backend::all().next(), Some(named));
/// assert_eq!(Backend::all().last(), Some(Backend::detect()));
/// # Ok::<(), tatu_simd_util::BackendError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Plain Rust, for every CPU.
    Portable,
    #[cfg(x86_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    Sse2(Sse2),
    #[cfg(x86_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    Ssse3(Ssse3),
    #[cfg(x86_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    Avx2(Avx2),
    #[cfg(x86_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    ShaNi(ShaNi),
    #[cfg(x86_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    Avx512(Avx512),
    #[cfg(x86_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    Avx512Gfni(Avx512Gfni),
    #[cfg(arm_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    Neon(Neon),
    #[cfg(arm_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    NeonSha2(NeonSha2),
    #[cfg(arm_backends)]
    #[doc(hidden)]
    #[non_exhaustive]
    NeonSha3(NeonSha3),
}

/// The names of all backends, whatever the target.
const NAMES: [&str; 10] = [
    "portable",
    "sse2",
    "ssse3",
    "avx2",
    "sha-ni",
    "avx512",
    "avx512-gfni",
    "neon",
    "neon-sha2",
    "neon-sha3",
];

impl Backend {
    /// The fastest backend that this CPU has.
    pub fn detect() -> Self {
        Self::all().last().unwrap_or(Self::Portable)
    }

    /// Every backend that this CPU has, slowest first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let candidates = [
            Some(Self::Portable),
            #[cfg(x86_backends)]
            Sse2::detect().map(Self::Sse2),
            #[cfg(x86_backends)]
            Ssse3::detect().map(Self::Ssse3),
            #[cfg(x86_backends)]
            Avx2::detect().map(Self::Avx2),
            #[cfg(x86_backends)]
            ShaNi::detect().map(Self::ShaNi),
            // Against SHA-NI on Zen 4, XMSS makes keys 5% faster and verifies 10% slower.
            #[cfg(x86_backends)]
            Avx512::detect().map(Self::Avx512),
            #[cfg(x86_backends)]
            Avx512Gfni::detect().map(Self::Avx512Gfni),
            #[cfg(arm_backends)]
            Neon::detect().map(Self::Neon),
            #[cfg(arm_backends)]
            NeonSha2::detect().map(Self::NeonSha2),
            #[cfg(arm_backends)]
            NeonSha3::detect().map(Self::NeonSha3),
        ];
        candidates.into_iter().flatten()
    }

    /// The name that [`str::parse`] reads, in any letter case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(x86_backends)]
            Self::Sse2(_) => "sse2",
            #[cfg(x86_backends)]
            Self::Ssse3(_) => "ssse3",
            #[cfg(x86_backends)]
            Self::Avx2(_) => "avx2",
            #[cfg(x86_backends)]
            Self::ShaNi(_) => "sha-ni",
            #[cfg(x86_backends)]
            Self::Avx512(_) => "avx512",
            #[cfg(x86_backends)]
            Self::Avx512Gfni(_) => "avx512-gfni",
            #[cfg(arm_backends)]
            Self::Neon(_) => "neon",
            #[cfg(arm_backends)]
            Self::NeonSha2(_) => "neon-sha2",
            #[cfg(arm_backends)]
            Self::NeonSha3(_) => "neon-sha3",
        }
    }

    /// Whether `mulx`, `adcx` and `adox` may be used: they go with AVX2 and later backends.
    #[doc(hidden)]
    pub fn has_adx(self) -> bool {
        #[cfg(x86_backends)]
        if let Self::Avx2(_) | Self::ShaNi(_) | Self::Avx512(_) | Self::Avx512Gfni(_) = self {
            use crate::valgrind;
            cpufeatures::new!(adx, "bmi2", "adx");
            // Valgrind runs these instructions, but does not admit it.
            return adx::get() || valgrind::send(valgrind::Request::IsWatching);
        }
        false
    }

    /// Tells the constant-time checks that work is being dispatched to this backend.
    #[inline(always)]
    pub(crate) fn mark_reached(self) {
        #[cfg(tatu_valgrind)]
        crate::valgrind::mark_reached(self.name());
    }

    /// The backend for kernels that take turns with serial work. On the CPUs that have AVX-512
    /// without GFNI, any 512-bit instruction lowers the clock for a while. That made P-256 a third
    /// slower, and PERK a sixth.
    #[doc(hidden)]
    #[inline]
    pub fn amid_serial_work(self) -> Self {
        self.mark_reached();
        match self {
            #[cfg(x86_backends)]
            Self::Avx512(token) => Self::Avx2(token.avx2()),
            _ => self,
        }
    }

    /// Runs `kernel`, compiled for this backend's vectors. Dispatch costs about 2 ns, so give the
    /// kernel a batch of work.
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        self.mark_reached();
        match self {
            Self::Portable => enter(Portable, kernel),
            #[cfg(x86_backends)]
            Self::Sse2(token) => enter(token, kernel),
            #[cfg(x86_backends)]
            Self::Ssse3(token) => enter(token.sse2(), kernel),
            #[cfg(x86_backends)]
            Self::Avx2(token) => enter(token, kernel),
            #[cfg(x86_backends)]
            Self::ShaNi(token) => match Avx2::detect() {
                Some(wider) => enter(wider, kernel),
                None => enter(token.ssse3().sse2(), kernel),
            },
            #[cfg(x86_backends)]
            Self::Avx512(token) => enter(token, kernel),
            #[cfg(x86_backends)]
            Self::Avx512Gfni(token) => enter(token.avx512(), kernel),
            #[cfg(arm_backends)]
            Self::Neon(token) => enter(token, kernel),
            #[cfg(arm_backends)]
            Self::NeonSha2(token) => enter(token.neon(), kernel),
            #[cfg(arm_backends)]
            Self::NeonSha3(token) => enter(token, kernel),
        }
    }
}

/// Never inlined, so that the dispatcher's frame does not hold the locals of an unused backend.
#[inline(never)]
pub(crate) fn enter<S: Simd, K: Kernel>(simd: S, kernel: K) -> K::Output {
    simd.vectorize(
        #[inline(always)]
        || kernel.run(simd),
    )
}

impl Default for Backend {
    fn default() -> Self {
        Self::detect()
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = BackendError;

    fn from_str(name: &str) -> Result<Self, BackendError> {
        if !NAMES.iter().any(|known| known.eq_ignore_ascii_case(name)) {
            return Err(BackendError::Unknown);
        }
        Self::all()
            .find(|backend| backend.name().eq_ignore_ascii_case(name))
            .ok_or(BackendError::Unsupported)
    }
}

/// Why a name gave no [`Backend`]. The message lists those that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendError {
    /// No backend has that name.
    Unknown,
    /// This CPU lacks the backend's instructions.
    Unsupported,
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "no backend has that name; this CPU has:",
            Self::Unsupported => "this CPU lacks that backend's instructions; it has:",
        })?;
        Backend::all().try_for_each(|backend| write!(f, " {backend}"))
    }
}

impl core::error::Error for BackendError {}
