//! The peers `crypto-bigint` and `num-bigint`.

use crypto_bigint::modular::{FixedMontyForm, FixedMontyParams};
use crypto_bigint::{Odd, Uint, nlimbs};
use num_bigint::BigUint;

use super::job::{Implementation, Job};
use crate::Work;

/// With the crate's fixed-size type of just enough limbs.
pub(super) fn crypto_bigint(bits: usize, job: Job) -> Work {
    macro_rules! sized {
        ($($bits:literal)+) => {
            match bits {
                $($bits => job.work(bits, CryptoBigint::<{ nlimbs($bits) }>::new),)+
                _ => unreachable!("{bits} bits have no type of crypto-bigint here"),
            }
        };
    }
    sized!(256 384 521 1024 1536 2048 4096 8192 16384)
}

struct CryptoBigint<const LIMBS: usize> {
    parameters: FixedMontyParams<LIMBS>,
    byte_len: usize,
}

impl<const LIMBS: usize> CryptoBigint<LIMBS> {
    fn new(modulus: &[u8]) -> Self {
        let odd = Odd::new(Self::integer(modulus)).expect("an odd modulus");
        Self { parameters: FixedMontyParams::new_vartime(odd), byte_len: modulus.len() }
    }

    fn integer(bytes: &[u8]) -> Uint<LIMBS> {
        Uint::from_be_slice(&resized(bytes, Uint::<LIMBS>::BYTES))
    }

    fn read(&self, bytes: &[u8]) -> FixedMontyForm<LIMBS> {
        FixedMontyForm::new(&Self::integer(bytes), &self.parameters)
    }

    fn write(&self, value: &FixedMontyForm<LIMBS>) -> Vec<u8> {
        resized(value.retrieve().to_be_bytes().as_slice(), self.byte_len)
    }
}

impl<const LIMBS: usize> Implementation for CryptoBigint<LIMBS> {
    fn products(&mut self, a: &[u8], b: &[u8], count: u32) -> Vec<u8> {
        let (mut a, b) = (self.read(a), self.read(b));
        (0..count).for_each(|_| a *= &b);
        self.write(&a)
    }

    fn squares(&mut self, a: &[u8], count: u32) -> Vec<u8> {
        self.write(&self.read(a).square_repeat_vartime(count))
    }

    fn power(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        self.write(&self.read(base).pow_amm(&Self::integer(exponent)))
    }
}

/// A product and a division, or `modpow`. Neither is constant-time.
pub(super) struct NumBigint(BigUint);

impl NumBigint {
    pub(super) fn new(modulus: &[u8]) -> Self {
        Self(BigUint::from_bytes_be(modulus))
    }

    fn write(&self, value: &BigUint) -> Vec<u8> {
        resized(&value.to_bytes_be(), self.0.bits().div_ceil(8) as usize)
    }
}

impl Implementation for NumBigint {
    fn products(&mut self, a: &[u8], b: &[u8], count: u32) -> Vec<u8> {
        let [a, b] = [a, b].map(BigUint::from_bytes_be);
        self.write(&(0..count).fold(a, |a, _| a * &b % &self.0))
    }

    fn squares(&mut self, a: &[u8], count: u32) -> Vec<u8> {
        self.write(&(0..count).fold(BigUint::from_bytes_be(a), |a, _| &a * &a % &self.0))
    }

    fn power(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        let [base, exponent] = [base, exponent].map(BigUint::from_bytes_be);
        self.write(&base.modpow(&exponent, &self.0))
    }
}

/// Adds or drops leading zeros.
fn resized(bytes: &[u8], len: usize) -> Vec<u8> {
    let (mut resized, kept) = (vec![0; len], bytes.len().min(len));
    resized[len - kept..].copy_from_slice(&bytes[bytes.len() - kept..]);
    resized
}
