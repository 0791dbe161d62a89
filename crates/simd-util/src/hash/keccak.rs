//! The Keccak-f\[1600\] permutation of FIPS 202, over any vector of 64-bit words.

use core::hint::black_box;

use crate::Vector;

/// The constants of ι, from the LFSR of FIPS 202, algorithm 5.
const ROUND_CONSTANTS: [u64; 24] = {
    let mut constants = [0; 24];
    let mut lfsr = 1u8;
    let mut step = 0;
    while step < 24 * 7 {
        constants[step / 7] |= ((lfsr & 1) as u64) << ((1 << (step % 7)) - 1);
        lfsr = (lfsr << 1) ^ ((lfsr >> 7) * 0x71);
        step += 1;
    }
    constants
};

/// `IN_MEMORY` is for 16 vector registers, which cannot hold a state. Left to itself the compiler
/// spills in a pattern that is up to 60% slower, depending on the stack's alignment.
///
/// `IN_STEPS` is for Arm's Keccak instructions. With them a round just fits 32 registers, if each
/// step ends before the next begins. Otherwise a round goes row by row.
#[inline(always)]
pub(crate) fn permute<V: Vector<Word = u64>, const IN_MEMORY: bool, const IN_STEPS: bool>(
    token: V::Token,
    state: &mut [V; 25],
) {
    let mut other = *state;
    let mut parity = column_parities(state);
    if IN_MEMORY {
        let (mut from, mut to) = (black_box(state), black_box(&mut other));
        for constant in ROUND_CONSTANTS {
            round::<V, IN_STEPS>(from, to, &mut parity, V::splat(token, constant));
            (from, to) = (to, from);
        }
    } else {
        // Two rounds a turn, there and back, so that no word has to be moved between rounds.
        for constants in ROUND_CONSTANTS.as_chunks::<2>().0 {
            round::<V, IN_STEPS>(state, &mut other, &mut parity, V::splat(token, constants[0]));
            round::<V, IN_STEPS>(&other, state, &mut parity, V::splat(token, constants[1]));
        }
    }
}

/// Permutes one state in the first lane of `V`.
#[inline(always)]
pub(crate) fn permute_single<V: Vector<Word = u64>, const IN_STEPS: bool>(
    token: V::Token,
    state: &mut [u64; 25],
) {
    let mut lanes = [V::splat(token, 0); 25];
    unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24] {
        lanes[i] = V::splat(token, state[i]);
    });
    permute::<V, false, IN_STEPS>(token, &mut lanes);
    unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24] {
        state[i] = lanes[i].lanes()[0];
    });
}

#[inline(always)]
fn column_parities<V: Vector>(state: &[V; 25]) -> [V; 5] {
    let mut parity = [state[0]; 5];
    unroll!(x in [0 1 2 3 4] {
        parity[x] = state[x].xor3(state[x + 5], state[x + 10]).xor3(state[x + 15], state[x + 20]);
    });
    parity
}

/// `parity` holds the XOR of each column of `a`, and is left with those of `out`.
#[inline(always)]
fn round<V: Vector, const IN_STEPS: bool>(
    a: &[V; 25],
    out: &mut [V; 25],
    parity: &mut [V; 5],
    constant: V,
) {
    if IN_STEPS {
        *parity = column_parities(a);
    }
    let mut theta = *parity;
    unroll!(x in [0 1 2 3 4] {
        theta[x] = parity[(x + 4) % 5].xor_rotated_left_1(parity[(x + 1) % 5]);
    });

    // θ and ρ of the word at `index`, which ρ rotates left by `left`.
    macro_rules! rho {
        ($index:literal, $left:literal) => {
            a[$index].xor_then_rotate_right::<{ 64 - $left }>(theta[$index % 5])
        };
    }
    // χ and ι of output row `y`.
    macro_rules! chi {
        ($y:expr, $row:expr) => {
            let row = $row;
            unroll!(x in [0 1 2 3 4] {
                let word = row[x].chi(row[(x + 1) % 5], row[(x + 2) % 5]);
                let word = if (x, $y) == (0, 0) { word ^ constant } else { word };
                out[5 * $y + x] = word;
                parity[x] = if $y == 0 { word } else { parity[x] ^ word };
            });
        };
    }
    // The five words that π picks for row `y`.
    let mut rows = [theta; 5];
    macro_rules! pi {
        ($y:literal: $($word:expr),+) => {
            rows[$y] = [$($word),+];
            if !IN_STEPS {
                chi!($y, rows[$y]);
            }
        };
    }
    pi!(0: a[0] ^ theta[0], rho!(6, 44), rho!(12, 43), rho!(18, 21), rho!(24, 14));
    pi!(1: rho!(3, 28), rho!(9, 20), rho!(10, 3), rho!(16, 45), rho!(22, 61));
    pi!(2: rho!(1, 1), rho!(7, 6), rho!(13, 25), rho!(19, 8), rho!(20, 18));
    pi!(3: rho!(4, 27), rho!(5, 36), rho!(11, 10), rho!(17, 15), rho!(23, 56));
    pi!(4: rho!(2, 62), rho!(8, 55), rho!(14, 39), rho!(15, 41), rho!(21, 2));
    if IN_STEPS {
        unroll!(y in [0 1 2 3 4] {
            chi!(y, rows[y]);
        });
    }
}
