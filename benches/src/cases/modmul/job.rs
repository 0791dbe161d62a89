//! The work that every side of a comparison does, and the numbers that it is given.

use std::hint::black_box;

use sha2::{Digest, Sha256};

use crate::Work;

/// Arithmetic by one modulus. Numbers are big-endian, and as long as the modulus.
pub(super) trait Implementation: Send + 'static {
    /// `a·b^count`, by `count` products.
    fn products(&mut self, a: &[u8], b: &[u8], count: u32) -> Vec<u8>;
    /// `a`, squared `count` times.
    fn squares(&mut self, a: &[u8], count: u32) -> Vec<u8>;
    fn power(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8>;
    /// A power whose time may show its exponent.
    fn power_vartime(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        self.power(base, exponent)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Job {
    Multiply,
    Square,
    Power,
    /// To an exponent of 256 bits.
    ShortPower,
    /// To the exponent 65,537.
    PublicPower,
}

impl Job {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Multiply => "mul",
            Self::Square => "sqr",
            Self::Power => "pow",
            Self::ShortPower => "pow-256",
            Self::PublicPower => "pow-65537",
        }
    }

    /// A chain is long enough to dwarf its three conversions, and short enough to fit between
    /// bursts of noise.
    pub(super) fn operations(self, bits: usize) -> u32 {
        match self {
            Self::Power | Self::ShortPower | Self::PublicPower => 1,
            _ if bits <= 2048 => 1024,
            _ => 256,
        }
    }

    pub(super) fn work<I: Implementation>(
        self,
        bits: usize,
        set_up: impl FnOnce(&[u8]) -> I,
    ) -> Work {
        let [modulus, a, b] = numbers("", bits);
        let (mut side, count) = (set_up(&modulus), self.operations(bits));
        Work::repeating(move || match self {
            Self::Multiply => side.products(black_box(&a), black_box(&b), count),
            Self::Square => side.squares(black_box(&a), count),
            Self::Power => side.power(black_box(&a), black_box(&b)),
            Self::ShortPower => side.power(black_box(&a), black_box(&[0xa6; 32])),
            Self::PublicPower => side.power_vartime(black_box(&a), black_box(&[1, 0, 1])),
        })
    }
}

/// An odd modulus and two numbers below it, which depend on `label`.
pub(super) fn numbers(label: &str, bits: usize) -> [Vec<u8>; 3] {
    let [mut modulus, a, b] = [("modulus", 0b11), ("a", 0b01), ("b", 0b10)]
        .map(|(name, top)| number(&format!("{label}{name}"), bits, top));
    *modulus.last_mut().expect("it is not empty") |= 1;
    [modulus, a, b]
}

/// A pseudo-random number of `bits` bits, of which the highest two are `top`.
fn number(label: &str, bits: usize, top: u16) -> Vec<u8> {
    let blocks = (0u32..).flat_map(|index| Sha256::digest(format!("{label} {bits} {index}")));
    let mut bytes: Vec<u8> = blocks.take(bits.div_ceil(8)).collect();
    let head = bytes.first_chunk_mut().expect("it has two bytes");
    let unused = bits.next_multiple_of(8) - bits;
    *head = ((top << 14 | u16::from_be_bytes(*head) >> 2) >> unused).to_be_bytes();
    bytes
}
