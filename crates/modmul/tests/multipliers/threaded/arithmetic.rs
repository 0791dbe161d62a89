//! Every method at every size and thread count, on extreme moduli and operands.

use num_bigint::BigUint;
use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{Dynamic, Fixed, Modulus, Multiplier, Size};
use tatu_testkit::TestRng;

use super::{methods, pool};
use crate::numbers::{moduli, on_every_kernel, operands, power_of_two, random, random_modulus};

/// Two operands, their product, and the square of the first.
type Case = [BigUint; 4];

/// The power of 2^64 by which a method scales the numbers that it stores.
fn scale(method: Method, limbs: usize) -> usize {
    match method {
        Method::Montgomery => limbs,
        Method::Barrett => 0,
        _ => limbs.div_ceil(2),
    }
}

/// Operands that are stored as extreme numbers, and pairs whose product is. A stored product of 0
/// or 1 needs the last subtraction, and one of `M - 1` only just does not.
fn cases(rng: &mut TestRng, modulus: &BigUint, scale: usize) -> Vec<Case> {
    let half: BigUint = (modulus + 1u8) >> 1;
    let unscale = half.modpow(&(64 * scale).into(), modulus);
    let extremes: Vec<_> =
        operands(rng, modulus).iter().map(|stored| stored * &unscale % modulus).collect();
    let largest = &extremes[2];
    let mut pairs: Vec<_> = extremes.iter().map(|a| (a.clone(), largest.clone())).collect();
    let any = random(rng, modulus.iter_u64_digits().len()) % modulus;
    for a in [&any, largest] {
        if let Some(inverse) = a.modinv(modulus) {
            pairs.extend(extremes[1..3].iter().map(|goal| (a.clone(), goal * &inverse % modulus)));
        }
    }
    if modulus % 3u8 == BigUint::ZERO && modulus.bits() > 2 {
        pairs.push((modulus / 3u8 * 2u8, modulus - 3u8));
    }
    let case = |(a, b): (BigUint, BigUint)| {
        let (product, square) = (&a * &b % modulus, &a * &a % modulus);
        [a, b, product, square]
    };
    pairs.into_iter().map(case).collect()
}

/// Comparing residues catches a result that is congruent but not fully reduced.
fn check<Z: Size>(ring: &Threaded<Z>, cases: &[Case]) {
    let enter = |case: &Case| case.each_ref().map(|x| ring.residue_from_biguint(x).unwrap());
    let entered: Vec<_> = cases.iter().map(enter).collect();
    let multiply_all = |place: &str| {
        for (case, [a, b, product, square]) in cases.iter().zip(&entered) {
            let found = a * b;
            assert!(
                found == *product && found.to_biguint() == case[2] && a.square() == *square,
                "{ring:?} {place}, modulo {:x}: {case:x?}",
                ring.modulus().to_biguint()
            );
        }
    };
    ring.scope(|| multiply_all("in a scope"));
    // These have all the forms between them.
    if matches!(ring.method(), Method::Montgomery | Method::Barrett | Method::Bipartite) {
        multiply_all("outside a scope");
    }
}

/// Each method meets each modulus and each thread count, though not in every combination.
fn check_methods(limbs: usize, moduli: &[BigUint], thread_counts: &[usize], rng: &mut TestRng) {
    for (turn, value) in moduli.iter().enumerate() {
        let kernels = on_every_kernel::<Dynamic>(value);
        let mut known = (usize::MAX, Vec::new());
        for (index, method) in methods().into_iter().enumerate() {
            if !value.bit(0) && method != Method::Barrett {
                continue;
            }
            if known.0 != scale(method, limbs) {
                known = (scale(method, limbs), cases(rng, value, scale(method, limbs)));
            }
            let threads = thread_counts[(turn + index) % thread_counts.len()];
            let modulus = kernels[rng.below(kernels.len())].clone();
            check(&Threaded::new(modulus, method, threads).unwrap(), &known.1);
        }
    }
}

#[test]
#[ignore = "slow"]
fn every_limb_count_to_40() {
    pool(2).install(|| {
        for limbs in 1..=40 {
            let mut rng = TestRng::new(&format!("threaded {limbs}"));
            let mut moduli = moduli(&mut rng, limbs);
            moduli.sort_by_key(|modulus| !modulus.bit(0));
            check_methods(limbs, &moduli, &[1, 2, 3, 4, 5, 6, 7, 8, 9], &mut rng);
        }
    });
}

#[test]
#[ignore = "slow"]
fn large_sizes() {
    pool(3).install(|| {
        for limbs in [64, 65, 127, 128, 257] {
            let mut rng = TestRng::new(&format!("threaded {limbs}"));
            let least = power_of_two(64 * (limbs - 1));
            let moduli = [random_modulus(&mut rng, limbs), (&least << 64) - 1u8, least + 1u8];
            check_methods(limbs, &moduli, &[2, 3, 4], &mut rng);
        }
    });
}

#[test]
fn the_largest_size() {
    let mut rng = TestRng::new("threaded largest");
    let value = random_modulus(&mut rng, 2048);
    let (a, b) = (random(&mut rng, 2048) % &value, &value - 1u8);
    let case = [a.clone(), b, &value - &a, &a * &a % &value];
    let modulus = Modulus::<Dynamic>::from_biguint(&value).unwrap();
    for method in methods().into_iter().take(6) {
        check(&Threaded::new(modulus.clone(), method, 2).unwrap(), std::slice::from_ref(&case));
    }
}

#[test]
fn powers_and_inverses_at_521_bits_with_any_number_of_threads() {
    let (mut rng, prime) = (TestRng::new("threaded 521"), power_of_two(521) - 1u8);
    let modulus = Modulus::<Fixed<9>>::from_biguint(&prime).unwrap();
    let (base, exponent) = (random(&mut rng, 8), rng.bytes(4));
    let power = base.modpow(&BigUint::from_bytes_be(&exponent), &prime);
    pool(5).install(|| {
        for method in methods() {
            for threads in (1..=17).chain([usize::MAX]) {
                let ring = Threaded::new(modulus.clone(), method, threads).unwrap();
                let (found, inverse) = ring.scope(|| {
                    let found = ring.residue_from_biguint(&base).unwrap().pow(&exponent);
                    (found.clone(), found.invert().unwrap())
                });
                assert_eq!(found.to_biguint(), power, "{ring:?}");
                assert!(found * inverse == ring.one(), "{ring:?}");
            }
        }
    });
}

#[test]
fn every_product_by_tiny_moduli() {
    for value in (3..32u8).step_by(2) {
        let pairs = (0..value).flat_map(|a| (0..value).map(move |b| [a, b].map(u32::from)));
        let case = |[a, b]: [u32; 2]| [a, b, a * b, a * a].map(|x| BigUint::from(x) % value);
        let cases: Vec<_> = pairs.map(case).collect();
        for method in methods().into_iter().take(6) {
            let modulus = Modulus::<Fixed<1>>::from_be_bytes(&[value]).unwrap();
            check(&Threaded::new(modulus, method, 2).unwrap(), &cases);
        }
    }
}
