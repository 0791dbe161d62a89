//! The parameters in which SHA-256 and SHA-512 differ (FIPS 180-4). The constants are computed, not
//! listed.

/// The word of one of the two functions.
pub(crate) trait Sha2Word: Copy + Default + 'static {
    const INITIAL: [Self; 8];
    const ROUND_CONSTANTS: &'static [Self];
    /// The three rotations of Σ0 and of Σ1.
    const BIG_SIGMA: [[u32; 3]; 2];
    /// The two rotations and the shift of σ0 and of σ1.
    const SMALL_SIGMA: [[u32; 3]; 2];

    /// The word whose bytes are the first of `bytes`, which is big-endian.
    fn from_top(bytes: u64) -> Self;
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
            fn from_top(bytes: u64) -> Self {
                (bytes >> (64 - Self::BITS)) as Self
            }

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

/// The first 64 fraction bits of a square or cube root below 8. The compiler interprets this, so it
/// is kept short: 39 bits are found one by one, which is as many as a `u128` can cube, and one step
/// of Newton's method adds the rest. The hashes' known answers check every bit.
const fn root_fraction(number: u64, degree: u32) -> u64 {
    let scaled = (number as u128) << (39 * degree);
    let (mut root, mut bit) = (0u128, 1 << 41);
    while bit != 0 {
        let trial = root | bit;
        if trial * trial * if degree == 3 { trial } else { 1 } <= scaled {
            root = trial;
        }
        bit >>= 1;
    }
    let slope = degree as u128 * root.pow(degree - 1);
    ((root << 25) + ((scaled - root.pow(degree)) << 25) / slope) as u64
}
