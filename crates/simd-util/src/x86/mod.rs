//! The x86-64 tokens.

pub(crate) mod avx2;
pub(crate) mod avx512;
mod sha_ni;
pub(crate) mod sse2;

token! {
    /// Proves SSE2, which every x86-64 CPU has.
    Sse2: "sse2"
}

token! {
    /// Proves SSSE3, which adds the byte shuffle.
    Ssse3: "ssse3"
}

token! {
    /// Proves AVX2 and the scalar instructions of its generation (Haswell, Excavator and later).
    /// If it comes from [`Avx512`], Keccak uses that one's instructions.
    Avx2 with Avx512: "avx2", "bmi1", "bmi2", "popcnt"
}

token! {
    /// Proves the SHA-256 instructions.
    ShaNi: "sha", "sse4.1"
}

token! {
    /// Proves AVX-512 as Skylake's server CPUs and all later ones have it.
    Avx512: "avx2", "bmi1", "bmi2", "popcnt", "fma", "f16c", "avx512f", "avx512vl", "avx512bw",
        "avx512dq"
}

token! {
    /// Proves the byte permutations and bit matrices that Ice Lake and Zen 4 add to [`Avx512`].
    Avx512Gfni: "avx2", "bmi1", "bmi2", "popcnt", "fma", "f16c", "avx512f", "avx512vl", "avx512bw",
        "avx512dq", "avx512vbmi", "gfni"
}

token! {
    /// Proves the products of 52-bit digits that Ice Lake and Zen 4 add to [`Avx512`].
    Ifma: "avx2", "bmi1", "bmi2", "popcnt", "fma", "f16c", "avx512f", "avx512vl", "avx512bw",
        "avx512dq", "avx512ifma"
}

impl Ssse3 {
    /// Vectors of words gain next to nothing from SSSE3, so their kernels are compiled for SSE2 alone.
    #[inline(always)]
    pub(crate) fn sse2(self) -> Sse2 {
        Sse2(())
    }
}

impl ShaNi {
    /// SSE4.1 implies SSSE3.
    pub(crate) fn ssse3(self) -> Ssse3 {
        Ssse3(())
    }
}

impl Avx512 {
    /// This token's features include those of AVX2.
    #[inline(always)]
    pub(crate) fn avx2(self) -> Avx2 {
        Avx2((), Some(self))
    }
}

impl Avx512Gfni {
    /// This token's features include the rest of AVX-512.
    #[inline(always)]
    pub(crate) fn avx512(self) -> Avx512 {
        Avx512(())
    }
}

impl Ifma {
    /// This token's features include the rest of AVX-512.
    #[inline(always)]
    pub(crate) fn avx512(self) -> Avx512 {
        Avx512(())
    }
}
