//! SHA-2's buffering and padding in lanes, over any compression core.

use super::LaneHash;
use super::sha2_constants::Sha2Word;
use crate::sealed::Sealed;
use crate::{Simd, Vector};

/// How eight vectors hold eight words of each lane.
#[derive(PartialEq)]
pub(crate) enum Layout {
    /// Vector `i` holds word `i` of every lane, for rounds made of plain vector arithmetic.
    Sliced,
    /// The lanes lie one after another, for instructions that work on one message.
    #[cfg(any(x86_backends, arm_backends))]
    Streams,
}

/// A compression function over as many lanes as its vector has.
pub(crate) trait Sha2Core: Copy + Send + Sync {
    type Vector: Vector<Word: Sha2Word>;
    const LAYOUT: Layout;

    fn token(self) -> <Self::Vector as Vector>::Token;
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;
    fn compress(self, state: &mut Piece<Self>, block: &[Piece<Self>; 2]);
}

type Piece<C> = [<C as Sha2Core>::Vector; 8];
type Word<C> = <<C as Sha2Core>::Vector as Vector>::Word;

macro_rules! sliced_core {
    ($Core:ident, $Vector:ident, $compress:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $Core<S>(pub(super) S);

        impl<S: Simd> Sha2Core for $Core<S> {
            type Vector = S::$Vector;
            const LAYOUT: Layout = Layout::Sliced;

            #[inline(always)]
            fn token(self) -> S {
                self.0
            }

            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                self.0.vectorize(work)
            }

            #[inline(always)]
            fn compress(self, state: &mut Piece<Self>, block: &[Piece<Self>; 2]) {
                self.0.$compress(state, block);
            }
        }
    };
}

sliced_core!(Sliced256, U32, sha256_compress);
sliced_core!(Sliced512, U64, sha512_compress);

#[derive(Clone, Copy)]
pub(super) struct Sha2<C>(pub(super) C);

pub(super) struct State<C: Sha2Core> {
    chaining: Piece<C>,
    block: [Piece<C>; 2],
}

impl<C: Sha2Core> Sha2<C> {
    const WORD_BYTES: usize = size_of::<Word<C>>();

    /// The vector, and the place in it, of one word of one lane.
    #[inline(always)]
    fn locate(word: usize, lane: usize) -> (usize, usize) {
        if C::LAYOUT == Layout::Sliced {
            (word, lane)
        } else {
            ((8 * lane + word) / Self::LANES, word % Self::LANES)
        }
    }

    #[inline(always)]
    fn splat_words(self, words: &[Word<C>; 8]) -> Piece<C> {
        let mut piece = [C::Vector::splat(self.0.token(), words[0]); 8];
        unroll!(i in [0 1 2 3 4 5 6 7] {
            piece[i] = if C::LAYOUT == Layout::Sliced {
                C::Vector::splat(self.0.token(), words[i])
            } else {
                C::Vector::load(self.0.token(), &words[i * Self::LANES % 8..])
            };
        });
        piece
    }

    /// Copies `count` words from `piece[from..]` to `block[to..]`, all within one half of the
    /// block, and compresses if that fills it.
    #[inline(always)]
    fn fill(self, state: &mut State<C>, to: usize, piece: &Piece<C>, from: usize, count: usize) {
        let half = &mut state.block[to / 8 % 2];
        if count == 8 {
            *half = *piece;
        } else if C::LAYOUT == Layout::Sliced {
            half[to % 8..][..count].copy_from_slice(&piece[from..][..count]);
        } else {
            for lane in 0..Self::LANES {
                for i in 0..count {
                    let (source, place) = Self::locate(from + i, lane);
                    let word = piece[source].lanes()[place];
                    let (target, place) = Self::locate(to % 8 + i, lane);
                    half[target].lanes_mut()[place] = word;
                }
            }
        }
        if count > 0 && (to + count).is_multiple_of(16) {
            self.0.compress(&mut state.chaining, &state.block);
        }
    }
}

impl<C> Sealed for Sha2<C> {}

impl<C: Sha2Core> LaneHash for Sha2<C> {
    const LANES: usize = C::Vector::LANES;
    type Piece = Piece<C>;
    type State = State<C>;

    #[inline(always)]
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn splat(self, bytes: &[u8]) -> Piece<C> {
        let mut words = [Word::<C>::default(); 8];
        for i in 0..bytes.len().div_ceil(Self::WORD_BYTES) {
            words[i] = Sha2Word::read(&bytes[i * Self::WORD_BYTES..]);
        }
        self.splat_words(&words)
    }

    #[inline(always)]
    fn set_lane(self, piece: &mut Piece<C>, lane: usize, bytes: &[u8]) {
        for i in 0..bytes.len().div_ceil(Self::WORD_BYTES) {
            let (vector, place) = Self::locate(i, lane);
            piece[vector].lanes_mut()[place] = Sha2Word::read(&bytes[i * Self::WORD_BYTES..]);
        }
    }

    #[inline(always)]
    fn get_lane(self, piece: &Piece<C>, lane: usize, bytes: &mut [u8]) {
        for i in 0..bytes.len().div_ceil(Self::WORD_BYTES) {
            let (vector, place) = Self::locate(i, lane);
            piece[vector].lanes()[place].write(&mut bytes[i * Self::WORD_BYTES..]);
        }
    }

    #[inline(always)]
    fn xor(self, a: &Piece<C>, b: &Piece<C>) -> Piece<C> {
        super::xor_pieces(a, b)
    }

    #[inline(always)]
    fn add(self, a: &Piece<C>, b: &Piece<C>) -> Piece<C> {
        super::add_pieces(a, b)
    }

    #[inline(always)]
    fn start(self) -> State<C> {
        State { chaining: self.splat_words(&Sha2Word::INITIAL), block: [self.splat(&[]); 2] }
    }

    #[inline(always)]
    fn fork(self, state: &State<C>, absorbed: usize) -> State<C> {
        let is_empty = absorbed.is_multiple_of(16 * Self::WORD_BYTES);
        let block = if is_empty { [self.splat(&[]); 2] } else { state.block };
        State { chaining: state.chaining, block }
    }

    #[inline(always)]
    fn absorb(self, state: &mut State<C>, absorbed: usize, piece: &Piece<C>, length: usize) {
        let (at, count) = (absorbed / Self::WORD_BYTES, length / Self::WORD_BYTES);
        assert!(at * Self::WORD_BYTES == absorbed && count * Self::WORD_BYTES == length);
        assert!(count <= 8);
        let first = count.min(8 - at % 8);
        self.fill(state, at, piece, 0, first);
        self.fill(state, at + first, piece, first, count - first);
    }

    #[inline(always)]
    fn finish(self, state: &mut State<C>, absorbed: usize) -> Piece<C> {
        // The padding is a one bit, zeros, and the bit length in the last two words of a block.
        let at = absorbed / Self::WORD_BYTES;
        let end = (at + 3).next_multiple_of(16);
        unroll!(step in [0 1 2] {
            let start = at.max((at / 8 + step) * 8);
            if start < end {
                let count = 8 - start % 8;
                let mut padding = [0; 64];
                let bytes = &mut padding[..count * Self::WORD_BYTES];
                if start == at {
                    bytes[0] = 0x80;
                }
                if start + count == end {
                    let length = bytes.last_chunk_mut().expect("two words are left");
                    *length = (8 * absorbed as u64).to_be_bytes();
                }
                self.fill(state, start, &self.splat(bytes), 0, count);
            }
        });
        state.chaining
    }
}
