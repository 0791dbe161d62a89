//! SHA-2's buffering and padding in lanes, over any compression core.
//!
//! All of this is inlined into every call, for every backend, where the counts of bytes are constants.
//! So masks and padding are computed by plain arithmetic on words, which the compiler folds as it
//! inlines. Building them in arrays of bytes gives the same code, but takes much longer to compile.

use super::LaneHash;
use super::sha2_constants::Sha2Word;
use crate::sealed::Sealed;
use crate::{Simd, Vector};

/// How eight vectors hold eight words of each lane.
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

    /// The last `count` words of `before`, and then the first of `vector`. `count` is below the
    /// words of one message that a vector holds, so it is 0 in the sliced layout.
    fn straddle(self, before: Self::Vector, vector: Self::Vector, count: usize) -> Self::Vector;

    /// [`LaneHash::chain`], for a core that has a faster way.
    #[inline(always)]
    fn chain<const N: usize>(self, prefix: &mut Piece<Self>, value: &mut Piece<Self>, steps: u8) {
        super::chain_by_pieces::<_, N>(Sha2(self), prefix, value, steps);
    }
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

            #[inline(always)]
            fn straddle(self, _: S::$Vector, vector: S::$Vector, _: usize) -> S::$Vector {
                vector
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
    /// What lies past the bytes absorbed is left over from earlier, and is never used.
    block: [Piece<C>; 2],
}

impl<C: Sha2Core> Sha2<C> {
    const WORD_BYTES: usize = size_of::<Word<C>>();
    /// Half a block.
    const PIECE_BYTES: usize = 8 * Self::WORD_BYTES;
    const IS_SLICED: bool = matches!(C::LAYOUT, Layout::Sliced);
    /// How many words of one message share a vector.
    const RUN: usize = if Self::IS_SLICED { 1 } else { C::Vector::LANES };
    /// How many vectors hold the eight words of one message.
    const VECTORS: usize = 8 / Self::RUN;

    /// The vector, and the place in it, of one word of one lane.
    #[inline(always)]
    fn locate(word: usize, lane: usize) -> (usize, usize) {
        if Self::IS_SLICED {
            (word, lane)
        } else {
            ((8 * lane + word) / Self::LANES, word % Self::LANES)
        }
    }

    #[inline(always)]
    fn zeros(self) -> Piece<C> {
        [C::Vector::splat(self.0.token(), Word::<C>::from_top(0)); 8]
    }

    #[inline(always)]
    fn splat_words(self, words: &[Word<C>; 8]) -> Piece<C> {
        let mut piece = self.zeros();
        unroll!(i in [0 1 2 3 4 5 6 7] {
            piece[i] = if Self::IS_SLICED {
                C::Vector::splat(self.0.token(), words[i])
            } else if i < Self::VECTORS {
                C::Vector::load(self.0.token(), &words[i * Self::LANES..])
            } else {
                piece[i - Self::VECTORS]
            };
        });
        piece
    }

    /// The first `length` bytes of `piece`, and then zeros.
    #[inline(always)]
    fn truncated(self, piece: &Piece<C>, length: usize) -> Piece<C> {
        let (whole, bits) = (length / Self::WORD_BYTES, length % Self::WORD_BYTES * 8);
        let mut mask = [Word::<C>::from_top(0); 8];
        unroll!(i in [0 1 2 3 4 5 6 7] {
            let kept = if i < whole { u64::MAX } else if i == whole { !(u64::MAX >> bits) } else { 0 };
            mask[i] = Word::<C>::from_top(kept);
        });
        let mut kept = self.splat_words(&mask);
        unroll!(i in [0 1 2 3 4 5 6 7] { kept[i] = kept[i] & piece[i] });
        kept
    }

    /// One half of the block that has `piece` at word `at`, which is 8 at most, and zeros elsewhere.
    #[inline(always)]
    fn placed_at_word(self, piece: &Piece<C>, at: usize, half: usize) -> Piece<C> {
        let mut placed = self.zeros();
        let zero = placed[0];
        unroll!(i in [0 1 2 3 4 5 6 7] {
            // A source outside the message has wrapped around to a large number.
            let message = i - i % Self::VECTORS;
            let source = (half * Self::VECTORS + i % Self::VECTORS).wrapping_sub(at / Self::RUN);
            placed[i] = if source < Self::VECTORS { piece[message + source] } else { zero };
            if !Self::IS_SLICED {
                let source = source.wrapping_sub(1);
                let before = if source < Self::VECTORS { piece[message + source] } else { zero };
                placed[i] = self.0.straddle(before, placed[i], at % Self::RUN);
            }
        });
        placed
    }

    /// The same for a piece at byte `at`. Words are big-endian, so with `at` = 22 and 4-byte words,
    /// word `5 + i` of the block is `piece[i - 1] << 16 | piece[i] >> 16`.
    #[inline(always)]
    fn placed_at_byte(self, piece: &Piece<C>, at: usize, half: usize) -> Piece<C> {
        let (word, bits) = (at / Self::WORD_BYTES, (at % Self::WORD_BYTES * 8) as u32);
        let mut placed = self.placed_at_word(piece, word, half);
        if bits > 0 {
            let previous = self.placed_at_word(piece, word + 1, half);
            let rest = 8 * Self::WORD_BYTES as u32 - bits;
            unroll!(i in [0 1 2 3 4 5 6 7] {
                placed[i] = previous[i].shift_left(rest) | placed[i].shift_right(bits);
            });
        }
        placed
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
            words[i] = words[i].overwritten(&bytes[i * Self::WORD_BYTES..]);
        }
        self.splat_words(&words)
    }

    #[inline(always)]
    fn set_lane(self, piece: &mut Piece<C>, lane: usize, bytes: &[u8]) {
        for i in 0..bytes.len().div_ceil(Self::WORD_BYTES) {
            let (vector, place) = Self::locate(i, lane);
            let word = &mut piece[vector].lanes_mut()[place];
            *word = word.overwritten(&bytes[i * Self::WORD_BYTES..]);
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
        self.resume(&self.splat_words(&Sha2Word::INITIAL))
    }

    #[inline(always)]
    fn fork(self, state: &State<C>, absorbed: usize) -> State<C> {
        let is_empty = absorbed.is_multiple_of(16 * Self::WORD_BYTES);
        let block = if is_empty { [self.zeros(); 2] } else { state.block };
        State { chaining: state.chaining, block }
    }

    #[inline(always)]
    fn absorb(self, state: &mut State<C>, absorbed: usize, piece: &Piece<C>, length: usize) {
        assert!(length <= Self::PIECE_BYTES);
        let (half, at) = (absorbed / Self::PIECE_BYTES % 2, absorbed % Self::PIECE_BYTES);
        state.block[half] = if at == 0 {
            *piece
        } else {
            self.xor(&self.truncated(&state.block[half], at), &self.placed_at_byte(piece, at, 0))
        };
        if half == 1 && at + length >= Self::PIECE_BYTES {
            self.0.compress(&mut state.chaining, &state.block);
        }
        if at + length > Self::PIECE_BYTES {
            state.block[1 - half] = self.placed_at_byte(piece, at, 1);
        }
    }

    #[inline(always)]
    fn finish(self, state: &mut State<C>, absorbed: usize) -> Piece<C> {
        // The padding is a one bit, zeros, and the bit length in the last two words of a block.
        let (half, at) = (absorbed / Self::PIECE_BYTES % 2, absorbed % Self::PIECE_BYTES);
        let [mut one_bit, mut bit_length] = [[Word::<C>::from_top(0); 8]; 2];
        one_bit[at / Self::WORD_BYTES] =
            Word::<C>::from_top(1 << 63 >> (at % Self::WORD_BYTES * 8));
        let (bits, word_bits) = (8 * absorbed as u128, 8 * Self::WORD_BYTES);
        bit_length[6] = Word::<C>::from_top((bits >> word_bits << (64 - word_bits)) as u64);
        bit_length[7] = Word::<C>::from_top((bits << (64 - word_bits)) as u64);
        let (mut last, bit_length) = (self.splat_words(&one_bit), self.splat_words(&bit_length));
        if at > 0 {
            last = self.xor(&self.truncated(&state.block[half], at), &last);
        }
        if half == 0 {
            state.block = [last, bit_length];
        } else if at < 6 * Self::WORD_BYTES {
            state.block[1] = self.xor(&last, &bit_length);
        } else {
            state.block[1] = last;
            self.0.compress(&mut state.chaining, &state.block);
            state.block = [self.zeros(), bit_length];
        }
        self.0.compress(&mut state.chaining, &state.block);
        state.chaining
    }

    #[inline(always)]
    fn squeeze(self, _state: &mut State<C>, _pieces: usize) -> Option<Piece<C>> {
        None
    }

    #[inline(always)]
    fn suspend(self, state: &State<C>) -> Piece<C> {
        state.chaining
    }

    #[inline(always)]
    fn resume(self, suspended: &Piece<C>) -> State<C> {
        State { chaining: *suspended, block: [self.zeros(); 2] }
    }

    #[inline(always)]
    fn chain<const N: usize>(self, prefix: &mut Piece<C>, value: &mut Piece<C>, steps: u8) {
        self.0.chain::<N>(prefix, value, steps);
    }
}
