//! SHA-256 and SHA-512 with Arm's instructions. A round instruction takes longer to finish than
//! to issue, so independent streams are interleaved to keep the unit busy.

use core::arch::aarch64::*;

use super::neon::{plain::U32x4, sha3::U64x2};
use super::{Neon, NeonSha2, NeonSha3};
use crate::Vector;
use crate::hash::sha2::{Layout, Sha2Core};
use crate::hash::sha2_constants::Sha2Word;

impl Sha2Core for NeonSha2 {
    type Vector = U32x4;
    const LAYOUT: Layout = Layout::Streams;

    #[inline(always)]
    fn token(self) -> Neon {
        self.neon()
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        NeonSha2::vectorize(self, work)
    }

    #[inline(always)]
    fn compress(self, state: &mut [U32x4; 8], block: &[[U32x4; 8]; 2]) {
        // SAFETY: `self` proves the feature.
        unsafe { compress_sha256(self.neon(), state, block) }
    }

    #[inline(always)]
    fn straddle(self, before: U32x4, vector: U32x4, count: usize) -> U32x4 {
        // SAFETY: the target has NEON.
        U32x4(unsafe {
            match count {
                0 => vector.0,
                1 => vextq_u32::<3>(before.0, vector.0),
                2 => vextq_u32::<2>(before.0, vector.0),
                _ => vextq_u32::<1>(before.0, vector.0),
            }
        })
    }
}

impl Sha2Core for NeonSha3 {
    type Vector = U64x2;
    const LAYOUT: Layout = Layout::Streams;

    #[inline(always)]
    fn token(self) -> Self {
        self
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        NeonSha3::vectorize(self, work)
    }

    #[inline(always)]
    fn compress(self, state: &mut [U64x2; 8], block: &[[U64x2; 8]; 2]) {
        // SAFETY: `self` proves the feature.
        unsafe { compress_sha512(self, state, block) }
    }

    #[inline(always)]
    fn straddle(self, before: U64x2, vector: U64x2, count: usize) -> U64x2 {
        // SAFETY: the target has NEON.
        if count == 0 { vector } else { U64x2(unsafe { vextq_u64::<1>(before.0, vector.0) }) }
    }
}

/// Four streams of two state and four schedule registers each.
#[target_feature(enable = "sha2")]
fn compress_sha256(token: Neon, state: &mut [U32x4; 8], block: &[[U32x4; 8]; 2]) {
    let mut working = *state;
    let mut schedule = [[vdupq_n_u32(0); 4]; 4];
    unroll!(quad in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
        let constants = U32x4::load(token, &u32::ROUND_CONSTANTS[4 * quad..]).0;
        unroll!(stream in [0 1 2 3] {
            let w = &mut schedule[stream];
            w[quad % 4] = if quad < 4 {
                block[quad / 2 % 2][2 * stream + quad % 2].0
            } else {
                let partial = vsha256su0q_u32(w[quad % 4], w[(quad + 1) % 4]);
                vsha256su1q_u32(partial, w[(quad + 2) % 4], w[(quad + 3) % 4])
            };
            let inputs = vaddq_u32(w[quad % 4], constants);
            let (abcd, efgh) = (working[2 * stream].0, working[2 * stream + 1].0);
            working[2 * stream].0 = vsha256hq_u32(abcd, efgh, inputs);
            working[2 * stream + 1].0 = vsha256h2q_u32(efgh, abcd, inputs);
        });
    });
    for i in 0..8 {
        state[i] = state[i].wrapping_add(working[i]);
    }
}

/// Two streams of four state and eight schedule registers each.
#[target_feature(enable = "sha3")]
fn compress_sha512(token: NeonSha3, state: &mut [U64x2; 8], block: &[[U64x2; 8]; 2]) {
    let mut working = [[vdupq_n_u64(0); 4]; 2];
    let mut schedule = [[vdupq_n_u64(0); 8]; 2];
    for i in 0..8 {
        working[i / 4][i % 4] = state[i].0;
        schedule[i / 4][i % 4] = block[0][i].0;
        schedule[i / 4][4 + i % 4] = block[1][i].0;
    }
    for (pass, constants) in u64::ROUND_CONSTANTS.chunks_exact(16).enumerate() {
        unroll!(pair in [0 1 2 3 4 5 6 7] {
            let constants = U64x2::load(token, &constants[2 * pair..]).0;
            unroll!(stream in [0 1] {
                let w = &mut schedule[stream];
                if pass > 0 {
                    let partial = vsha512su0q_u64(w[pair], w[(pair + 1) % 8]);
                    let seven_back = vextq_u64::<1>(w[(pair + 4) % 8], w[(pair + 5) % 8]);
                    w[pair] = vsha512su1q_u64(partial, w[(pair + 7) % 8], seven_back);
                }
                let [ab, cd, ef, gh] = working[stream];
                let inputs = vaddq_u64(w[pair], constants);
                // The earlier of the two rounds runs in the top lane, beside h.
                let sums = vaddq_u64(vextq_u64::<1>(inputs, inputs), gh);
                let t1 = vsha512hq_u64(sums, vextq_u64::<1>(ef, gh), vextq_u64::<1>(cd, ef));
                working[stream] = [vsha512h2q_u64(t1, cd, ab), ab, vaddq_u64(cd, t1), ef];
            });
        });
    }
    for i in 0..8 {
        state[i].0 = vaddq_u64(state[i].0, working[i / 4][i % 4]);
    }
}
