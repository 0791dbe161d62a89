//! Tests each kernel against `num-bigint`, on every backend and on a model of IFMA, even where a
//! batch would choose a faster kernel.

use alloc::vec::Vec;
use alloc::{format, vec};

use num_bigint::BigUint;
use tatu_simd_util::Backend;
use tatu_simd_util::digits::{DigitKernel, OnIfmaModel};
use tatu_simd_util::wiped::WipedBuffer;
use tatu_testkit::{TestRng, backends};

use super::columns::{Product, radix_for};
use super::side_by_side::{Lane, Operation, operate};
use super::{AskShape, MOST_LIMBS, Shape, Unit, across};
use crate::power::Exponent;
use crate::{Modulus, Montgomery, Multiplier, limbs};

#[derive(Clone, Copy, Debug)]
enum Tested {
    Real(Backend),
    /// On the vectors of this backend.
    Modelled(Backend),
}

impl Unit for Tested {
    fn run<K: DigitKernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Real(backend) => Unit::run(backend, kernel),
            Self::Modelled(backend) => backend.run(OnIfmaModel(kernel)),
        }
    }

    fn shape(self) -> Option<Shape> {
        match self {
            Self::Real(backend) => backend.shape(),
            Self::Modelled(_) => Some(self.run(AskShape)),
        }
    }
}

/// One unit of each shape. The model stands in for IFMA where the CPU has none.
fn units() -> Vec<(Tested, Shape)> {
    let mut units: Vec<_> = backends().into_iter().map(Tested::Real).collect();
    units.push(Tested::Modelled(Backend::detect()));
    let mut units: Vec<_> = units.into_iter().filter_map(|u| Some((u, u.shape()?))).collect();
    units.dedup_by_key(|(_, shape)| *shape);
    units
}

fn power_of_two(exponent: usize) -> BigUint {
    BigUint::from(1u8) << exponent
}

/// Moduli of `n` limbs with operands: all ones, the least modulus, zero, and then random ones.
fn samples(n: usize, count: usize) -> Vec<(Montgomery, [BigUint; 2])> {
    let mut rng = TestRng::new(&format!("lanes {n} {count}"));
    let mut random = || BigUint::from_bytes_be(&rng.bytes(8 * n));
    let sample = |index: usize| {
        let modulus = match index {
            0 => power_of_two(64 * n) - 1u8,
            1 => power_of_two(64 * (n - 1)) + 1u8,
            _ => random() | power_of_two(64 * n - index) | power_of_two(0),
        };
        let operands = match index {
            0 | 1 => [&modulus - 1u8, &modulus - 2u8],
            2 => [BigUint::ZERO, &modulus - 1u8],
            _ => [random() % &modulus, random() % &modulus],
        };
        (Montgomery::new(Modulus::from_biguint(&modulus).unwrap()).unwrap(), operands)
    };
    (0..count).map(sample).collect()
}

fn to_limbs(number: &BigUint, n: usize) -> Vec<u64> {
    let mut limbs = number.to_u64_digits();
    limbs.resize(n, 0);
    limbs
}

/// Checks `found`, which like `a` and `b` is in the limbs' form.
#[track_caller]
fn check(
    ring: &Montgomery,
    operation: Operation,
    [a, b]: &[BigUint; 2],
    exponent: &[u8],
    found: &[u64],
    unit: Tested,
) {
    let (modulus, n) = (ring.modulus().to_biguint(), found.len());
    // Both sides are multiplied by `r^(n·e)`, which saves an inverse.
    let (expected, e) = match (operation, BigUint::from_bytes_be(exponent)) {
        (Operation::Multiply, _) => (a * b, 2u8.into()),
        (Operation::Square, _) => (a * a, 2u8.into()),
        (Operation::Power, e) => (a.modpow(&e, &modulus), e),
    };
    let (radix, mut bytes) = (power_of_two(64 * n), vec![0; 8 * n]);
    limbs::write_be_bytes(found, &mut bytes);
    let found = BigUint::from_bytes_be(&bytes);
    assert!(found < modulus, "not reduced: {operation:?} of {n} limbs on {unit:?}");
    let (found, expected) = (found * radix.modpow(&e, &modulus), expected * radix);
    assert_eq!(found % &modulus, expected % &modulus, "{operation:?} of {n} limbs on {unit:?}");
}

fn check_side_by_side(unit: Tested, n: usize, count: usize, exponent_len: usize) {
    let (samples, mut rng) = (samples(n, count), TestRng::new("exponents"));
    let mut exponents: Vec<_> =
        (0..count).map(|i| rng.bytes(exponent_len >> (i % 3 / 2))).collect();
    exponents[0].fill(0xff);
    for operation in [Operation::Multiply, Operation::Square, Operation::Power] {
        let mut numbers: Vec<_> =
            samples.iter().map(|(_, pair)| pair.each_ref().map(|x| to_limbs(x, n))).collect();
        let mut lanes = Vec::new();
        for (([value, factor], (ring, _)), exponent) in
            numbers.iter_mut().zip(&samples).zip(&exponents)
        {
            lanes.push(Lane { ring: ring.constants(), value, factor, exponent });
        }
        operate(unit, operation, &mut lanes);
        for (lane, (ring, operands)) in lanes.iter().zip(&samples) {
            check(ring, operation, operands, lane.exponent, lane.value, unit);
        }
    }
}

fn check_across(unit: Tested, n: usize, exponent: &[u8]) {
    for (ring, operands) in samples(n, 4) {
        let factor = to_limbs(&operands[1], n);
        for (operation, factor) in
            [(Operation::Multiply, Some(&factor[..])), (Operation::Square, None)]
        {
            let mut value = to_limbs(&operands[0], n);
            across::multiply(unit, ring.constants(), &mut value, factor);
            check(&ring, operation, &operands, &[], &value, unit);
        }
        for kind in [Exponent::Secret(exponent), Exponent::Public(exponent)] {
            let mut value = to_limbs(&operands[0], n);
            across::raise(unit, ring.constants(), &mut value, kind);
            check(&ring, Operation::Power, &operands, exponent, &value, unit);
        }
    }
}

/// Otherwise the model, or the rows, could stand in for an instruction in every test here.
#[test]
fn each_backend_has_its_shape() {
    for backend in backends() {
        let expected = match backend.name() {
            "portable" | "sse2" | "ssse3" => None,
            "sha-ni" => "avx2".parse::<Backend>().ok().map(|_| (4, false)),
            "avx2" => Some((4, false)),
            "avx512" => Some((8, false)),
            // Every CPU with this backend has IFMA.
            "avx512-gfni" => Some((8, true)),
            _ => Some((2, false)),
        };
        assert_eq!(backend.shape().map(|shape| (shape.lanes, shape.is_split)), expected);
    }
}

/// It is small enough for an emulator.
#[test]
fn every_kernel_once() {
    for (unit, shape) in units() {
        check_side_by_side(unit, 16, shape.lanes, 2);
        if shape.is_split {
            check_across(unit, 16, &[0xc5, 0xfb]);
            [24, 32, 40].into_iter().for_each(|n| check_across(unit, n, &[0xc5]));
        }
    }
}

/// The fullest columns: digits of all ones in the modulus, the operands and the quotient.
#[test]
fn all_ones_at_the_most_digits_of_each_width() {
    for (unit, shape) in units() {
        let mut radixes: Vec<_> = (4..=MOST_LIMBS).rev().map(|n| radix_for(shape, n)).collect();
        radixes.sort_by_key(|radix| radix.width);
        radixes.dedup_by_key(|radix| radix.width);
        let widths: Vec<_> = radixes.iter().map(|radix| radix.width).collect();
        assert_eq!(widths, if shape.is_split { &[52][..] } else { &[27, 28, 29] });
        for radix in radixes {
            let (width, len) = (radix.width as usize, radix.digits * shape.lanes);
            let bits = width * radix.digits;
            let in_lanes = |number: &BigUint| {
                let digit =
                    |i| to_limbs(&(number >> (i / shape.lanes * width)), 1)[0] & radix.mask();
                WipedBuffer::from(&Vec::from_iter((0..len).map(digit))[..])
            };
            let modulus = power_of_two(bits - 4) - 1u8;
            let (ones, mu) =
                (power_of_two(bits - 2) - 1u8, WipedBuffer::from(&vec![1; shape.lanes][..]));
            // The last pair has `a·b = -1` in its low digits, which makes those of `Q` all ones.
            let odd_one = power_of_two(bits - 4) + 1u8;
            for (a, b) in [(&ones, None), (&ones, Some(&ones)), (&ones, Some(&odd_one))] {
                let (mut found, factor) = (in_lanes(a), b.map(in_lanes));
                let (quotient, digits) = (&mut WipedBuffer::zeroed(len), &in_lanes(&modulus));
                unit.run(Product {
                    radix,
                    a: &mut found,
                    b: factor.as_deref(),
                    modulus: digits,
                    mu: &mu,
                    quotient,
                });
                // `-1 / M` is `1 + R/16`.
                let product = a * b.unwrap_or(a);
                let quotient = &product * (&modulus + 2u8) % power_of_two(bits);
                let expected = in_lanes(&((product + quotient * &modulus) >> bits));
                assert_eq!(found[..], expected[..], "{radix:?} on {unit:?}");
            }
        }
    }
}

#[test]
fn every_number_of_lanes_and_width_of_window() {
    for (unit, shape) in units() {
        (1..=shape.lanes).for_each(|count| check_side_by_side(unit, 5, count, 3));
        for exponent_len in [0, 1, 8, 20, 64, 700] {
            check_side_by_side(unit, 4, shape.lanes.min(4), exponent_len);
        }
    }
}

#[test]
#[ignore = "slow"]
fn every_length() {
    for (unit, shape) in units() {
        for n in (4..=34).chain([47, 48, 64, 96, 110, 111, 127, MOST_LIMBS]) {
            check_side_by_side(unit, n, shape.lanes.min(4), 1);
            if shape.is_split && n > 6 {
                check_across(unit, n, if n % 8 == 1 { &[0] } else { &[0x9d] });
            }
        }
        if shape.is_split {
            check_across(unit, across::MOST_LIMBS, &[]);
        }
    }
}
