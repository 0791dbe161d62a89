//! Arithmetic modulo a prime of `n` limbs, on public numbers. An element `x` is kept as `x·2^(64n)`,
//! which is the form that `tatu-modmul`'s saturated fields use.

use crate::entry::{bit, bit_length};

/// Limbs, the lowest first.
pub(crate) type Element = Vec<u64>;

pub(crate) struct Field {
    pub(crate) prime: Vec<u64>,
    /// `-1 / p` modulo 2^64.
    mu: u64,
    /// `2^(128n)` modulo `p`.
    entry_factor: Element,
}

impl Field {
    pub(crate) fn new(prime: Vec<u64>) -> Self {
        // Each step of Newton's method doubles the number of correct bits.
        let step = |x: u64, _| x.wrapping_mul(x.wrapping_mul(prime[0]).wrapping_add(2));
        let (mu, mut power) = ((0..6).fold(1, step), vec![0; prime.len()]);
        let field = Self { prime, mu, entry_factor: Vec::new() };
        power[0] = 1;
        for _ in 0..128 * power.len() {
            power = field.add(&power, &power);
        }
        Self { entry_factor: power, ..field }
    }

    /// The element for a plain number.
    pub(crate) fn enter(&self, plain: &[u64]) -> Element {
        self.multiply(&self.entry_factor, plain)
    }

    /// The plain number of an element.
    pub(crate) fn leave(&self, a: &[u64]) -> Vec<u64> {
        self.multiply(a, &[1])
    }

    pub(crate) fn add(&self, a: &[u64], b: &[u64]) -> Element {
        let (sum, carry) = add_multiple(a, b, 1);
        self.reduce_once(sum, carry)
    }

    pub(crate) fn subtract(&self, a: &[u64], b: &[u64]) -> Element {
        let (difference, carry) = add_multiple(a, b, -1);
        if carry < 0 { add_multiple(&difference, &self.prime, 1).0 } else { difference }
    }

    /// `b` may have fewer limbs than the prime.
    pub(crate) fn multiply(&self, a: &[u64], b: &[u64]) -> Element {
        let n = self.prime.len();
        let mut wide = vec![0; 2 * n + 1];
        for i in 0..n {
            add_row(&mut wide[i..], a, b.get(i).copied().unwrap_or(0));
            let factor = wide[i].wrapping_mul(self.mu);
            add_row(&mut wide[i..], &self.prime, factor);
        }
        self.reduce_once(wide[n..2 * n].to_vec(), wide[2 * n].into())
    }

    /// `base` to the power of `exponent` without its lowest `skipped` bits.
    pub(crate) fn power(&self, base: &[u64], exponent: &[u64], skipped: usize) -> Element {
        (skipped..bit_length(exponent)).rev().fold(self.enter(&[1]), |power, place| {
            let square = self.multiply(&power, &power);
            if bit(exponent, place) { self.multiply(&square, base) } else { square }
        })
    }

    /// By Fermat's little theorem.
    pub(crate) fn invert(&self, a: &[u64]) -> Element {
        let mut two = vec![0; a.len()];
        two[0] = 2;
        self.power(a, &add_multiple(&self.prime, &two, -1).0, 0)
    }

    /// Reduces a number below `2p`, whose top bit is `carry`.
    fn reduce_once(&self, low: Vec<u64>, carry: i128) -> Element {
        let (difference, borrow) = add_multiple(&low, &self.prime, -1);
        if carry + borrow < 0 { low } else { difference }
    }
}

/// `a + sign·b`, and the carry out of it.
fn add_multiple(a: &[u64], b: &[u64], sign: i128) -> (Vec<u64>, i128) {
    let (mut sum, mut carry) = (a.to_vec(), 0);
    for i in 0..sum.len() {
        carry += sum[i] as i128 + sign * b[i] as i128;
        (sum[i], carry) = (carry as u64, carry >> 64);
    }
    (sum, carry)
}

/// Adds `limbs * factor` to `sum`. Build scripts are not optimised, and there a `while` loop is
/// several times as fast as an iterator.
fn add_row(sum: &mut [u64], limbs: &[u64], factor: u64) {
    let (mut i, mut carry) = (0, 0);
    while i < limbs.len() || carry != 0 {
        let limb = if i < limbs.len() { limbs[i] } else { 0 };
        carry += sum[i] as u128 + limb as u128 * factor as u128;
        (sum[i], carry, i) = (carry as u64, carry >> 64, i + 1);
    }
}
