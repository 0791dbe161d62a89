//! Testing for a prime, and square roots modulo one.

use shake::Shake128;
use shake::digest::{ExtendableOutput, Update, XofReader};
use subtle::ConstantTimeEq;
use tatu_modmul::{Multiplier, Residue};
use tatu_simd_util::wiped::with_scratch;

use super::bytes::{bit, shift_right, with_bytes_of};

/// A composite passes each with a chance of about a quarter at most.
const ROUNDS: usize = 64;

/// The Miller-Rabin test. The bases are hashes of the modulus, so nobody can fit one to them.
pub(super) fn is_probable_prime_vartime(ring: &impl Multiplier) -> bool {
    if !ring.modulus().is_odd() {
        return ring.modulus().bits() == 2;
    }
    let (one, minus_one, twos) = (ring.one(), -ring.one(), twos(ring));
    let mut bases = with_bytes_of(&minus_one, |bytes| {
        Shake128::default().chain(b"tatu-ecc prime test").chain(bytes).finalize_xof()
    });
    (0..ROUNDS).all(|_| {
        let base = with_scratch(ring.modulus().byte_len() + 16, |bytes| {
            bases.read(bytes);
            ring.reduce(bytes)
        });
        let mut power = power_by_top_bits(&base, twos);
        base == ring.zero()
            || power == one
            || (0..twos).any(|_| {
                let is_minus_one = power == minus_one;
                power.square_in_place();
                is_minus_one
            })
    })
}

/// The constants of Tonelli and Shanks's method, for an odd prime `p`.
pub(super) struct SquareRoots<'f, M: Multiplier> {
    /// `p - 1` is `2^twos` times an odd number.
    twos: usize,
    /// An element of order `2^twos`.
    root_of_unity: Residue<'f, M>,
}

impl<'f, M: Multiplier> SquareRoots<'f, M> {
    pub(super) fn new(field: &'f M) -> Self {
        let (twos, mut non_square) = (twos(field), -field.one());
        if twos == 1 {
            return Self { twos, root_of_unity: non_square };
        }
        while power_by_top_bits(&non_square, 1) == field.one() {
            non_square -= field.one();
        }
        Self { twos, root_of_unity: power_by_top_bits(&non_square, twos) }
    }

    /// A root of `square` if it has one, in a time that depends only on the prime.
    pub(super) fn candidate(&self, square: &Residue<'f, M>) -> Residue<'f, M> {
        let (one, power) = (square.multiplier().one(), power_by_top_bits(square, self.twos + 1));
        let mut root = square * &power;
        let (mut error, mut unit) = (power * &root, self.root_of_unity.clone());
        // `root^2 = square·error`. The order of `unit` is `2^i`, and that of `error` is less.
        for i in (2..=self.twos).rev() {
            let mut sign = error.clone();
            (2..i).for_each(|_| sign.square_in_place());
            let is_negative = !sign.ct_eq(&one);
            root.conditional_assign(&(&root * &unit), is_negative);
            unit.square_in_place();
            error.conditional_assign(&(&error * &unit), is_negative);
        }
        root
    }
}

/// How often 2 divides one less than the modulus.
fn twos(ring: &impl Multiplier) -> usize {
    with_bytes_of(&-ring.one(), |bytes| (0..).take_while(|&place| bit(bytes, place) == 0).count())
}

/// `base` to the power of `(modulus - 1) >> dropped`.
fn power_by_top_bits<'f, M: Multiplier>(base: &Residue<'f, M>, dropped: usize) -> Residue<'f, M> {
    with_bytes_of(&-base.multiplier().one(), |exponent| {
        shift_right(exponent, dropped);
        base.pow(exponent)
    })
}
