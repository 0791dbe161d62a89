//! How a prime's numbers are cut into digits, and the constants that follow from the cut.

use tatu_modmul::fields::{self, Field};

/// The most digits that a number has, and the most quotient digits of a reduction.
pub(super) const MOST_DIGITS: usize = 19;

/// A prime that is one less than a short sum of signed powers of two.
pub(crate) trait SparsePrime: Field {
    /// The exponents of `p + 1`, ascending, each with its sign.
    const POWERS: &[(usize, i64)];
    /// The bits of the number that each of the scalar code's limbs holds.
    const LIMB_BITS: usize = 64;
}

impl SparsePrime for fields::P256 {
    const POWERS: &[(usize, i64)] = &[(96, 1), (192, 1), (224, -1), (256, 1)];
}

impl SparsePrime for fields::P384 {
    const POWERS: &[(usize, i64)] = &[(32, 1), (96, -1), (128, -1), (384, 1)];
}

impl SparsePrime for fields::P521 {
    const POWERS: &[(usize, i64)] = &[(521, 1)];
    const LIMB_BITS: usize = 58;
}

/// The cut of a prime's numbers for one kind of multiplier.
#[derive(Clone, Copy)]
pub(super) struct Radix {
    /// The bits of a digit.
    pub(super) width: usize,
    pub(super) digits: usize,
    /// The quotient digits of a reduction, so that Montgomery's `R` is `2^(width·rounds)`.
    pub(super) rounds: usize,
    /// `p + 1` as signed digits, each with its place. Unused entries have the digit 0.
    pub(super) terms: [(usize, i64); 4],
}

impl Radix {
    /// `is_split` says that the multiplier is IFMA, whose digits have 52 bits. Otherwise a digit is
    /// as wide as lets a column of products fit in 64 bits.
    pub(super) const fn of<F: SparsePrime>(is_split: bool) -> Self {
        let width = match (is_split, F::BITS) {
            (true, _) => 52,
            (false, ..=256) => 29,
            (false, _) => 28,
        };
        let digits = F::BITS.div_ceil(width);
        // With `R` at least 256 times the prime, a product of two small multiples of the prime is
        // little more than the prime. P-256 needs one more round for that.
        let rounds = (F::BITS + 8).div_ceil(width);
        let (mut terms, mut count, mut i) = ([(0, 0); 4], 0, 0);
        while i < F::POWERS.len() {
            let (exponent, sign) = F::POWERS[i];
            if count == 0 || terms[count - 1].0 != exponent / width {
                count += 1;
            }
            terms[count - 1] =
                (exponent / width, terms[count - 1].1 + (sign << (exponent % width)));
            i += 1;
        }
        // A negative digit borrows from a neighbour above it, where there is one.
        while count > 1 {
            count -= 1;
            let ((place, digit), (above, lender)) = (terms[count - 1], terms[count]);
            if digit < 0 && above == place + 1 && lender > 1 {
                (terms[count - 1].1, terms[count].1) = (digit + (1 << width), lender - 1);
            }
        }
        Self { width, digits, rounds, terms }
    }

    pub(super) const fn mask(self) -> u64 {
        (1 << self.width) - 1
    }

    pub(super) const fn has_negative_term(self) -> bool {
        let [(_, a), (_, b), (_, c), (_, d)] = self.terms;
        a < 0 || b < 0 || c < 0 || d < 0
    }

    /// `multiple` times the prime, in digits from which any number can be subtracted with no borrow
    /// if it is smaller and its digits are below `units·2^width`.
    pub(super) const fn bias(self, multiple: u64, units: u64) -> [u64; MOST_DIGITS] {
        let (mut digits, mut carry, mut place) = ([0; MOST_DIGITS], -(multiple as i64), 0);
        while place < self.digits {
            let mut i = 0;
            while i < self.terms.len() {
                carry +=
                    if self.terms[i].0 == place { self.terms[i].1 * multiple as i64 } else { 0 };
                i += 1;
            }
            // Each digit borrows `units` from the one above it.
            let own = if place + 1 < self.digits {
                (carry as u64 & self.mask()) + (units << self.width)
            } else {
                carry as u64
            };
            digits[place] = if place > 0 { own - units } else { own };
            (carry, place) = (carry >> self.width, place + 1);
        }
        digits
    }
}
