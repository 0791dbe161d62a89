//! Batches, as a caller makes them. The library's own tests reach each kernel directly.

use std::hint::black_box;

use num_bigint::BigUint;
use tatu_modmul::batch::{self, Options};
use tatu_modmul::{Backend, Error, Modulus, Montgomery, Multiplier, Residue};
use tatu_testkit::heap::peak_of;
use tatu_testkit::pool::assert_helper_wiped;
use tatu_testkit::stack::assert_stack_wiped;
use tatu_testkit::wiping::assert_wiped;
use tatu_testkit::{TestRng, backends};

use crate::numbers::{power_of_two, random_modulus};

fn ring(rng: &mut TestRng, limbs: usize, backend: Backend) -> Montgomery {
    let modulus = Modulus::from_biguint(&random_modulus(rng, limbs)).unwrap();
    Montgomery::new(modulus.with_backend(backend)).unwrap()
}

fn has_lanes(backend: &Backend) -> bool {
    ["avx2", "avx512", "avx512-gfni", "neon", "neon-sha2"].contains(&backend.name())
}

fn draw<'a>(rng: &mut TestRng, rings: &'a [Montgomery]) -> Vec<Residue<'a, Montgomery>> {
    rings.iter().map(|ring| ring.random(rng).unwrap()).collect()
}

fn check(rings: &[Montgomery], exponents: &[Vec<u8>], options: Options, rng: &mut TestRng) {
    let (a, b) = (draw(rng, rings), draw(rng, rings));
    let powers = batch::pow(&a, exponents, options).unwrap();
    let results = [batch::mul(&a, &b, options).unwrap(), batch::square(&a, options), powers];
    assert!(results.iter().all(|list| list.len() == rings.len()));
    for (i, ring) in rings.iter().enumerate() {
        let (a, b, modulus) = (a[i].to_biguint(), b[i].to_biguint(), ring.modulus().to_biguint());
        let power = a.modpow(&BigUint::from_bytes_be(&exponents[i]), &modulus);
        for (found, expected) in results.iter().zip([&a * b, &a * &a, power]) {
            let expected = ring.residue_from_biguint(&(expected % &modulus)).unwrap();
            assert!(found[i] == expected, "{i} of {}, modulo {modulus:x}", rings.len());
        }
    }
}

#[test]
fn every_count_around_the_lanes() {
    let mut rng = TestRng::new("counts");
    for backend in backends() {
        let rings: Vec<_> = (0..17).map(|_| ring(&mut rng, 24, backend)).collect();
        let exponents: Vec<_> = (0..17).map(|_| rng.bytes(12)).collect();
        (0..=17).for_each(|n| check(&rings[..n], &exponents[..n], Options::new(), &mut rng));
    }
}

#[test]
fn mixed_sizes_backends_and_exponents_keep_their_order() {
    let (mut rng, backends) = (TestRng::new("mixed"), backends());
    let best = *backends.last().unwrap();
    let rings = Vec::from_iter((0..90).map(|i| {
        let backend = if i % 7 == 0 { backends[i % backends.len()] } else { best };
        ring(&mut rng, [16, 1, 17, 16, 32, 4][i % 6], backend)
    }));
    let exponents: Vec<_> = (0..90).map(|i| rng.bytes([9, 10, 0, 10, 9][i % 5])).collect();
    for options in [Options::new(), Options::new().parallel()] {
        check(&rings, &exponents, options, &mut rng);
    }
}

#[test]
fn at_and_beyond_the_longest_modulus_of_the_lanes() {
    let mut rng = TestRng::new("longest");
    for limbs in [128, 129] {
        let rings: Vec<_> = (0..8).map(|_| ring(&mut rng, limbs, Backend::detect())).collect();
        check(&rings, &vec![rng.bytes(6); 8], Options::new(), &mut rng);
    }
}

/// Only the lanes take their work space from the heap.
#[test]
fn a_full_vector_takes_the_lanes_and_one_power_does_not() {
    let mut rng = TestRng::new("choice");
    for backend in backends() {
        let ring = ring(&mut rng, 32, backend);
        let takes_lanes = |count| {
            let (bases, exponents) = (vec![ring.one(); count], vec![[7; 32]; count]);
            peak_of(|| batch::pow(&bases, &exponents, Options::new())).1 > 10_000
        };
        assert!(!takes_lanes(1), "on {backend}");
        if backend.name() != "sha-ni" {
            assert_eq!(takes_lanes(8), has_lanes(&backend), "on {backend}");
        }
    }
}

#[test]
fn lists_must_match() {
    let (mut rng, options) = (TestRng::new("mismatch"), Options::new());
    let rings = [(); 3].map(|()| ring(&mut rng, 2, Backend::detect()));
    let residues = draw(&mut rng, &rings);
    for error in [
        batch::pow(&residues, &[[1], [2]], options).unwrap_err(),
        batch::mul(&residues, &residues[..2], options).unwrap_err(),
    ] {
        assert!(matches!(error, Error::BatchLengths { left: 3, right: 2, .. }), "{error:?}");
        assert!(error.to_string().contains("3 and 2"), "{error}");
    }
    let error = batch::mul(&residues[..2], &residues[1..], options).unwrap_err();
    assert_eq!(error, Error::DifferentModuli);
    let twin = rings[0].clone();
    assert_eq!(batch::mul(&residues[..1], &[twin.one()], options).unwrap(), residues[..1]);
}

#[test]
fn the_lanes_leave_nothing_behind() {
    let mut rng = TestRng::new("batch wiping");
    // Without lanes, a batch is so many calls of `pow`.
    for backend in backends().into_iter().filter(has_lanes) {
        let ring = ring(&mut rng, 32, backend);
        let (base, exponents) = (ring.random(&mut rng).unwrap(), vec![rng.bytes(32); 8]);
        let modulus = ring.modulus().to_biguint();
        let stored = base.to_biguint() * power_of_two(2048) % &modulus;
        let limbs = [&modulus, &stored].map(BigUint::to_bytes_le);
        // The modulus's first digit, as the lanes hold it.
        let digits = [28, 52].map(|width| {
            (modulus.iter_u64_digits().next().unwrap() % (1 << width)).to_ne_bytes().repeat(2)
        });
        let bases = vec![base; 8];
        let work = || drop(black_box(batch::pow(&bases, &exponents, Options::new())));
        assert_wiped(&[&limbs[0], &limbs[1], &digits[0], &digits[1]], work);
        assert_stack_wiped(&[&limbs[0], &limbs[1], &exponents[0]], work);

        let (bases, exponents) = (vec![bases[0].clone(); 32], vec![&exponents[0]; 32]);
        let work = || drop(black_box(batch::pow(&bases, &exponents, Options::new().parallel())));
        assert_helper_wiped(&[&limbs[0], &limbs[1], exponents[0]], work);
    }
}
