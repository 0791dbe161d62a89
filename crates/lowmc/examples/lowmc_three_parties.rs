//! Encrypts a block whose key three parties hold in XOR shares, and never puts the key together.
//!
//! Matrices are linear, so each party multiplies its own share. Only the S-boxes' AND gates need
//! the others: a party sees its neighbour's shares, and hides its result with its part of a random
//! sharing of zero. That is the simulation inside a Picnic signature. Here one process plays all three.
//!
//! `cargo run -p tatu-lowmc --example lowmc_three_parties`

use std::array::from_fn;
use std::error::Error;
use std::ops::{BitAnd, BitXor};

use tatu_lowmc::{Instance, Keys, Matrix, sbox};

/// A bit, as three shares whose XOR it is.
#[derive(Clone, Copy)]
struct Shared([bool; 3]);

impl BitXor for Shared {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(from_fn(|party| self.0[party] ^ other.0[party]))
    }
}

impl BitAnd for Shared {
    type Output = Self;

    /// Each party adds three of the nine products of shares.
    fn bitand(self, other: Self) -> Self {
        let (x, y, random) = (self.0, other.0, getrandom::u32().expect("randomness"));
        Self(from_fn(|party| {
            let next = (party + 1) % 3;
            let share_of_zero = (random >> party ^ random >> next) & 1 == 1;
            (x[party] & y[party]) ^ (x[party] & y[next]) ^ (x[next] & y[party]) ^ share_of_zero
        }))
    }
}

/// Each party's share of a key or state.
type Shares = [Vec<u8>; 3];

fn add(sum: &mut [u8], other: &[u8]) {
    sum.iter_mut().zip(other).for_each(|(sum, byte)| *sum ^= byte);
}

fn multiply(matrix: &Matrix, shares: &Shares) -> Shares {
    shares.each_ref().map(|share| matrix.multiply(share).expect("a whole block"))
}

/// Box `j` takes the bits from `3j`, and bit 0 is the top bit of the first byte.
fn substitute(sboxes: usize, state: &mut Shares) {
    for j in 0..sboxes {
        let places: [_; 3] = from_fn(|i| ((3 * j + i) / 8, 0x80 >> ((3 * j + i) % 8)));
        let input =
            places.map(|(byte, mask)| Shared(from_fn(|party| state[party][byte] & mask != 0)));
        for ((byte, mask), Shared(output)) in places.into_iter().zip(sbox(input)) {
            for (share, bit) in state.iter_mut().zip(output) {
                share[byte] = share[byte] & !mask | (u8::from(bit) * mask);
            }
        }
    }
}

/// Public values, which are the plaintext and the constants, go to one party only.
fn encrypt(lowmc: &Instance, key: &Shares, plaintext: &[u8]) -> Shares {
    let mut state = multiply(&lowmc.key_matrices()[0], key);
    add(&mut state[0], plaintext);
    for (round, linear) in lowmc.linear_layers().iter().enumerate() {
        substitute(lowmc.parameters().sboxes(), &mut state);
        state = multiply(linear, &state);
        add(&mut state[0], &lowmc.round_constants().row(round));
        let round_key = multiply(&lowmc.key_matrices()[round + 1], key);
        state.iter_mut().zip(round_key).for_each(|(share, round_key)| add(share, &round_key));
    }
    state
}

fn open([mut sum, second, third]: Shares) -> Vec<u8> {
    add(&mut sum, &second);
    add(&mut sum, &third);
    sum
}

fn main() -> Result<(), Box<dyn Error>> {
    let (lowmc, plaintext) = (Instance::new("128-128-20".parse()?), *b"sixteen bytes in");
    let mut key: Shares = from_fn(|_| vec![0; lowmc.parameters().key_len()]);
    key.iter_mut().try_for_each(|share| getrandom::fill(share))?;
    let ciphertext = open(encrypt(&lowmc, &key, &plaintext));

    // Only this check needs the whole key.
    let mut expected = plaintext;
    lowmc.encrypt(Keys::One(&open(key)), &mut expected)?;
    assert_eq!(ciphertext, expected);
    println!("Three parties and the cipher agree: {}", hex::encode(ciphertext));
    Ok(())
}
