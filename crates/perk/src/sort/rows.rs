//! A view of memory as a list of vectors, called *rows*, which padding extends without end.
//!
//! With vectors of two lanes, and arrays `a`, `b`, `c` and so on, the layouts are:
//!
//! ```text
//!          memory                   rows
//! Array    a0 a1 a2 a3 a4           [a0 a1] [a2 a3] [a4 pad] [pad pad] …
//! Columns  a0 b0 a1 b1              [a0 b0] [a1 b1] [pad pad] …
//! Lanes    a0 b0 c0 … a1 b1 c1 …    [a0 b0] [a1 b1] …, and in a later pass [c0 d0] [c1 d1] …
//! ```

use core::marker::PhantomData;

use super::vectors::Row;
use super::words::Bits;

/// How words are arranged. It is a type so that addresses within a block are constants.
pub(super) trait Layout {
    /// Whether the lanes of a row are neighbours in one array. If not, lanes never meet.
    const ONE_ARRAY: bool = false;
    /// The distance between rows in words, if it is not the vector's width.
    const PITCH: Option<usize> = None;
    /// Whether the words may need bits flipped to be in the networks' order.
    const MAY_FLIP: bool = true;
}

/// One array, of any length.
pub(super) enum Array {}
/// An array in each lane of adjacent vectors, whose words are already in the networks' order.
pub(super) enum Columns {}
/// An array in each lane of vectors that start every [`LANES`](super::vectors::LANES) words.
pub(super) enum Lanes {}

impl Layout for Array {
    const ONE_ARRAY: bool = true;
}

impl Layout for Columns {
    const MAY_FLIP: bool = false;
}

impl Layout for Lanes {
    const PITCH: Option<usize> = Some(super::vectors::LANES);
}

/// Vectors at word offsets. Those past the end read as padding, and writes to them are dropped:
/// padding is the largest word and every comparison sends the larger word to the later row, so
/// they would never change.
pub(super) struct Rows<'a, V: Row, L> {
    pub(super) token: V::Token,
    pub(super) words: &'a mut [V::Word],
    /// Stands in for the row that the end of an [`Array`] cuts short.
    pub(super) tail: &'a mut [V::Word; super::vectors::LANES],
    pub(super) layout: PhantomData<L>,
}

impl<V: Row, L: Layout> Rows<'_, V, L> {
    /// The distance between rows in words.
    pub(super) const PITCH: usize = match L::PITCH {
        Some(pitch) => pitch,
        None => V::LANES,
    };

    /// Lets `network` change `N` rows that are `stride` words apart, and any other whole rows.
    ///
    /// It is compiled twice. Where all rows are there, no branch stands between the loads, the
    /// network and the stores, so they need not all be in registers at once.
    #[inline(always)]
    pub(super) fn update<const N: usize>(
        &mut self,
        start: usize,
        stride: usize,
        network: impl Fn(&mut [V; N], &mut [V::Word]),
    ) {
        let mut rows = [V::splat(self.token, V::Word::LARGEST); N];
        if V::load_rows(&mut rows, self.words, start, stride) {
            network(&mut rows, self.words);
            assert!(V::store_rows(&rows, self.words, start, stride));
        } else {
            self.load_present(&mut rows, start, stride);
            network(&mut rows, self.words);
            self.store_present(&rows, start, stride);
        }
    }

    /// [`update`](Self::update) for a `network` that is too large to compile twice.
    #[inline(always)]
    pub(super) fn update_block<const N: usize>(
        &mut self,
        start: usize,
        padding: V::Word,
        network: impl FnOnce(&mut [V; N]),
    ) {
        let mut rows = [V::splat(self.token, padding); N];
        if !V::load_rows(&mut rows, self.words, start, Self::PITCH) {
            self.load_present(&mut rows, start, Self::PITCH);
        }
        network(&mut rows);
        if !V::store_rows(&rows, self.words, start, Self::PITCH) {
            self.store_present(&rows, start, Self::PITCH);
        }
    }

    #[inline(always)]
    fn load_present<const N: usize>(&self, rows: &mut [V; N], start: usize, stride: usize) {
        own_frame!(self.token, {
            unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] below N => {
                let at = start + i * stride;
                if !V::load_rows(&mut rows[i..i + 1], self.words, at, 0) {
                    if L::ONE_ARRAY && at < self.words.len() {
                        rows[i] = V::load(self.token, self.tail);
                    }
                    return;
                }
            });
        })
    }

    #[inline(always)]
    fn store_present<const N: usize>(&mut self, rows: &[V; N], start: usize, stride: usize) {
        own_frame!(self.token, {
            unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] below N => {
                let at = start + i * stride;
                if !V::store_rows(&[rows[i]], self.words, at, 0) {
                    if L::ONE_ARRAY && at < self.words.len() {
                        rows[i].store(self.tail);
                    }
                    return;
                }
            });
        })
    }
}
