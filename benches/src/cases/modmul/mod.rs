//! Arithmetic modulo a pseudo-random odd number. A pass reads its operands from bytes, works through
//! a chain in which each product needs the one before, and writes bytes. The modulus's constants
//! are set up beforehand on every side.

mod batch;
#[cfg(feature = "peers")]
mod crates;
#[cfg(feature = "peers")]
mod gmp;
#[cfg(feature = "peers")]
mod openssl;
mod ours;
mod table;

use std::hint::black_box;

use sha2::{Digest, Sha256};

pub use table::ModmulRow;

use crate::{Case, Work};

pub(super) fn cases() -> Vec<Case> {
    let products = [256, 384, 521, 1024, 1536, 2048, 4096, 8192, 16384];
    let mut cases = Vec::new();
    for bits in products {
        cases.push(case(bits, Job::Multiply));
        if matches!(bits, 2048 | 4096) {
            cases.extend([case(bits, Job::Square), case(bits, Job::Power)]);
        }
        if bits == 2048 {
            cases.push(case(bits, Job::PublicPower));
        }
        if matches!(bits, 1024 | 2048 | 4096) {
            cases.push(batch::case(bits));
        }
        if bits >= 4096 {
            let threaded = Case::new(format!("modmul/{bits}/mul/2t"), move |backend| {
                Job::Multiply.work(bits, |modulus| ours::automatic(modulus, backend))
            });
            cases.push(threaded.standing_for(Job::Multiply.operations(bits)));
        }
    }
    cases
}

fn case(bits: usize, job: Job) -> Case {
    let name = format!("modmul/{bits}/{}", job.name());
    let case = Case::new(name, move |backend| job.work(bits, |m| ours::montgomery(m, backend)));
    #[cfg(feature = "peers")]
    let case = with_peers(case, bits, job);
    case.standing_for(job.operations(bits))
}

#[cfg(feature = "peers")]
fn with_peers(mut case: Case, bits: usize, job: Job) -> Case {
    case.add_peer("openssl", move || job.work(bits, openssl::OpenSsl::new));
    case.add_peer("num-bigint", move || job.work(bits, crates::NumBigint::new));
    if let Job::PublicPower = job {
        return case;
    }
    case.add_peer("gmp", move || job.work(bits, gmp::Gmp::constant_time));
    if bits >= 8192 {
        case.add_peer("gmp-vartime", move || job.work(bits, gmp::Gmp::vartime));
    }
    case.add_peer("crypto-bigint", move || crates::crypto_bigint(bits, job));
    case
}

/// Arithmetic by one modulus. Numbers are big-endian, and as long as the modulus.
trait Implementation: Send + 'static {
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
enum Job {
    Multiply,
    Square,
    Power,
    /// To an exponent of 256 bits.
    ShortPower,
    /// To the exponent 65,537.
    PublicPower,
}

impl Job {
    fn name(self) -> &'static str {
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
    fn operations(self, bits: usize) -> u32 {
        match self {
            Self::Power | Self::ShortPower | Self::PublicPower => 1,
            _ if bits <= 2048 => 1024,
            _ => 256,
        }
    }

    fn work<I: Implementation>(self, bits: usize, set_up: impl FnOnce(&[u8]) -> I) -> Work {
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
fn numbers(label: &str, bits: usize) -> [Vec<u8>; 3] {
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
