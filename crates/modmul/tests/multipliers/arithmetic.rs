//! Every operation at every size, on extreme moduli and operands.

use num_bigint::BigUint;
use rayon::prelude::*;
use tatu_modmul::{Barrett, Dynamic, Fixed, Modulus, Montgomery, Multiplier, Size};
use tatu_testkit::{TestRng, backends};

use crate::numbers::{moduli, operands, power_of_two, random, random_modulus, worst_for_barrett};
use crate::oracle::multipliers;

/// Extreme operands, and those that Montgomery's form stores as extreme ones.
fn operand_sets(rng: &mut TestRng, modulus: &BigUint) -> Vec<Vec<BigUint>> {
    let plain = operands(rng, modulus);
    if !modulus.bit(0) {
        return vec![plain];
    }
    let half: BigUint = (modulus + 1u8) >> 1;
    let unscale = half.modpow(&(64 * modulus.iter_u64_digits().len()).into(), modulus);
    vec![plain.iter().map(|stored| stored * &unscale % modulus).collect(), plain]
}

fn check_everything<Z: Size + 'static>(limbs: usize) {
    let mut rng = TestRng::new(&format!("everything {limbs}"));
    for modulus in moduli(&mut rng, limbs) {
        let sets = operand_sets(&mut rng, &modulus);
        let any = random(&mut rng, limbs) % &modulus;
        for multiplier in multipliers::<Z>(&modulus) {
            for set in &sets {
                for (index, a) in set.iter().enumerate() {
                    multiplier.check_single(a);
                    set[index..].iter().for_each(|b| multiplier.check_pair(a, b));
                    multiplier.check_pair(&any, a);
                }
            }
            multiplier.check_inverse(&any);
            multiplier.check_inverse(&(&modulus - 1u8));
            multiplier.check_power(&any, &rng.bytes(3));
            multiplier.check_reduction(&vec![0xff; 16 * limbs + 3]);
        }
    }
}

/// Otherwise the portable kernel could stand in for the assembly in every test here.
#[test]
fn each_backend_has_its_kernel() {
    for backend in backends() {
        let expected = match backend.name() {
            _ if cfg!(tatu_umaal) => "umaal",
            "portable" => "portable",
            _ if cfg!(target_arch = "aarch64") => "umulh",
            _ if backend.has_adx() => "adx",
            _ => "portable",
        };
        let modulus = Modulus::<Dynamic>::from_be_bytes(&[101]).unwrap().with_backend(backend);
        assert_eq!(modulus.kernel_name(), expected, "on {backend}");
    }
    // Only the caller knows whether the build script should have found `umaal`.
    if let Ok(expected) = std::env::var("TATU_EXPECT_UMAAL") {
        assert_eq!(cfg!(tatu_umaal).to_string(), expected);
    }
    // No backend's name tells whether an emulated CPU has ADX.
    if let Ok(expected) = std::env::var("TATU_EXPECT_ADX") {
        assert_eq!(tatu_modmul::Backend::detect().has_adx().to_string(), expected);
    }
}

#[test]
#[ignore = "slow"]
fn every_limb_count_to_40() {
    (1..=40usize).into_par_iter().for_each(check_everything::<Dynamic>);
}

/// The modulus chooses the kernel, and the type only stores the limbs. So a few types serve every length
/// that has a kernel of its own: each when it is full, and two with limbs to spare.
#[test]
fn fixed_sizes() {
    check_everything::<Fixed<1>>(1);
    check_everything::<Fixed<4>>(4);
    (1..=9).for_each(check_everything::<Fixed<9>>);
    [16, 33].into_iter().for_each(check_everything::<Fixed<33>>);
}

/// Around the sizes at which a method takes over or Karatsuba gains a level, up to the limit.
#[test]
#[ignore = "slow"]
fn large_sizes() {
    let sizes = [
        47, 48, 63, 64, 65, 79, 80, 96, 127, 128, 129, 191, 192, 193, 255, 256, 257, 515, 2047,
        2048,
    ];
    sizes.into_par_iter().for_each(|limbs| {
        let mut rng = TestRng::new(&format!("large {limbs}"));
        let mut moduli = vec![power_of_two(64 * limbs) - 1u8, random_modulus(&mut rng, limbs)];
        if limbs < 1000 {
            let least = power_of_two(64 * (limbs - 1));
            moduli.extend([worst_for_barrett(limbs), &least + 1u8, &moduli[1] - 1u8, least]);
        }
        for modulus in moduli {
            let mut operands = operands(&mut rng, &modulus);
            let any = operands.pop().unwrap();
            if limbs > 1000 {
                operands = vec![&modulus - 1u8];
            }
            for multiplier in multipliers::<Dynamic>(&modulus) {
                multiplier.check_single(&any);
                for (a, b) in operands.iter().zip(operands.iter().rev()) {
                    multiplier.check_single(a);
                    multiplier.check_pair(a, b);
                    multiplier.check_pair(a, &any);
                }
                if limbs < 300 {
                    multiplier.check_power(&any, &rng.bytes(1));
                    multiplier.check_reduction(&rng.bytes(17 * limbs));
                }
                if limbs < 100 {
                    multiplier.check_inverse(&any);
                }
            }
        }
    });
}

#[test]
fn inversion_at_the_largest_size() {
    let modulus = power_of_two(131_072) - 1u8;
    // Two is a unit, and so is each of its powers.
    multipliers::<Dynamic>(&modulus).pop().unwrap().check_inverse(&power_of_two(77_777));
}

#[test]
fn tiny_moduli_exhaustively() {
    for modulus in 2..=36u8 {
        let values: Vec<_> = (0..modulus).map(BigUint::from).collect();
        for multiplier in multipliers::<Fixed<1>>(&modulus.into()) {
            for a in &values {
                multiplier.check_single(a);
                multiplier.check_inverse(a);
                multiplier.check_power(a, &[modulus - 1]);
                values.iter().for_each(|b| multiplier.check_pair(a, b));
            }
        }
    }
}

/// Random operands leave Barrett's quotient two short about once in 2^64 products.
#[test]
fn barretts_last_correction() {
    for limbs in 4..=40 {
        let modulus = worst_for_barrett(limbs);
        // The product is just above a multiple of the modulus, and its ignored limbs are large.
        let (a, b) = (&modulus - 1u8, &modulus - 1u8 - power_of_two(32 * limbs - 65));
        let product = &a * &b;
        let reciprocal = power_of_two(128 * limbs) / &modulus;
        let estimate = ((&product >> (64 * (limbs - 1))) * reciprocal) >> (64 * (limbs + 1));
        assert_eq!(product / &modulus - estimate, 2u8.into(), "{limbs} limbs miss the case");
        for multiplier in multipliers::<Dynamic>(&modulus) {
            multiplier.check_pair(&a, &b);
        }
    }
}

/// Montgomery's sum is below twice the modulus. Where the top limb is all ones, random operands
/// never leave it between the modulus and the carry; where it is 1, they never leave it unreduced.
#[test]
fn montgomerys_last_correction() {
    let mut rng = TestRng::new("last correction");
    for limbs in (1..=40).chain([64, 128, 256]) {
        let radix = power_of_two(64 * limbs);
        let top_limb_one = (limbs > 2).then(|| (&radix >> 64) + 189u8);
        for modulus in [&radix - 189u8].into_iter().chain(top_limb_one) {
            let (unscale, mu) =
                (radix.modinv(&modulus).unwrap(), &radix - modulus.modinv(&radix).unwrap());
            // The stored forms are `a` and `b`, and their product's is `excess`.
            for excess in [1u8, 2] {
                let (a, b) = (0..100)
                    .map(|_| random(&mut rng, limbs) % &modulus)
                    .filter_map(|a| Some((a.modinv(&modulus)? * &radix * excess % &modulus, a)))
                    .find(|(a, b)| {
                        (a * b + a * b * &mu % &radix * &modulus) / &radix == &modulus + excess
                    })
                    .expect("operands that reach the case");
                for multiplier in multipliers::<Dynamic>(&modulus) {
                    multiplier.check_pair(&(&a * &unscale % &modulus), &(&b * &unscale % &modulus));
                }
            }
        }
    }
}

/// Before its correction such a product is exactly a multiple of the modulus.
#[test]
fn zero_divisors() {
    let mut rng = TestRng::new("zero divisors");
    for limbs in 1..=20 {
        for twos in [0, 1, 64, 67] {
            let (p, q) = (random_modulus(&mut rng, limbs), random_modulus(&mut rng, limbs) << twos);
            for multiplier in multipliers::<Dynamic>(&(&p * &q)) {
                multiplier.check_pair(&p, &q);
                for value in [&p, &q, &BigUint::ZERO, &power_of_two(1), &(&p + &q)] {
                    multiplier.check_inverse(value);
                }
            }
        }
    }
}

#[test]
fn exponents_of_any_length() {
    let mut rng = TestRng::new("exponents");
    let mut exponents = vec![vec![], vec![0], vec![0; 40], vec![1], vec![0, 0, 2], vec![0xff; 33]];
    exponents.push(vec![0, 1, 0, 1]);
    exponents.push([vec![0x80], vec![0; 32]].concat());
    exponents.extend([1, 2, 5, 7, 8, 9, 16, 31, 64, 129, 256, 700].map(|len| rng.bytes(len)));
    for limbs in [1, 4, 6, 9, 17] {
        let odd = random_modulus(&mut rng, limbs);
        for modulus in [&odd - 1u8, odd] {
            let base = random(&mut rng, limbs) % &modulus;
            for multiplier in multipliers::<Dynamic>(&modulus) {
                exponents.iter().for_each(|exponent| multiplier.check_power(&base, exponent));
                exponents[..4].iter().for_each(|zero| multiplier.check_power(&BigUint::ZERO, zero));
            }
        }
    }
}

/// Its steps stay below `r^n` but not below the modulus, by most where that has a short top limb.
#[test]
fn lazy_powers() {
    let mut rng = TestRng::new("lazy");
    for limbs in [13, 16, 32, 129] {
        for modulus in moduli(&mut rng, limbs).into_iter().filter(|modulus| modulus.bit(0)).take(4)
        {
            let montgomery = multipliers::<Dynamic>(&modulus).pop().unwrap();
            for base in [&modulus - 1u8, random(&mut rng, limbs) % &modulus] {
                montgomery.check_power(&base, &rng.bytes(16));
            }
        }
        let all_ones = power_of_two(64 * limbs) - 1u8;
        let montgomery = multipliers::<Dynamic>(&all_ones).pop().unwrap();
        montgomery.check_power(&(&all_ones - 2u8), &[0xff; 16]);
        montgomery.check_power(&BigUint::ZERO, &[0xff; 16]);
    }
}

#[test]
fn a_random_residue_is_the_remainder_of_128_bits_more() {
    for modulus in [BigUint::from(101u8), power_of_two(521) - 1u8, power_of_two(131_072) - 1u8] {
        let ring = Barrett::new(Modulus::<Dynamic>::from_biguint(&modulus).unwrap());
        let drawn = TestRng::new("random").bytes(ring.modulus().byte_len() + 16);
        let Ok(found) = ring.random(&mut TestRng::new("random"));
        assert_eq!(found.to_biguint(), BigUint::from_bytes_be(&drawn) % modulus);
    }
}

#[test]
fn reduction_of_any_length() {
    let mut rng = TestRng::new("reduction");
    for limbs in [1, 2, 4, 9] {
        for modulus in moduli(&mut rng, limbs) {
            for multiplier in multipliers::<Dynamic>(&modulus) {
                multiplier.check_reduction(&modulus.to_bytes_be());
                for len in (0..=24 * limbs + 1).chain([1000]) {
                    multiplier.check_reduction(&rng.bytes(len));
                    multiplier.check_reduction(&vec![0xff; len]);
                }
            }
        }
    }
}

#[test]
fn every_form_of_the_operators() {
    fn check(field: &impl Multiplier) {
        let of = |value: u8| field.residue(&[value]).unwrap();
        macro_rules! forms {
            ($operator:tt, $assign:tt, $expected:literal) => {
                let (mut by_value, mut by_reference) = (of(20), of(20));
                by_value $assign of(90);
                by_reference $assign &of(90);
                let (a, b) = (of(20), of(90));
                let results =
                    [&a $operator &b, &a $operator of(90), of(20) $operator &b, a $operator b];
                for result in results.into_iter().chain([by_value, by_reference]) {
                    assert_eq!(result.to_be_bytes()[..], [$expected]);
                }
            };
        }
        forms!(+, +=, 9);
        forms!(-, -=, 31);
        forms!(*, *=, 83);
        assert_eq!((-of(20)).to_be_bytes()[..], [81]);
    }
    check(&Montgomery::<Fixed<1>>::new(Modulus::from_be_bytes(&[101]).unwrap()).unwrap());
    check(&Barrett::<Dynamic>::new(Modulus::from_be_bytes(&[101]).unwrap()));
}
