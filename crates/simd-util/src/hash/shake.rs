//! The SHAKE sponge in lanes.

use super::LaneHash;
use crate::sealed::Sealed;
use crate::{Simd, Vector};

/// SHAKE with a rate of `RATE` bytes.
#[derive(Clone, Copy)]
pub(super) struct Shake<S, const RATE: usize>(pub(super) S);

impl<S: Simd, const RATE: usize> Shake<S, RATE> {
    /// XORs `word` into the state word that holds message byte `end - 1`, and permutes if the
    /// block ends there.
    #[inline(always)]
    fn absorb_until(self, state: &mut [S::U64; 25], end: usize, word: S::U64) {
        let index = (end - 1) % RATE / 8;
        state[index] = state[index] ^ word;
        if (end - 1) % RATE == RATE - 1 {
            self.0.keccak_f(state);
        }
    }
}

impl<S, const RATE: usize> Sealed for Shake<S, RATE> {}

impl<S: Simd, const RATE: usize> LaneHash for Shake<S, RATE> {
    const LANES: usize = S::U64::LANES;
    type Piece = [S::U64; 8];
    type State = [S::U64; 25];

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, bytes: &[u8]) -> Self::Piece {
        let mut padded = [[0; 8]; 8];
        padded.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        let mut piece = [S::U64::splat(self.0, 0); 8];
        for i in 0..8 {
            piece[i] = S::U64::splat(self.0, u64::from_le_bytes(padded[i]));
        }
        piece
    }

    #[inline(always)]
    fn set_lane(self, piece: &mut Self::Piece, lane: usize, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for i in 0..words.len() {
            piece[i].lanes_mut()[lane] = u64::from_le_bytes(words[i]);
        }
        if !rest.is_empty() {
            let word = &mut piece[words.len()].lanes_mut()[lane];
            let mut merged = word.to_le_bytes();
            merged[..rest.len()].copy_from_slice(rest);
            *word = u64::from_le_bytes(merged);
        }
    }

    #[inline(always)]
    fn get_lane(self, piece: &Self::Piece, lane: usize, bytes: &mut [u8]) {
        let (words, rest) = bytes.as_chunks_mut();
        for i in 0..words.len() {
            words[i] = piece[i].lanes()[lane].to_le_bytes();
        }
        if !rest.is_empty() {
            rest.copy_from_slice(&piece[words.len()].lanes()[lane].to_le_bytes()[..rest.len()]);
        }
    }

    #[inline(always)]
    fn xor(self, a: &Self::Piece, b: &Self::Piece) -> Self::Piece {
        super::xor_pieces(a, b)
    }

    #[inline(always)]
    fn add(self, a: &Self::Piece, b: &Self::Piece) -> Self::Piece {
        super::add_pieces(a, b)
    }

    #[inline(always)]
    fn start(self) -> Self::State {
        [S::U64::splat(self.0, 0); 25]
    }

    #[inline(always)]
    fn fork(self, state: &Self::State, _absorbed: usize) -> Self::State {
        *state
    }

    #[inline(always)]
    fn absorb(self, state: &mut Self::State, absorbed: usize, piece: &Self::Piece, length: usize) {
        assert!(length <= 64);
        // Words are little-endian, and the state's current word has `free` bytes left. Plain operators
        // stand in for `min`, so that the compiler drops the dead branches as it inlines this.
        let free = 8 - absorbed % 8;
        unroll!(i in [0 1 2 3 4 5 6 7] {
            if length > 8 * i {
                let (start, count) = (absorbed + 8 * i, if length > 8 * i + 8 { 8 } else { length - 8 * i });
                let word = piece[i] & S::U64::splat(self.0, u64::MAX >> (64 - 8 * count));
                let first = word.shift_left(64 - 8 * free as u32);
                self.absorb_until(state, start + if count > free { free } else { count }, first);
                if count > free {
                    self.absorb_until(state, start + count, word.shift_right(8 * free as u32));
                }
            }
        });
    }

    #[inline(always)]
    fn finish(self, state: &mut Self::State, absorbed: usize) -> Self::Piece {
        let index = absorbed % RATE / 8;
        state[index] = state[index] ^ S::U64::splat(self.0, 0x1f << (absorbed % 8 * 8));
        self.absorb_until(state, RATE, S::U64::splat(self.0, 1 << 63));
        self.suspend(state)
    }

    #[inline(always)]
    fn squeeze(self, state: &mut Self::State, pieces: usize) -> Option<Self::Piece> {
        let mut piece = [state[0]; 8];
        for i in 0..8 {
            let index = (8 * pieces + i) % (RATE / 8);
            if index == 0 {
                self.0.keccak_f(state);
            }
            piece[i] = state[index];
        }
        Some(piece)
    }

    #[inline(always)]
    fn suspend(self, state: &Self::State) -> Self::Piece {
        [state[0], state[1], state[2], state[3], state[4], state[5], state[6], state[7]]
    }

    #[inline(always)]
    fn resume(self, suspended: &Self::Piece) -> Self::State {
        let mut state = self.start();
        unroll!(i in [0 1 2 3 4 5 6 7] { state[i] = suspended[i] });
        state
    }
}
