//! A reproducible generator.

use std::convert::Infallible;

use rand_core::{TryCryptoRng, TryRng};
use shake::{ExtendableOutput, Shake128, Shake128Reader, Update, XofReader};

/// The SHAKE128 stream of a label. Known answers depend on it, so it never changes.
pub struct TestRng(Shake128Reader);

impl TestRng {
    /// Starts the stream of `label`.
    pub fn new(label: &str) -> Self {
        Self(Shake128::default().chain(label).finalize_xof())
    }

    /// The next `length` bytes.
    pub fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.0.read(&mut bytes);
        bytes
    }

    /// The next 64 bits.
    pub fn word(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.0.read(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }
}

impl TryRng for TestRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.word() as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.word())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.read(bytes);
        Ok(())
    }
}

impl TryCryptoRng for TestRng {}

impl std::fmt::Debug for TestRng {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TestRng").finish_non_exhaustive()
    }
}

/// A generator that spills its [`STATE`](Self::STATE) over 6 KiB of stack, which is deeper than
/// unwinding overwrites by itself, and then panics in silence.
#[derive(Debug)]
pub struct PanickingRng;

impl PanickingRng {
    /// What it leaves on the stack.
    pub const STATE: &[u8; 32] = b"the secret state of a generator.";

    #[inline(never)]
    fn fail() -> ! {
        let mut frame = [*Self::STATE; 192];
        std::hint::black_box(&mut frame);
        std::panic::resume_unwind(Box::new(()))
    }
}

impl TryRng for PanickingRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Self::fail()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Self::fail()
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Infallible> {
        Self::fail()
    }
}

impl TryCryptoRng for PanickingRng {}

/// A generator that always fails.
#[derive(Debug)]
pub struct BrokenRng;

impl TryRng for BrokenRng {
    type Error = std::fmt::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Err(std::fmt::Error)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Self::Error> {
        Err(std::fmt::Error)
    }
}

impl TryCryptoRng for BrokenRng {}
