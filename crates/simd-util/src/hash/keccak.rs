//! The Keccak-f\[1600\] permutation of FIPS 202, over any vector of 64-bit words.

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

#[inline(always)]
pub(crate) fn permute<V: Vector<Word = u64>>(token: V::Token, state: &mut [V; 25]) {
    // Two rounds a turn, there and back, so that no word has to be moved between rounds.
    let mut even = *state;
    let mut odd = even;
    for constants in ROUND_CONSTANTS.as_chunks::<2>().0 {
        round(&even, &mut odd, V::splat(token, constants[0]));
        round(&odd, &mut even, V::splat(token, constants[1]));
    }
    *state = even;
}

/// Permutes one state in the first lane of `V`.
#[inline(always)]
pub(crate) fn permute_single<V: Vector<Word = u64>>(token: V::Token, state: &mut [u64; 25]) {
    let mut lanes = [V::splat(token, 0); 25];
    unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24] {
        lanes[i] = V::splat(token, state[i]);
    });
    permute(token, &mut lanes);
    unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24] {
        state[i] = lanes[i].lanes()[0];
    });
}

#[inline(always)]
fn round<V: Vector>(a: &[V; 25], out: &mut [V; 25], constant: V) {
    let mut parity = [constant; 5];
    unroll!(x in [0 1 2 3 4] {
        parity[x] = a[x].xor3(a[x + 5], a[x + 10]).xor3(a[x + 15], a[x + 20]);
    });
    let mut theta = parity;
    unroll!(x in [0 1 2 3 4] {
        theta[x] = parity[(x + 4) % 5].xor_rotated_left_1(parity[(x + 1) % 5]);
    });

    // θ and ρ of the word at `index`, which ρ rotates left by `left`.
    macro_rules! rho {
        ($index:literal, $left:literal) => {
            a[$index].xor_then_rotate_right::<{ 64 - $left }>(theta[$index % 5])
        };
    }
    // π picks the five words of each output row, and χ mixes them.
    let row = [a[0] ^ theta[0], rho!(6, 44), rho!(12, 43), rho!(18, 21), rho!(24, 14)];
    chi(out, 0, row);
    out[0] = out[0] ^ constant;
    chi(out, 1, [rho!(3, 28), rho!(9, 20), rho!(10, 3), rho!(16, 45), rho!(22, 61)]);
    chi(out, 2, [rho!(1, 1), rho!(7, 6), rho!(13, 25), rho!(19, 8), rho!(20, 18)]);
    chi(out, 3, [rho!(4, 27), rho!(5, 36), rho!(11, 10), rho!(17, 15), rho!(23, 56)]);
    chi(out, 4, [rho!(2, 62), rho!(8, 55), rho!(14, 39), rho!(15, 41), rho!(21, 2)]);
}

#[inline(always)]
fn chi<V: Vector>(out: &mut [V; 25], y: usize, row: [V; 5]) {
    unroll!(x in [0 1 2 3 4] {
        out[5 * y + x] = row[x].chi(row[(x + 1) % 5], row[(x + 2) % 5]);
    });
}
