//! The channels of one modulus, and their constants. A *channel* holds a number's remainder modulo
//! one small prime.
//!
//! There are two bases of `l` primes each: the `m_i`, whose product is `P`, and the `m'_j`, whose
//! product is `P'`. Write `P_i` for `P / m_i`, and `P'_j` likewise. Both lists of primes end with the
//! same spare prime, and are padded with zeros. Each reduction in a channel divides by `ρ = 2^32`, so
//! a constant includes one factor of `ρ` for each reduction that it has to cancel.

use alloc::vec;
use alloc::vec::Vec;

use tatu_simd_util::ct::Mask;
use tatu_simd_util::wiped::WipedBuffer;

use super::channel::{PRIME_BITS, Prime};
use crate::{Modulus, Size, division, limbs};

/// The channels that a pass over a matrix sums at once.
pub(super) const GROUP: usize = 16;

/// A word for each channel of a base.
pub(super) type List = WipedBuffer<u64>;

/// A row of constants for each channel of a base. For each [`GROUP`] of channels in turn, it has
/// their first two constants in a word each, then their next two, and so on.
#[derive(Clone)]
pub(super) struct Matrix(pub(super) List);

impl Matrix {
    fn new(primes: &[Prime], row: impl Fn(Prime) -> Vec<u64>) -> Self {
        let pairs = primes.len().div_ceil(2);
        let mut words = List::zeroed(pairs * primes.len().next_multiple_of(GROUP));
        for (channel, &prime) in primes.iter().enumerate() {
            for (i, constant) in row(prime).into_iter().enumerate() {
                let place = (channel / GROUP * pairs + i / 2) * GROUP + channel % GROUP;
                words[place] |= constant << (i % 2 * 32);
            }
        }
        Self(words)
    }
}

#[derive(Clone)]
pub(super) struct Base {
    pub(super) primes: List,
    pub(super) mu: List,
    /// `ρ²` times the weight of each digit of a number.
    pub(super) from_digits: Matrix,
}

#[derive(Clone)]
pub(super) struct Bases {
    /// `l`.
    pub(super) len: usize,
    pub(super) padded_len: usize,
    pub(super) first: Base,
    pub(super) second: Base,
    /// `-ρ² / (M·P_i)` in the first base.
    pub(super) to_quotient: List,
    /// Each `P_i`, in the second base.
    pub(super) to_second: Matrix,
    /// `ρ² / P` and `ρ²·M / P` in the second base.
    pub(super) to_result: [List; 2],
    /// `ρ / P'_j` in the second base, and `-ρ / P'` in its spare channel.
    pub(super) to_coefficients: List,
    /// Each `ρ²·P'_j`, in the first base. In the spare channel, each `ρ² / m'_j` and then `ρ²`.
    pub(super) to_first: Matrix,
    /// `-ρ·P'` in the first base.
    pub(super) per_overflow: List,
    /// `P`, in limbs.
    pub(super) first_product: Vec<u64>,
    /// Each `P'_j`, and then `-P'`, in `n + 1` limbs each.
    pub(super) terms: Vec<u64>,
}

impl Bases {
    pub(super) fn new(modulus: &Modulus<impl Size>) -> Self {
        // A chain needs `P >= (l + 1)²·M`. That square is below 2^20, and the primes together fall
        // short of `2^(27·l)` by less than a bit.
        let len = (modulus.bits() + 21).div_ceil(PRIME_BITS as usize);
        let padded_len = (len + 1).next_multiple_of(GROUP);
        let remainder = |prime: Prime| prime.remainder(modulus.limbs());
        // This reveals which of these small primes divide the modulus. None divides a secret prime, or
        // a product of large ones, and `Rns::new` says so.
        let is_coprime = |&prime: &Prime| !Mask::equal(remainder(prime), 0).declassify();
        let primes: Vec<_> = Prime::descending().filter(is_coprime).take(2 * len + 1).collect();
        let (spare, (first, second)) = (primes[0], primes[1..].split_at(len));
        let [first_and_spare, second_and_spare] =
            [first, second].map(|base| [base, &[spare]].concat());

        let list = |primes: &[Prime], constant: &dyn Fn(Prime) -> u64| {
            let mut list = List::zeroed(padded_len);
            list.iter_mut().zip(primes).for_each(|(word, &prime)| *word = constant(prime));
            list
        };
        let base = |primes: &[Prime]| Base {
            primes: list(primes, &|m| m.0),
            mu: list(primes, &Prime::mu),
            from_digits: Matrix::new(primes, |m| {
                let next = |weight: &u64| Some((weight << PRIME_BITS) % m.0);
                core::iter::successors(Some(m.rho_vartime(2)), next).take(len).collect()
            }),
        };
        // The product of a base's primes, but for `m` itself.
        let others = |base: &[Prime], m: Prime| {
            m.product_vartime(base.iter().filter(|&&other| other != m).map(|other| other.0))
        };
        let rho_over = |exponent, base: &[Prime], m: Prime| {
            m.product_vartime([m.rho_vartime(exponent), m.inverse_vartime(others(base, m))])
        };
        Self {
            len,
            padded_len,
            first: base(&first_and_spare),
            second: base(&second_and_spare),
            to_quotient: list(first, &|m| {
                m.reduce(m.invert(remainder(m)) * (m.0 - rho_over(2, first, m)))
            }),
            to_second: Matrix::new(&second_and_spare, |m| cofactors(first, 1, m)),
            to_result: [
                list(&second_and_spare, &|m| rho_over(2, first, m)),
                list(&second_and_spare, &|m| m.reduce(remainder(m) * rho_over(2, first, m))),
            ],
            to_coefficients: list(&second_and_spare, &|m| match rho_over(1, second, m) {
                quotient if m == spare => m.0 - quotient,
                quotient => quotient,
            }),
            to_first: Matrix::new(&first_and_spare, |m| match m == spare {
                true => {
                    [cofactors(second, rho_over(2, second, m), m), vec![m.rho_vartime(2)]].concat()
                }
                false => cofactors(second, m.rho_vartime(2), m),
            }),
            per_overflow: list(first, &|m| {
                m.0 - m.product_vartime([m.rho_vartime(1), others(second, m)])
            }),
            first_product: product_in_limbs(first, len.div_ceil(2)),
            terms: terms(second, modulus),
        }
    }
}

/// Modulo `m`, and for each prime of `base`: `scale` times the product of all the others.
fn cofactors(base: &[Prime], scale: u64, m: Prime) -> Vec<u64> {
    let mut cofactors = vec![scale; base.len()];
    let (mut before, mut after) = (1, 1);
    for (i, j) in (0..base.len()).zip((0..base.len()).rev()) {
        cofactors[i] = cofactors[i] * before % m.0;
        cofactors[j] = cofactors[j] * after % m.0;
        (before, after) = (before * base[i].0 % m.0, after * base[j].0 % m.0);
    }
    cofactors
}

/// The low `len` limbs of the product of `base`.
fn product_in_limbs(base: &[Prime], len: usize) -> Vec<u64> {
    let mut product = vec![0u64; len];
    product[0] = 1;
    for prime in base {
        let mut carry = 0;
        product.iter_mut().for_each(|limb| (*limb, carry) = limb.carrying_mul(prime.0, carry));
    }
    product
}

fn terms(base: &[Prime], modulus: &Modulus<impl Size>) -> Vec<u64> {
    let len = modulus.limbs().len() + 1;
    let mut negated_product = product_in_limbs(base, len);
    limbs::negate_if(limbs::mask(true), &mut negated_product);
    let mut terms = negated_product.repeat(base.len() + 1);
    for (term, &prime) in terms.chunks_exact_mut(len).zip(base) {
        division::negated_exact_quotient(modulus.kernel(), term, &product_in_limbs(&[prime], len));
    }
    terms
}
