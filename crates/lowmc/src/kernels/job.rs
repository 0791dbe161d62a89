//! The blocks that a kernel is to process, and their keys.

/// Where a job's round keys come from.
#[derive(Clone, Copy)]
pub(crate) enum RoundKeys<'a> {
    /// A key for each block.
    From(&'a [u8]),
    /// The filled slots of one key.
    Shared(&'a [u8]),
}

pub(crate) struct Job<'a> {
    pub(crate) keys: RoundKeys<'a>,
    pub(crate) blocks: &'a mut [u8],
}

impl RoundKeys<'_> {
    #[inline(always)]
    pub(super) fn skip(self, key_bytes: usize) -> Self {
        match self {
            Self::From(keys) => Self::From(&keys[key_bytes..]),
            Self::Shared(_) => self,
        }
    }
}
