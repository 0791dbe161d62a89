//! What tells SHA-256 from SHA-512 (FIPS 180-4). The constants are derived, not listed.

/// The word of one of the two functions.
pub(crate) trait Sha2Word: Copy + Default + 'static {
    const INITIAL: [Self; 8];
    const ROUND_CONSTANTS: &'static [Self];
    /// The three rotations of Σ0 and of Σ1.
    const BIG_SIGMA: [[u32; 3]; 2];
    /// The two rotations and the shift of σ0 and of σ1.
    const SMALL_SIGMA: [[u32; 3]; 2];

    /// Replaces the word's first bytes with those of `bytes`, as far as both reach.
    fn overwritten(self, bytes: &[u8]) -> Self;
    /// Writes the word's first bytes over those of `bytes`, as far as both reach.
    fn write(self, bytes: &mut [u8]);
}

macro_rules! sha2_word {
    ($Word:ty, $rounds:literal, $big_sigma:expr, $small_sigma:expr) => {
        impl Sha2Word for $Word {
            const INITIAL: [Self; 8] = sha2_word!(@fractions $Word, 2, 8);
            const ROUND_CONSTANTS: &'static [Self] = &sha2_word!(@fractions $Word, 3, $rounds);
            const BIG_SIGMA: [[u32; 3]; 2] = $big_sigma;
            const SMALL_SIGMA: [[u32; 3]; 2] = $small_sigma;

            #[inline(always)]
            fn overwritten(self, bytes: &[u8]) -> Self {
                if let Some(whole) = bytes.first_chunk() {
                    return Self::from_be_bytes(*whole);
                }
                let mut word = self.to_be_bytes();
                word[..bytes.len()].copy_from_slice(bytes);
                Self::from_be_bytes(word)
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                match bytes.first_chunk_mut() {
                    Some(whole) => *whole = self.to_be_bytes(),
                    None => bytes.copy_from_slice(&self.to_be_bytes()[..bytes.len()]),
                }
            }
        }
    };
    // The leading fraction bits of the `degree`th roots of the first `count` primes.
    (@fractions $Word:ty, $degree:literal, $count:literal) => {{
        let mut words = [0; $count];
        let (mut i, mut prime) = (0, 1);
        while i < $count {
            prime = next_prime(prime);
            words[i] = (root_fraction(prime, $degree) >> (64 - <$Word>::BITS)) as $Word;
            i += 1;
        }
        words
    }};
}

sha2_word!(u32, 64, [[2, 13, 22], [6, 11, 25]], [[7, 18, 3], [17, 19, 10]]);
sha2_word!(u64, 80, [[28, 34, 39], [14, 18, 41]], [[1, 8, 7], [19, 61, 6]]);

const fn next_prime(after: u64) -> u64 {
    let (mut candidate, mut divisor) = (after + 1, 2);
    while divisor * divisor <= candidate {
        (candidate, divisor) =
            if candidate % divisor == 0 { (candidate + 1, 2) } else { (candidate, divisor + 1) };
    }
    candidate
}

/// The first 64 fraction bits of a square or cube root below 8, found bit by bit.
const fn root_fraction(number: u64, degree: usize) -> u64 {
    let mut root = 0u128;
    let mut bit = 1 << 66;
    while bit != 0 {
        if integer_part_of_power(root | bit, degree) < number {
            root |= bit;
        }
        bit >>= 1;
    }
    root as u64
}

/// `floor((fixed_point / 2^64) ^ degree)`, for a degree of 3 at most.
const fn integer_part_of_power(fixed_point: u128, degree: usize) -> u64 {
    let (whole, fraction) = (fixed_point >> 64, fixed_point as u64 as u128);
    let mut limbs = [1u64, 0, 0, 0];
    let mut step = 0;
    while step < degree {
        let (mut i, mut carry) = (0, 0);
        while i < 4 {
            let low = limbs[i] as u128 * fraction + carry as u64 as u128;
            carry = (carry >> 64) + (low >> 64) + limbs[i] as u128 * whole;
            limbs[i] = low as u64;
            i += 1;
        }
        step += 1;
    }
    limbs[degree]
}
