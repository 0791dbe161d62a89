//! Arithmetic modulo a small prime `m` in each lane, by Montgomery's method with `ρ = 2^32`.

use tatu_simd_util::digits::Widening;
use tatu_simd_util::{Portable, Simd, Vector};

use crate::limbs;

pub(super) const PRIME_BITS: u32 = 27;

/// As many channels as a vector has lanes.
#[derive(Clone, Copy)]
pub(super) struct Channels<S: Simd> {
    pub(super) simd: S,
    pub(super) primes: S::U64,
    /// `-1 / m` modulo `ρ`.
    pub(super) mu: S::U64,
}

impl<S: Simd> Channels<S> {
    #[inline(always)]
    fn product(self, a: S::U64, b: S::U64) -> S::U64 {
        S::U64::splat(self.simd, 0).add_product(a, b)
    }

    /// `value / ρ` modulo `m`, which is below `value / ρ + m`.
    #[inline(always)]
    pub(super) fn reduce(self, value: S::U64) -> S::U64 {
        value.add_product(self.product(value, self.mu), self.primes).shift_right(32)
    }

    /// `a·b / ρ` modulo `m`, which is below `a·b / ρ + m`.
    #[inline(always)]
    pub(super) fn multiply(self, a: S::U64, b: S::U64) -> S::U64 {
        self.reduce(self.product(a, b))
    }

    /// Brings `value` below `m`, from below `2m`.
    #[inline(always)]
    pub(super) fn correct(self, value: S::U64) -> S::U64 {
        let minus_one = S::U64::splat(self.simd, u64::MAX);
        let difference = value.wrapping_add(self.primes.wrapping_add(minus_one) ^ minus_one);
        difference.add_product(difference.shift_right(63), self.primes)
    }
}

/// One channel, for setting up. Methods with `vartime` in their name divide, and are for public values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Prime(pub(super) u64);

impl Prime {
    /// The primes below `2^PRIME_BITS`, from the largest down.
    pub(super) fn descending() -> impl Iterator<Item = Self> {
        let is_prime = |&odd: &u32| (3..=odd.isqrt()).step_by(2).all(|factor| odd % factor != 0);
        (3..1 << PRIME_BITS).rev().step_by(2).filter(is_prime).map(|prime| Self(prime.into()))
    }

    pub(super) fn mu(self) -> u64 {
        limbs::invert_word(self.0).wrapping_neg()
    }

    /// `value / ρ`, fully reduced, for a value below `m·ρ`.
    pub(super) fn reduce(self, value: u64) -> u64 {
        let [primes, mu, value] =
            [self.0, self.mu(), value].map(|word| Vector::splat(Portable, word));
        let channel = Channels { simd: Portable, primes, mu };
        channel.correct(channel.reduce(value)).lanes()[0]
    }

    /// `number·ρ`, in constant time.
    pub(super) fn remainder(self, number: &[u64]) -> u64 {
        let halves = number.iter().flat_map(|limb| [limb & 0xffff_ffff, limb >> 32]);
        let scaled = halves.fold(0, |below, half| self.reduce(below + half));
        self.reduce(scaled * self.rho_vartime(2 * number.len() as u64 + 2))
    }

    /// `ρ / x` from `x·ρ`, by Fermat's theorem, in constant time.
    pub(super) fn invert(self, scaled: u64) -> u64 {
        (0..PRIME_BITS).rev().fold(self.rho_vartime(1), |power, bit| {
            let square = self.reduce(power * power);
            if (self.0 - 2) >> bit & 1 == 1 { self.reduce(square * scaled) } else { square }
        })
    }

    /// Each factor must be below `ρ`.
    pub(super) fn product_vartime(self, factors: impl IntoIterator<Item = u64>) -> u64 {
        factors.into_iter().fold(1, |product, factor| product * factor % self.0)
    }

    pub(super) fn inverse_vartime(self, value: u64) -> u64 {
        self.reduce(self.invert((value << 32) % self.0))
    }

    /// `ρ^exponent`.
    pub(super) fn rho_vartime(self, exponent: u64) -> u64 {
        self.product_vartime((0..exponent).map(|_| (1 << 32) % self.0))
    }
}
