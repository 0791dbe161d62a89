//! The set's SHAKE, on one stream and in lanes.

use tatu_simd_util::sponge::{Function, Sponge};
use tatu_simd_util::{Backend, Kernel, Simd, Vector};

use crate::lanes::{LANES, Row, Strings, first_word};
use crate::params::{MAX_DIGEST_LEN, Shape};

/// The first `digest_len` bytes are a digest.
pub(crate) type Digest = [u8; MAX_DIGEST_LEN];

/// The bytes that start the inputs of the specification's `H_0` to `H_5`.
pub(crate) mod prefix {
    pub(crate) const COMMITMENT: &[u8] = &[0];
    pub(crate) const CHALLENGE: &[u8] = &[1];
    pub(crate) const SEED_TREE: &[u8] = &[1];
    pub(crate) const TAPE_SEED: &[u8] = &[2];
    pub(crate) const MERKLE_TREE: &[u8] = &[3];
    pub(crate) const COMMITMENT_SEED: &[u8] = &[4];
    pub(crate) const UNRUH_SEED: &[u8] = &[5];
}

/// A part of the inputs of a hash in lanes.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    /// The same bytes in every lane.
    Same(&'a [u8]),
    /// Each lane's own string.
    Each(&'a Strings<'a>),
    /// Each lane's own number, from [`numbers`](crate::lanes::numbers).
    Number(&'a Row),
}

/// SHAKE128 at level 1, and SHAKE256 above.
#[derive(Clone, Copy)]
pub(crate) struct Shake {
    backend: Backend,
    function: Function,
}

impl Shake {
    pub(crate) fn new(shape: &Shape, backend: Backend) -> Self {
        let function = if shape.seed_len == 16 { Function::SHAKE128 } else { Function::SHAKE256 };
        Self { backend, function }
    }

    /// One stream that has absorbed `parts`.
    pub(crate) fn start(self, parts: &[&[u8]]) -> Sponge {
        let mut sponge = Sponge::new(self.backend, self.function);
        parts.iter().for_each(|part| sponge.absorb(part));
        sponge
    }

    /// Hashes `input` in the first `count` lanes, and fills the `outputs` one after another. All
    /// but the last of them must be whole rows. A few lanes after `count` may be overwritten.
    pub(crate) fn in_lanes(self, count: usize, input: &[Part<'_>], outputs: &mut [&mut [Row]]) {
        debug_assert!(count <= LANES);
        self.backend.run(InLanes { function: self.function, count, input, outputs });
    }
}

/// Ends a hash.
pub(crate) fn digest(sponge: Sponge) -> Digest {
    let mut digest = [0; MAX_DIGEST_LEN];
    sponge.finish().read(&mut digest);
    digest
}

struct InLanes<'a, 'b> {
    function: Function,
    count: usize,
    input: &'a [Part<'a>],
    outputs: &'a mut [&'b mut [Row]],
}

impl Kernel for InLanes<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (rate, zero) = (self.function.rate, S::U64::splat(simd, 0));
        for vector in 0..self.count.min(LANES).div_ceil(S::U64::LANES) {
            let lane = vector * S::U64::LANES;
            let mut state = [zero; 25];
            let mut sponges = Sponges { simd, rate, state: &mut state, used: 0 };
            for part in self.input {
                match *part {
                    Part::Same(bytes) => {
                        for chunk in bytes.chunks(8) {
                            let word = S::U64::splat(simd, first_word(chunk).swap_bytes());
                            sponges.absorb(word, chunk.len());
                        }
                    }
                    Part::Each(strings) => sponges.absorb_rows(strings.rows, strings.len, lane),
                    Part::Number(row) => sponges.absorb_rows(core::slice::from_ref(row), 2, lane),
                }
            }
            sponges.pad(self.function.suffix);
            let mut at = rate;
            for output in self.outputs.iter_mut() {
                for row in output.iter_mut() {
                    if at == rate {
                        simd.keccak_f(&mut state);
                        at = 0;
                    }
                    swap_bytes(simd, state[at]).store(&mut row[lane..]);
                    at += 1;
                }
            }
        }
    }
}

/// As many sponges as a vector has lanes.
struct Sponges<'a, S: Simd> {
    simd: S,
    /// In words.
    rate: usize,
    state: &'a mut [S::U64; 25],
    /// The bytes of the block that have been absorbed.
    used: usize,
}

impl<S: Simd> Sponges<'_, S> {
    /// Absorbs the `len` bytes of the strings from `lane` on.
    #[inline(always)]
    fn absorb_rows(&mut self, rows: &[Row], len: usize, lane: usize) {
        let simd = self.simd;
        let (whole, rest) = rows.split_at(len / 8);
        for row in whole {
            self.absorb(swap_bytes(simd, S::U64::load(simd, &row[lane..])), 8);
        }
        if let Some(row) = rest.first() {
            let kept = S::U64::splat(simd, (1 << (8 * (len % 8))) - 1);
            self.absorb(swap_bytes(simd, S::U64::load(simd, &row[lane..])) & kept, len % 8);
        }
    }

    /// Absorbs the low `len` bytes of `word`, whose others are zero.
    #[inline(always)]
    fn absorb(&mut self, word: S::U64, len: usize) {
        let (at, offset) = (self.used / 8, self.used % 8);
        self.state[at] = self.state[at] ^ word.shift_left(8 * offset as u32);
        self.used += len;
        if self.used >= 8 * self.rate {
            self.simd.keccak_f(self.state);
            self.used -= 8 * self.rate;
        }
        if offset + len > 8 {
            let next = self.used / 8;
            self.state[next] = self.state[next] ^ word.shift_right(64 - 8 * offset as u32);
        }
    }

    #[inline(always)]
    fn pad(&mut self, suffix: u8) {
        let suffix = u64::from(suffix) << (self.used % 8 * 8);
        for (at, bits) in [(self.used / 8, suffix), (self.rate - 1, 1 << 63)] {
            self.state[at] = self.state[at] ^ S::U64::splat(self.simd, bits);
        }
    }
}

/// Rows are big-endian, and Keccak is little-endian. The compiler makes this one byte shuffle.
#[inline(always)]
fn swap_bytes<S: Simd>(simd: S, mut word: S::U64) -> S::U64 {
    for (bits, mask) in [(8, 0x00ff_00ff_00ff_00ff), (16, 0x0000_ffff_0000_ffff)] {
        let mask = S::U64::splat(simd, mask);
        word = (word.shift_right(bits) & mask) | (word & mask).shift_left(bits);
    }
    word.shift_right(32) | word.shift_left(32)
}
