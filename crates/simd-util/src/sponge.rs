//! SHA-3 and SHAKE through a backend's own Keccak: [`Sponge`] on one stream, and [`Sponges`] in lanes.
//!
//! The challenge of a zero-knowledge proof is one long hash, which cannot be split across lanes. It
//! takes up to half of all the work, and the backends' single-state Keccak is faster than the `sha3`
//! crate's. Nothing here is wiped, so hash secrets only inside the entry guard of `tatu-common`.
//!
//! ```
//! use tatu_simd_util::Backend;
//! use tatu_simd_util::sponge::{Function, Sponge};
//!
//! let mut output = [0; 3];
//! Sponge::new(Backend::detect(), Function::SHAKE128).chain(b"").finish().read(&mut output);
//! assert_eq!(output, [0x7f, 0x9c, 0x2b]);
//! ```

use core::fmt;

use crate::{Backend, Kernel, Simd, Vector};

/// One of the FIPS 202 functions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Function {
    /// In 64-bit words.
    pub rate: usize,
    /// The domain bits and the first bit of padding.
    pub suffix: u8,
}

impl Function {
    /// SHAKE128.
    pub const SHAKE128: Self = Self { rate: 21, suffix: 0x1f };
    /// SHAKE256.
    pub const SHAKE256: Self = Self { rate: 17, suffix: 0x1f };

    /// SHA3-256, -384 or -512, by the bytes in its digest.
    #[inline]
    pub const fn sha3(digest_len: usize) -> Self {
        debug_assert!(matches!(digest_len, 32 | 48 | 64));
        Self { rate: 25 - digest_len / 4, suffix: 0x06 }
    }
}

/// A hash that waits for the rest of its input.
#[derive(Clone)]
pub struct Sponge {
    backend: Backend,
    function: Function,
    state: [u64; 25],
    /// The bytes of the block that have been absorbed, or read.
    used: usize,
}

impl Sponge {
    /// Starts with no input.
    #[inline]
    pub fn new(backend: Backend, function: Function) -> Self {
        Self { backend, function, state: [0; 25], used: 0 }
    }

    /// Appends `bytes` to the input.
    #[inline]
    pub fn absorb(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let at = self.used / 8;
            let taken = if self.used.is_multiple_of(8) && bytes.len() >= 8 {
                let words = self.state[at..self.function.rate].iter_mut().zip(bytes.as_chunks().0);
                words.map(|(state, word)| *state ^= u64::from_le_bytes(*word)).count() * 8
            } else {
                self.state[at] ^= u64::from(bytes[0]) << (self.used % 8 * 8);
                1
            };
            bytes = &bytes[taken..];
            self.used += taken;
            if self.is_block_used_up() {
                self.permute();
            }
        }
    }

    /// Like [`absorb`](Self::absorb), for a chain of calls.
    #[inline]
    #[must_use]
    pub fn chain(mut self, bytes: &[u8]) -> Self {
        self.absorb(bytes);
        self
    }

    /// Ends the input.
    #[inline]
    pub fn finish(mut self) -> Stream {
        self.state[self.used / 8] ^= u64::from(self.function.suffix) << (self.used % 8 * 8);
        self.state[self.function.rate - 1] ^= 1 << 63;
        self.used = 8 * self.function.rate;
        Stream(self)
    }

    #[inline]
    fn is_block_used_up(&self) -> bool {
        self.used == 8 * self.function.rate
    }

    fn permute(&mut self) {
        struct Permute<'a>(&'a mut [u64; 25]);

        impl Kernel for Permute<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                simd.keccak_f_single(self.0);
            }
        }

        self.backend.run(Permute(&mut self.state));
        self.used = 0;
    }
}

impl fmt::Debug for Sponge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sponge").field("function", &self.function).finish_non_exhaustive()
    }
}

/// The output of a [`Sponge`], read in order.
#[derive(Debug)]
pub struct Stream(Sponge);

impl Stream {
    /// Fills `bytes` with the next output.
    pub fn read(&mut self, mut bytes: &mut [u8]) {
        let sponge = &mut self.0;
        while !bytes.is_empty() {
            if sponge.is_block_used_up() {
                sponge.permute();
            }
            let at = sponge.used / 8;
            let given = if sponge.used.is_multiple_of(8) && bytes.len() >= 8 {
                let words =
                    sponge.state[at..sponge.function.rate].iter().zip(bytes.as_chunks_mut().0);
                words.map(|(state, word)| *word = state.to_le_bytes()).count() * 8
            } else {
                bytes[0] = (sponge.state[at] >> (sponge.used % 8 * 8)) as u8;
                1
            };
            bytes = &mut bytes[given..];
            sponge.used += given;
        }
    }

    /// The next two bytes, as a little-endian number.
    #[inline]
    pub fn next_u16(&mut self) -> u16 {
        let sponge = &mut self.0;
        // From an even place, both bytes lie in one word of one block.
        if sponge.used.is_multiple_of(2) && !sponge.is_block_used_up() {
            let value = sponge.state[sponge.used / 8] >> (sponge.used % 8 * 8);
            sponge.used += 2;
            return value as u16;
        }
        let mut pair = [0; 2];
        self.read(&mut pair);
        u16::from_le_bytes(pair)
    }

    /// Drops what is left of this block, and takes the whole of the next.
    #[inline]
    pub fn next_block(&mut self) -> &[u64] {
        self.0.permute();
        self.0.used = 8 * self.0.function.rate;
        &self.0.state[..self.0.function.rate]
    }
}

/// As many sponges as a vector has lanes, for use in a [`Kernel`]. Their inputs have one length, and
/// come in words, which need not start where a word of the state does.
pub struct Sponges<'a, S: Simd> {
    simd: S,
    function: Function,
    state: &'a mut [S::U64; 25],
    /// The bytes of the block that have been absorbed.
    used: usize,
}

impl<'a, S: Simd> Sponges<'a, S> {
    /// Starts with no input, whatever `state` holds.
    #[inline(always)]
    pub fn new(simd: S, function: Function, state: &'a mut [S::U64; 25]) -> Self {
        *state = [S::U64::splat(simd, 0); 25];
        Self { simd, function, state, used: 0 }
    }

    /// Appends the low `len` bytes of each lane, lowest first. Its other bytes must be zero.
    #[inline(always)]
    pub fn absorb(&mut self, word: S::U64, len: usize) {
        debug_assert!(len <= 8);
        let (at, offset) = (self.used / 8, self.used % 8);
        self.state[at] = self.state[at] ^ word.shift_left(8 * offset as u32);
        self.used += len;
        if self.used >= 8 * self.function.rate {
            self.simd.keccak_f(self.state);
            self.used -= 8 * self.function.rate;
        }
        if offset + len > 8 {
            let next = self.used / 8;
            self.state[next] = self.state[next] ^ word.shift_right(64 - 8 * offset as u32);
        }
    }

    /// Appends `bytes` to the input of every lane.
    #[inline(always)]
    pub fn absorb_same(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for word in words {
            self.absorb(S::U64::splat(self.simd, u64::from_le_bytes(*word)), 8);
        }
        if !rest.is_empty() {
            let word = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            self.absorb(S::U64::splat(self.simd, word), rest.len());
        }
    }

    /// Ends the input. The state's first `rate` words are then output, and so again after each
    /// [`Simd::keccak_f`].
    #[inline(always)]
    pub fn finish(self) {
        let suffix = u64::from(self.function.suffix) << (self.used % 8 * 8);
        for (at, bits) in [(self.used / 8, suffix), (self.function.rate - 1, 1 << 63)] {
            self.state[at] = self.state[at] ^ S::U64::splat(self.simd, bits);
        }
        self.simd.keccak_f(self.state);
    }
}

impl<S: Simd> fmt::Debug for Sponges<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sponges").field("function", &self.function).finish_non_exhaustive()
    }
}
