//! The passes that a sort makes over memory. They form a bitonic merge sort on *rows*, where a row is
//! one vector.
//!
//! First, blocks of 16 rows are sorted in registers. Then sorted runs of 16, 32, 64... rows are
//! merged in pairs. A merge first compares each row with its mirror image, the row as far from the
//! other end. That leaves two bitonic halves, with all the smaller words in the first. The merge then
//! goes on in layers, each comparing rows at half the previous distance. One pass does up to three
//! layers on rows that it holds in registers, and the last pass does all the layers that fall within
//! a block.
//!
//! When the rows make up a single array, mirroring also reverses the order of the lanes, and the last
//! layers compare lanes within a row. All positions and distances in this file are measured in words.

use core::hint::black_box;
use core::marker::PhantomData;

use tatu_simd_util::Simd;
use tatu_simd_util::wiped::wipe;

use super::registers;
use super::rows::{Layout, Rows};
use super::vectors::Row;
use super::words::Bits;

const BLOCK: usize = 16;
const HALF_BLOCK: usize = BLOCK / 2;

/// Sorts by the networks' order of `word ^ flip`: the first pass flips the bits of `flip`, and the
/// last flips them back. Only one array may end within a row.
#[inline(never)]
pub(super) fn sort<V: Row, L: Layout>(simd: V::Token, words: &mut [V::Word], flip: V::Word) {
    simd.vectorize(
        #[inline(always)]
        move || sort_with_tail::<V, L>(simd, words, flip),
    );
}

#[inline(always)]
fn sort_with_tail<V: Row, L: Layout>(token: V::Token, words: &mut [V::Word], flip: V::Word) {
    let ragged = if L::ONE_ARRAY { words.len() % V::LANES } else { 0 };
    let whole = words.len() - ragged;
    let mut tail = [V::Word::LARGEST ^ flip; super::vectors::LANES];
    if ragged != 0 {
        tail[..ragged].copy_from_slice(&words[whole..]);
    }
    // Left to itself, the compiler spends a register on the tail, and many moves to keep it there.
    let tail = if L::ONE_ARRAY { black_box(&mut tail) } else { &mut tail };
    sort_rows(&mut Rows::<V, L> { token, words, tail, layout: PhantomData }, flip);
    if ragged != 0 {
        words[whole..].copy_from_slice(&tail[..ragged]);
        wipe(tail);
    }
}

#[inline(always)]
fn sort_rows<V: Row, L: Layout>(rows: &mut Rows<V, L>, flip: V::Word) {
    let (len, block) = (rows.words.len(), BLOCK * Rows::<V, L>::PITCH);
    let flip_if_last = |sorted: usize| if sorted >= len { flip } else { V::Word::ZEROS };
    let (token, flip_after) = (rows.token, flip_if_last(block));
    let mut start = 0;
    while start < len {
        if len - start > block / 2 {
            own_frame!(token, { sort_block::<V, L, BLOCK>(rows, start, flip, flip_after) });
        } else {
            own_frame!(token, { sort_block::<V, L, HALF_BLOCK>(rows, start, flip, flip_after) });
        }
        start += block;

        // Two runs are merged as soon as both are sorted, while they are still in the cache.
        let mut run = block;
        while run < len && (start >= len || start & run == 0) {
            let first = (start - 1) & !(2 * run - 1);
            if first + run < len {
                merge(rows, first, run, flip_if_last(2 * run));
            }
            run *= 2;
        }
    }
}

#[inline(always)]
fn flip_bits<V: Row, L: Layout, const N: usize>(
    token: V::Token,
    block: &mut [V; N],
    flip: V::Word,
) {
    if L::MAY_FLIP {
        registers::complement(token, block, V::splat(token, flip));
    }
}

#[inline(always)]
fn sort_block<V: Row, L: Layout, const N: usize>(
    rows: &mut Rows<V, L>,
    start: usize,
    flip_before: V::Word,
    flip_after: V::Word,
) {
    let token = rows.token;
    rows.update_block::<N>(
        start,
        V::Word::LARGEST ^ flip_before,
        #[inline(always)]
        |block| {
            if const { L::ONE_ARRAY && V::LANES > 1 } {
                registers::sort_array(token, block, flip_before);
            } else {
                flip_bits::<V, L, N>(token, block, flip_before);
                registers::sort_lanes(token, block);
            }
            if flip_after != V::Word::ZEROS {
                flip_bits::<V, L, N>(token, block, flip_after);
            }
        },
    );
}

/// Merges the sorted run at `start` with the next one, which may be shorter.
#[inline(always)]
fn merge<V: Row, L: Layout>(rows: &mut Rows<V, L>, start: usize, run: usize, flip_after: V::Word) {
    let (token, pitch) = (rows.token, Rows::<V, L>::PITCH);
    let (end, block) = (rows.words.len().min(start + 2 * run), BLOCK * pitch);
    // The first pass leaves a multiple of three layers. `span` is the size of the bitonic pieces.
    let mut span = match (run / block).trailing_zeros() % 3 {
        0 => own_frame!(token, { mirror_pass::<V, L, 1>(rows, start, run) }),
        1 => own_frame!(token, { mirror_pass::<V, L, 2>(rows, start, run) }),
        _ => own_frame!(token, { mirror_pass::<V, L, 4>(rows, start, run) }),
    };
    while span > block {
        let stride = span / 8;
        let mut piece = start;
        while piece + stride < end {
            let mut at = piece;
            while at < piece + stride {
                rows.update::<8>(
                    at,
                    stride,
                    #[inline(always)]
                    |group, _| registers::merge_rows(token, group),
                );
                at += pitch;
            }
            piece += span;
        }
        span = stride;
    }

    let mut at = start;
    while at + block / 2 < end {
        own_frame!(token, { merge_block::<V, L, BLOCK>(rows, at, flip_after) });
        at += block;
    }
    if at < end {
        own_frame!(token, { merge_block::<V, L, HALF_BLOCK>(rows, at, flip_after) });
    }
}

/// The first layers of a merge, on `N` rows of each run at a time. Returns the size of the
/// bitonic pieces that it leaves.
#[inline(always)]
fn mirror_pass<V: Row, L: Layout, const N: usize>(
    rows: &mut Rows<V, L>,
    start: usize,
    run: usize,
) -> usize {
    let (token, pitch, stride) = (rows.token, Rows::<V, L>::PITCH, run / N);
    // A lone layer changes nothing where the mirror image is past the end.
    let end = if N == 1 { run.min(rows.words.len() - start - run) } else { stride };
    let mut offset = 0;
    while offset < end {
        let low_at = start + stride - pitch - offset;
        rows.update::<N>(
            start + run + offset,
            stride,
            #[inline(always)]
            |high, words| {
                let mut low = *high;
                assert!(V::load_rows(&mut low, words, low_at, stride), "the first run is whole");
                unroll!(i in [0 1 2 3] below N => {
                    // The lanes stay reversed: the row layers treat all lanes alike, and to the
                    // lane layers a bitonic row is just as bitonic backwards.
                    let image = if L::ONE_ARRAY { high[i].reverse_lanes() } else { high[i] };
                    (low[N - 1 - i], high[i]) = low[N - 1 - i].min_max(image);
                });
                registers::merge_rows(token, &mut low);
                assert!(V::store_rows(&low, words, low_at, stride));
                registers::merge_rows(token, high);
            },
        );
        offset += pitch;
    }
    stride
}

#[inline(always)]
fn merge_block<V: Row, L: Layout, const N: usize>(
    rows: &mut Rows<V, L>,
    start: usize,
    flip_after: V::Word,
) {
    let token = rows.token;
    rows.update::<N>(
        start,
        Rows::<V, L>::PITCH,
        #[inline(always)]
        |block, _| {
            registers::merge_rows(token, block);
            if const { L::ONE_ARRAY && V::LANES > 1 } {
                registers::merge_within_rows(token, block);
            }
            flip_bits::<V, L, N>(token, block, flip_after);
        },
    );
}
