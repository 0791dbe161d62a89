//! From a call's values to the network that sorts them.

use tatu_simd_util::{Kernel, Simd};

use super::rows::{Array, Lanes};
use super::vectors::{LANES, Row};
use super::words::{Bits, Word};
use super::{chunks, network};

/// How a call's arrays lie in memory. It is a type, so that only the networks in use are compiled.
pub(super) trait Arrangement {
    /// Sorts each array by the networks' order of `word ^ flip`. There is at least one word.
    fn sort<V: Row>(self, simd: V::Token, words: &mut [V::Word], flip: V::Word);
}

pub(super) struct OneArray;

pub(super) struct EndToEnd {
    pub(super) len: usize,
}

/// [`LANES`] arrays, whose words take turns.
pub(super) struct SideBySide;

impl Arrangement for OneArray {
    #[inline(always)]
    fn sort<V: Row>(self, simd: V::Token, words: &mut [V::Word], flip: V::Word) {
        network::sort::<V, Array>(simd, words, flip);
    }
}

impl Arrangement for EndToEnd {
    #[inline(always)]
    fn sort<V: Row>(self, simd: V::Token, words: &mut [V::Word], flip: V::Word) {
        chunks::sort::<V>(simd, words, self.len, flip);
    }
}

impl Arrangement for SideBySide {
    #[inline(always)]
    fn sort<V: Row>(self, simd: V::Token, words: &mut [V::Word], flip: V::Word) {
        const { assert!(LANES.is_multiple_of(V::LANES)) };
        for lane in (0..LANES).step_by(V::LANES) {
            network::sort::<V, Lanes>(simd, &mut words[lane..], flip);
        }
    }
}

pub(super) struct Job<'a, T: Word, A> {
    pub(super) values: &'a mut [T],
    /// Flipping these bits turns the wanted order into that of the networks.
    pub(super) flip: T::Bits,
    pub(super) arrangement: A,
}

impl<T: Word, A: Arrangement> Kernel for Job<'_, T, A> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let words = T::as_bits(self.values);
        if !words.is_empty() {
            reverse_negative_floats::<T>(words);
            self.arrangement.sort::<<T::Bits as Bits>::Vector<S>>(simd, words, self.flip);
            reverse_negative_floats::<T>(words);
        }
    }
}

#[inline(always)]
fn reverse_negative_floats<T: Word>(words: &mut [T::Bits]) {
    if T::IS_FLOAT {
        for word in words {
            *word = word.reverse_negatives();
        }
    }
}

/// Sorts each lane on its own, in ascending order.
#[cfg(feature = "alloc")]
pub(crate) fn sort_columns<S: Simd>(simd: S, rows: &mut [S::U32]) {
    let words = tatu_simd_util::order::Order::as_words(rows);
    network::sort::<S::U32, super::rows::Columns>(simd, words, 0);
}

/// Sorts one array in ascending order.
#[cfg(feature = "alloc")]
pub(crate) fn sort_words<S: Simd>(simd: S, words: &mut [u32]) {
    network::sort::<S::U32, Array>(simd, words, 0);
}
