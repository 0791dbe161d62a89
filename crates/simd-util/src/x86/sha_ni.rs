//! SHA-256 with the SHA extensions. A round instruction takes longer to finish than to issue, so
//! independent streams are interleaved to keep the unit busy.

use core::arch::x86_64::*;

use super::sse2::U32x4;
use super::{ShaNi, Sse2};
use crate::Vector;
use crate::hash::CHAIN_PREFIX_LEN;
use crate::hash::sha2::{Layout, Sha2Core};
use crate::hash::sha2_constants::Sha2Word;

const STREAMS: usize = 4;

impl Sha2Core for ShaNi {
    type Vector = U32x4;
    const LAYOUT: Layout = Layout::Streams;

    #[inline(always)]
    fn token(self) -> Sse2 {
        self.ssse3().sse2()
    }

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        ShaNi::vectorize(self, work)
    }

    #[inline(always)]
    fn compress(self, state: &mut [U32x4; 8], block: &[[U32x4; 8]; 2]) {
        // SAFETY: `self` proves the features.
        unsafe { compress(self.ssse3().sse2(), state, block) }
    }

    #[inline(always)]
    fn straddle(self, before: U32x4, vector: U32x4, count: usize) -> U32x4 {
        // SAFETY: `self` proves SSE4.1, which implies SSSE3.
        U32x4(unsafe {
            match count {
                0 => vector.0,
                1 => _mm_alignr_epi8::<12>(vector.0, before.0),
                2 => _mm_alignr_epi8::<8>(vector.0, before.0),
                _ => _mm_alignr_epi8::<4>(vector.0, before.0),
            }
        })
    }

    #[inline(always)]
    fn chain<const N: usize>(self, prefix: &mut [U32x4; 8], value: &mut [U32x4; 8], steps: u8) {
        // SAFETY: `self` proves the features.
        unsafe { chain::<N>(self.ssse3().sse2(), prefix, value, steps) }
    }
}

/// Runs the four rounds of each listed quad of the schedule, in every stream.
macro_rules! rounds {
    ($token:ident, $abef:ident, $cdgh:ident, $schedule:ident, [$($quad:literal)+]) => {
        unroll!(quad in [$($quad)+] {
            let constants = U32x4::load($token, &u32::ROUND_CONSTANTS[4 * quad..]).0;
            unroll!(stream in [0 1 2 3] {
                let w = &mut $schedule[stream];
                if quad >= 4 {
                    let newest = w[(quad + 3) % 4];
                    let seven_back = _mm_alignr_epi8::<4>(newest, w[(quad + 2) % 4]);
                    let partial = _mm_sha256msg1_epu32(w[quad % 4], w[(quad + 1) % 4]);
                    w[quad % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(partial, seven_back), newest);
                }
                let first_two = _mm_add_epi32(w[quad % 4], constants);
                let last_two = _mm_shuffle_epi32::<0x0e>(first_two);
                $cdgh[stream] = _mm_sha256rnds2_epu32($cdgh[stream], $abef[stream], first_two);
                $abef[stream] = _mm_sha256rnds2_epu32($abef[stream], $cdgh[stream], last_two);
            });
        });
    };
}

/// The instructions have no VEX form, so AVX stays off here: mixing the two stalls Intel cores.
#[target_feature(enable = "sha,sse4.1")]
fn compress(token: Sse2, state: &mut [U32x4; 8], block: &[[U32x4; 8]; 2]) {
    let mut abef = [_mm_setzero_si128(); STREAMS];
    let mut cdgh = abef;
    let mut schedule = [[_mm_setzero_si128(); 4]; STREAMS];
    unroll!(stream in [0 1 2 3] {
        // The instructions keep their first word in the top lane.
        let dcba = _mm_shuffle_epi32::<0x1b>(state[2 * stream].0);
        let hgfe = _mm_shuffle_epi32::<0x1b>(state[2 * stream + 1].0);
        abef[stream] = _mm_unpackhi_epi64(hgfe, dcba);
        cdgh[stream] = _mm_unpacklo_epi64(hgfe, dcba);
        unroll!(quad in [0 1 2 3] {
            schedule[stream][quad] = block[quad / 2][2 * stream + quad % 2].0;
        });
    });

    rounds!(token, abef, cdgh, schedule, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);

    unroll!(stream in [0 1 2 3] {
        let abcd = _mm_shuffle_epi32::<0x1b>(_mm_unpackhi_epi64(cdgh[stream], abef[stream]));
        let efgh = _mm_shuffle_epi32::<0x1b>(_mm_unpacklo_epi64(cdgh[stream], abef[stream]));
        state[2 * stream].0 = _mm_add_epi32(state[2 * stream].0, abcd);
        state[2 * stream + 1].0 = _mm_add_epi32(state[2 * stream + 1].0, efgh);
    });
}

/// A hash chain whose messages each fill one block. This is faster than a call of `compress`
/// for each step: the values stay in the instructions' own order, and the first four rounds, which see
/// only the prefix, are done once.
#[target_feature(enable = "sha,sse4.1")]
fn chain<const N: usize>(token: Sse2, prefix: &mut [U32x4; 8], value: &mut [U32x4; 8], steps: u8) {
    const { assert!(CHAIN_PREFIX_LEN == 23 && (N == 24 || N == 32)) };
    let reversed = |words| _mm_shuffle_epi32::<0x1b>(words);
    let [a, b, c, d, e, f, g, h] = u32::INITIAL.map(|word| word as i32);
    let (initial_abef, initial_cdgh) = (_mm_set_epi32(a, b, e, f), _mm_set_epi32(c, d, g, h));
    let bit_length = 8 * (CHAIN_PREFIX_LEN + N) as i32;

    let (mut first_abef, mut first_cdgh) = ([initial_abef; STREAMS], [initial_cdgh; STREAMS]);
    let mut schedule = [[_mm_setzero_si128(); 4]; STREAMS];
    // With its words reversed, a value is one big-endian number in two halves, which shifts by bytes.
    let [mut high, mut low, mut prefix_end] = [[_mm_setzero_si128(); STREAMS]; 3];
    unroll!(stream in [0 1 2 3] {
        schedule[stream][0] = prefix[2 * stream].0;
        prefix_end[stream] = _mm_and_si128(prefix[2 * stream + 1].0, _mm_setr_epi32(!0, !0xff, 0, 0));
        high[stream] = reversed(value[2 * stream].0);
        low[stream] = reversed(value[2 * stream + 1].0);
    });
    rounds!(token, first_abef, first_cdgh, schedule, [0]);

    for _ in 0..steps {
        let (mut abef, mut cdgh) = (first_abef, first_cdgh);
        unroll!(stream in [0 1 2 3] {
            // The block's quads hold 16 bytes of the prefix; its other 7 and 9 of the value; the value's
            // next 16; and the rest of the value with the padding.
            let second = _mm_or_si128(prefix_end[stream], reversed(_mm_srli_si128::<7>(high[stream])));
            let mut third = reversed(_mm_alignr_epi8::<7>(high[stream], low[stream]));
            let mut fourth = _mm_setr_epi32(0, 0, 0, bit_length);
            if N == 24 {
                third = _mm_insert_epi8::<12>(third, 0x80);
            } else {
                let rest = reversed(_mm_slli_si128::<9>(low[stream]));
                fourth = _mm_or_si128(rest, _mm_setr_epi32(0, 0x80, 0, bit_length));
            }
            schedule[stream] = [prefix[2 * stream].0, second, third, fourth];
            prefix_end[stream] = _mm_add_epi32(prefix_end[stream], _mm_setr_epi32(0, 0x100, 0, 0));
        });
        rounds!(token, abef, cdgh, schedule, [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);
        unroll!(stream in [0 1 2 3] {
            let abef = _mm_add_epi32(abef[stream], initial_abef);
            let cdgh = _mm_add_epi32(cdgh[stream], initial_cdgh);
            high[stream] = _mm_unpackhi_epi64(cdgh, abef);
            low[stream] = _mm_unpacklo_epi64(cdgh, abef);
        });
    }

    unroll!(stream in [0 1 2 3] {
        prefix[2 * stream + 1].0 = prefix_end[stream];
        value[2 * stream].0 = reversed(high[stream]);
        value[2 * stream + 1].0 = reversed(low[stream]);
    });
}
