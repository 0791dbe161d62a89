//! The aarch64 tokens.

pub(crate) mod neon;
mod sha2;

/// Proves NEON, which this target always has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Neon(());

impl Neon {
    /// Returns the token: the target requires NEON.
    #[inline]
    pub(crate) fn detect() -> Option<Self> {
        Some(Self(()))
    }

    /// Calls `work`.
    #[inline(always)]
    pub(crate) fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

token! {
    /// Proves the SHA-256 instructions.
    NeonSha2: "sha2"
}

token! {
    /// Proves the SHA-256, SHA-512 and Keccak instructions.
    NeonSha3: "sha2", "sha3"
}

impl NeonSha2 {
    pub(crate) fn neon(self) -> Neon {
        Neon(())
    }
}

impl NeonSha3 {
    pub(crate) fn sha2(self) -> NeonSha2 {
        NeonSha2(())
    }
}
