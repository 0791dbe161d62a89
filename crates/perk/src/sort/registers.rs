//! Networks on up to 16 vectors, which stay in registers.

use super::vectors::Row;
use super::words::Bits;

/// Replaces rows `i` and `j` with the pair that `operation` makes of them.
macro_rules! apply {
    ($operation:path, $rows:ident, $i:expr, $j:expr $(, $token:ident)?) => {
        ($rows[$i], $rows[$j]) = $operation($($token,)? $rows[$i], $rows[$j])
    };
}

/// Puts the listed pairs of rows in order, counting from row `first`.
macro_rules! compare {
    ($rows:ident, $first:expr; $($i:literal $j:literal),+) => {{
        $(apply!(V::min_max, $rows, $first + $i, $first + $j);)+
    }};
}

/// Applies `operation` to every two of `N` rows whose indices differ only in the bit `distance`.
macro_rules! layer {
    ($operation:path, $rows:ident, $distance:expr $(, $token:ident)?) => {
        unroll!(pair in [0 1 2 3 4 5 6 7] below N / 2 => {
            let i = pair + (pair & !($distance - 1));
            apply!($operation, $rows, i, i + $distance $(, $token)?)
        })
    };
}

/// Sorts each lane of 8 or 16 rows by Batcher's odd-even merges, in 19 or 63 comparisons.
#[inline(always)]
pub(super) fn sort_lanes<V: Row, const N: usize>(token: V::Token, rows: &mut [V; N]) {
    own_frame!(token, {
        unroll!(half in [0 1] below N / 8 => {
            compare!(rows, 8 * half; 0 1, 2 3, 4 5, 6 7);
            compare!(rows, 8 * half; 0 2, 1 3, 4 6, 5 7, 1 2, 5 6);
            compare!(rows, 8 * half; 0 4, 1 5, 2 6, 3 7, 2 4, 3 5, 1 2, 3 4, 5 6);
        });
        if const { N == 16 } {
            unroll!(odd in [0 1] below 2 => {
                compare!(rows, odd; 0 8, 2 10, 4 12, 6 14, 4 8, 6 10, 2 4, 6 8, 10 12);
            });
            compare!(rows, 1; 0 1, 2 3, 4 5, 6 7, 8 9, 10 11, 12 13);
        }
    })
}

/// Sorts each lane, given that it is bitonic.
#[inline(always)]
pub(super) fn merge_rows<V: Row, const N: usize>(token: V::Token, rows: &mut [V; N]) {
    own_frame!(token, {
        if const { N == 16 } {
            layer!(V::min_max, rows, 8);
            // One half after the other, so that only one needs the registers.
            unroll!(half in [0 1] below 2 => {
                compare!(rows, 8 * half; 0 4, 1 5, 2 6, 3 7, 0 2, 1 3, 4 6, 5 7);
                compare!(rows, 8 * half; 0 1, 2 3, 4 5, 6 7);
            });
        } else {
            unroll!(step in [0 1 2] below N.ilog2() => layer!(V::min_max, rows, N >> (step + 1)));
        }
    })
}

/// Sorts each row, given that it is bitonic.
#[inline(always)]
pub(super) fn merge_within_rows<V: Row, const N: usize>(token: V::Token, rows: &mut [V; N]) {
    layer!(merge_groups::<V, 16>, rows, 1, token);
}

/// Flips the bits of `flip` in the words of 8 or 16 rows, and sorts them as one array.
///
/// Comparisons between rows need no shuffle, so until the end the array runs down each lane in
/// turn: the lanes are sorted, then merged in groups of 2, 4, 8 and 16, and only then transposed.
/// A merge needs its second half to descend, so that half is complemented while it is sorted.
#[inline(always)]
pub(super) fn sort_array<V: Row, const N: usize>(
    token: V::Token,
    rows: &mut [V; N],
    flip: V::Word,
) {
    complement(token, rows, odd_groups::<V, 1>(token) ^ V::splat(token, flip));
    sort_lanes(token, rows);
    merge_lanes::<V, N, 1, 2>(token, rows);
    if const { V::LANES >= 4 } {
        merge_lanes::<V, N, 2, 4>(token, rows);
    }
    if const { V::LANES >= 8 } {
        merge_lanes::<V, N, 4, 8>(token, rows);
    }
    if const { V::LANES == 16 } {
        merge_lanes::<V, N, 8, 16>(token, rows);
    }
    transpose(token, rows);
}

/// Merges sorted groups of `HALF` lanes into groups of `GROUP`. Odd-numbered groups are
/// complemented, both before and after.
#[inline(always)]
fn merge_lanes<V: Row, const N: usize, const HALF: usize, const GROUP: usize>(
    token: V::Token,
    rows: &mut [V; N],
) {
    complement(token, rows, odd_groups::<V, HALF>(token) ^ odd_groups::<V, GROUP>(token));
    layer!(merge_groups::<V, GROUP>, rows, N / 2, token);
    merge_rows(token, rows);
}

/// All ones in the odd-numbered groups of `GROUP` lanes.
#[inline(always)]
fn odd_groups<V: Row, const GROUP: usize>(token: V::Token) -> V {
    let mask = const {
        let (mut mask, mut lane) = ([V::Word::ZEROS; super::vectors::LANES], 0);
        while lane < super::vectors::LANES {
            mask[lane] = if lane & GROUP == 0 { V::Word::ZEROS } else { V::Word::ONES };
            lane += 1;
        }
        mask
    };
    V::load(token, &mask)
}

/// Flips the bits of `mask` in every row.
#[inline(always)]
pub(super) fn complement<V: Row, const N: usize>(token: V::Token, rows: &mut [V; N], mask: V) {
    own_frame!(token, {
        unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] below N => rows[i] = rows[i] ^ mask);
    })
}

/// In both vectors, compares lanes at distances `GROUP / 2`, ..., 2, 1, as far as there are any.
///
/// Each shuffle moves the lanes that are to meet into opposite vectors, so that no half of a
/// comparison is wasted. Three interleavings in a row put every lane back, or two if the words
/// have 64 bits.
#[inline(always)]
fn merge_groups<V: Row, const GROUP: usize>(token: V::Token, mut a: V, mut b: V) -> (V, V) {
    own_frame!(token, {
        if const { GROUP >= 4 * V::LANES_IN_128 && size_of::<V>() == 64 } {
            (a, b) = a.transpose_256(b);
            (a, b) = a.min_max(b);
        }
        if const { GROUP >= 2 * V::LANES_IN_128 && size_of::<V>() >= 32 } {
            (a, b) = a.transpose_128(b);
            (a, b) = a.min_max(b);
        }
        if const { V::LANES_IN_128 == 4 } {
            (a, b) = a.interleave_in_128(b);
            if const { GROUP >= 4 } {
                (a, b) = a.min_max(b);
            }
        }
        (a, b) = a.interleave_in_128(b);
        (a, b) = a.min_max(b);
        (a, b) = a.interleave_in_128(b);
        if const { GROUP >= 2 * V::LANES_IN_128 } {
            (a, b) = a.transpose_128(b);
        }
        if const { GROUP >= 4 * V::LANES_IN_128 } {
            (a, b) = a.transpose_256(b);
        }
        (a, b)
    })
}

/// Turns an array that runs down the lanes into one that runs along the rows. With as many rows as
/// lanes, that is the transposition of a square.
#[inline(always)]
pub(super) fn transpose<V: Row, const N: usize>(token: V::Token, rows: &mut [V; N]) {
    own_frame!(token, {
        // Each layer trades a bit of the row number for a bit of the lane number. Eight rows have
        // no fourth bit, so 16 lanes take back their own lowest.
        if const { V::LANES_IN_128 == 4 } {
            layer!(V::interleave_in_128, rows, 2);
        }
        layer!(V::interleave_in_128, rows, 1);
        if const { size_of::<V>() >= 32 } {
            layer!(V::transpose_128, rows, V::LANES_IN_128);
        }
        if const { size_of::<V>() == 64 } {
            layer!(V::transpose_256, rows, if N < V::LANES { 1 } else { V::LANES / 2 });
        }
        // What is left is to rotate the bits of the row number.
        let (shuffled, ways) = (*rows, if N < V::LANES { 2 } else { V::LANES });
        unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] below N => {
            rows[i % ways * (N / ways) + i / ways] = shuffled[i];
        });
    })
}
