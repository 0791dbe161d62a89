//! The SHA-2 compression function, over any vector of 32- or 64-bit words.

use super::sha2_constants::Sha2Word;
use crate::Vector;

#[inline(always)]
pub(crate) fn compress<V>(token: V::Token, state: &mut [V; 8], block: &[[V; 8]; 2])
where
    V: Vector<Word: Sha2Word>,
{
    let mut working = *state;
    let mut schedule = [state[0]; 16];
    let (first, later) = V::Word::ROUND_CONSTANTS.split_at(16);
    unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
        schedule[i] = block[i / 8][i % 8];
        round(&mut working, schedule[i].wrapping_add(V::splat(token, first[i])));
    });
    for constants in later.as_chunks::<16>().0 {
        unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
            schedule[i] = scheduled([
                schedule[i],
                schedule[(i + 1) % 16],
                schedule[(i + 9) % 16],
                schedule[(i + 14) % 16],
            ]);
            round(&mut working, schedule[i].wrapping_add(V::splat(token, constants[i])));
        });
    }
    *state = super::add_pieces(state, &working);
}

/// A word of the schedule, from those 16, 15, 7 and 2 before it.
#[inline(always)]
pub(super) fn scheduled<V: Vector<Word: Sha2Word>>([w16, w15, w7, w2]: [V; 4]) -> V {
    w16.wrapping_add(small_sigma(0, w15)).wrapping_add(w7).wrapping_add(small_sigma(1, w2))
}

#[inline(always)]
pub(super) fn round<V: Vector<Word: Sha2Word>>(working: &mut [V; 8], input: V) {
    let [a, b, c, d, e, f, g, h] = *working;
    // The terms are added in the order in which they are ready. The optimiser's own order makes each
    // round wait longer for the last, which costs a fifth where a vector addition takes two cycles.
    let t1 = h.wrapping_add(input).pinned().wrapping_add(e.choose(f, g)).pinned();
    let t1 = t1.wrapping_add(big_sigma(1, e)).pinned();
    let t2 = big_sigma(0, a).wrapping_add(a.majority(b, c)).pinned();
    *working = [t1.wrapping_add(t2), a, b, c, d.wrapping_add(t1), e, f, g];
}

#[inline(always)]
fn big_sigma<V: Vector<Word: Sha2Word>>(which: usize, x: V) -> V {
    let [first, second, third] = V::Word::BIG_SIGMA[which];
    x.rotate_right(first).xor3(x.rotate_right(second), x.rotate_right(third))
}

#[inline(always)]
fn small_sigma<V: Vector<Word: Sha2Word>>(which: usize, x: V) -> V {
    let [first, second, shift] = V::Word::SMALL_SIGMA[which];
    x.rotate_right(first).xor3(x.rotate_right(second), x.shift_right(shift))
}
