//! Sorting many short arrays that lie end to end, one in each lane.
//!
//! As many arrays as a vector has lanes are transposed into a buffer on the stack, one square at a
//! time. They are sorted there with no shuffles, and transposed back.

use tatu_simd_util::Simd;

use super::rows::{Array, Columns};
use super::vectors::Row;
use super::words::Bits;
use super::{network, registers};

/// The longest arrays that go into lanes.
const MAX_ROWS: usize = 256;

/// Sorts each `len` words by the networks' order of `word ^ flip`.
#[inline(always)]
pub(super) fn sort<V: Row>(simd: V::Token, mut words: &mut [V::Word], len: usize, flip: V::Word) {
    if const { V::LANES > 1 } && len <= MAX_ROWS && words.len() >= V::LANES * len {
        let (groups, rest) = words.split_at_mut(words.len() - words.len() % (V::LANES * len));
        if const { V::LANES == 2 } {
            sort_groups::<V, 2>(simd, groups, len, flip);
        } else if const { V::LANES == 4 } {
            sort_groups::<V, 4>(simd, groups, len, flip);
        } else if const { V::LANES == 8 } {
            sort_groups::<V, 8>(simd, groups, len, flip);
        } else {
            sort_groups::<V, 16>(simd, groups, len, flip);
        }
        words = rest;
    }
    for array in words.chunks_mut(len) {
        network::sort::<V, Array>(simd, array, flip);
    }
}

/// Sorts groups of `N` arrays, where `N` is the number of lanes.
#[inline(never)]
fn sort_groups<V: Row, const N: usize>(
    simd: V::Token,
    words: &mut [V::Word],
    len: usize,
    flip: V::Word,
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut buffer = [V::splat(simd, V::Word::ZEROS); MAX_ROWS];
            let rows = &mut buffer[..len];
            for arrays in words.chunks_exact_mut(N * len) {
                into_lanes::<V, N>(simd, arrays, rows, flip);
                network::sort::<V, Columns>(simd, V::as_words(rows), V::Word::ZEROS);
                out_of_lanes::<V, N>(simd, rows, arrays, flip);
            }
            tatu_simd_util::wiped::wipe(V::as_words(rows));
        },
    );
}

/// Where the squares of `N` rows start. The last one overlaps its neighbour unless `N` divides `len`.
#[inline(always)]
fn squares<const N: usize>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(N)).map(move |square| (square * N).min(len - N))
}

#[inline(always)]
fn into_lanes<V: Row, const N: usize>(
    token: V::Token,
    arrays: &[V::Word],
    rows: &mut [V],
    flip: V::Word,
) {
    let (len, mask) = (rows.len(), V::splat(token, flip));
    if len < N {
        for (i, row) in rows.iter_mut().enumerate() {
            (0..N).for_each(|lane| row.lanes_mut()[lane] = arrays[lane * len + i] ^ flip);
        }
        return;
    }
    for start in squares::<N>(len) {
        let mut square = [mask; N];
        assert!(V::load_rows(&mut square, arrays, start, len));
        registers::complement(token, &mut square, mask);
        registers::transpose(token, &mut square);
        assert!(V::store_rows(&square, V::as_words(rows), start * N, N));
    }
}

#[inline(always)]
fn out_of_lanes<V: Row, const N: usize>(
    token: V::Token,
    rows: &mut [V],
    arrays: &mut [V::Word],
    flip: V::Word,
) {
    let (len, mask) = (rows.len(), V::splat(token, flip));
    if len < N {
        for (i, row) in rows.iter().enumerate() {
            (0..N).for_each(|lane| arrays[lane * len + i] = row.lanes()[lane] ^ flip);
        }
        return;
    }
    for start in squares::<N>(len) {
        let mut square = [mask; N];
        assert!(V::load_rows(&mut square, V::as_words(rows), start * N, N));
        registers::transpose(token, &mut square);
        registers::complement(token, &mut square, mask);
        assert!(V::store_rows(&square, arrays, start, len));
    }
}
