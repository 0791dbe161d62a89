//! The parameter set's SHAKE function, on a single stream or on several in vector lanes.

use tatu_simd_util::sponge::{Function, Sponge, Sponges};
use tatu_simd_util::{Backend, Kernel, Simd, Vector};

use crate::lanes::{LANES, Row, Strings};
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
        let (rate, mut state) = (self.function.rate, [S::U64::splat(simd, 0); 25]);
        for vector in 0..self.count.min(LANES).div_ceil(S::U64::LANES) {
            let lane = vector * S::U64::LANES;
            let mut sponges = Sponges::new(simd, self.function, &mut state);
            for part in self.input {
                let (rows, len) = match *part {
                    Part::Same(bytes) => {
                        sponges.absorb_same(bytes);
                        continue;
                    }
                    Part::Each(strings) => (&*strings.rows, strings.len),
                    Part::Number(row) => (core::slice::from_ref(row), 2),
                };
                let (whole, rest) = rows.split_at(len / 8);
                for row in whole {
                    sponges.absorb(swap_bytes(simd, S::U64::load(simd, &row[lane..])), 8);
                }
                if let Some(row) = rest.first() {
                    let kept = S::U64::splat(simd, (1 << (8 * (len % 8))) - 1);
                    sponges
                        .absorb(swap_bytes(simd, S::U64::load(simd, &row[lane..])) & kept, len % 8);
                }
            }
            sponges.finish();
            let mut at = 0;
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

/// Rows are big-endian, and Keccak is little-endian. The compiler makes this one byte shuffle.
#[inline(always)]
fn swap_bytes<S: Simd>(simd: S, mut word: S::U64) -> S::U64 {
    for (bits, mask) in [(8, 0x00ff_00ff_00ff_00ff), (16, 0x0000_ffff_0000_ffff)] {
        let mask = S::U64::splat(simd, mask);
        word = (word.shift_right(bits) & mask) | (word & mask).shift_left(bits);
    }
    word.shift_right(32) | word.shift_left(32)
}
