//! Montgomery's method in a residue number system.

use num_bigint::BigUint;
use tatu_modmul::{Backend, Dynamic, Error, Modulus, Multiplier, Rns};
use tatu_testkit::wiping::assert_wiped;
use tatu_testkit::{TestRng, backends};

use crate::numbers::{moduli, operands, power_of_two, random_modulus};
use crate::oracle::{Checked, Subject};

fn check(modulus: &BigUint, backend: Backend, rng: &mut TestRng) {
    let ring = Rns::new(Modulus::<Dynamic>::from_biguint(modulus).unwrap().with_backend(backend));
    let (ring, operands) = (Subject(ring.unwrap(), modulus.clone()), operands(rng, modulus));
    for (a, b) in operands.iter().zip(operands.iter().rev()) {
        ring.check_single(a);
        ring.check_pair(a, b);
    }
    for exponent in [&[][..], &[1], &rng.bytes(3)] {
        [0, 2, 8].into_iter().for_each(|index| ring.check_power(&operands[index], exponent));
    }
}

#[test]
fn on_every_backend() {
    let mut rng = TestRng::new("rns backends");
    let modulus = random_modulus(&mut rng, 8);
    backends().into_iter().for_each(|backend| check(&modulus, backend, &mut rng));
}

/// The number of primes, and with it the place of the spare one, takes every value modulo a group. Each
/// modulus is the largest that so many serve.
#[test]
fn every_number_of_channels_and_extreme_moduli() {
    let mut rng = TestRng::new("rns sizes");
    let largest = (1..=33).map(|primes| power_of_two(27 * primes - 21) - 1u8);
    let extreme = [1, 4, 9].map(|limbs| moduli(&mut rng, limbs)).concat();
    let others = [3u8.into(), random_modulus(&mut rng, 32), power_of_two(16_384) - 1u8];
    for modulus in largest.chain(extreme).chain(others).filter(|modulus| modulus.bit(0)) {
        check(&modulus, Backend::detect(), &mut rng);
    }
}

#[test]
fn a_modulus_that_the_first_primes_divide() {
    let modulus = [39, 79, 111, 115].map(|gap: u8| power_of_two(27) - gap).into_iter().product();
    check(&modulus, Backend::detect(), &mut TestRng::new("rns factors"));
}

#[test]
fn even_and_long_moduli_are_refused() {
    let refusal = |modulus| Rns::new(Modulus::<Dynamic>::from_biguint(&modulus).unwrap()).err();
    assert_eq!(refusal(power_of_two(100)), Some(Error::EvenModulus));
    let error = refusal(power_of_two(16_384) + 1u8);
    assert!(matches!(error, Some(Error::ModulusTooLarge { most_bits: 16_384, .. })), "{error:?}");
}

#[test]
fn the_modulus_is_wiped() {
    let modulus = random_modulus(&mut TestRng::new("rns wiping"), 8);
    let limbs = Vec::from_iter(modulus.iter_u64_digits().flat_map(u64::to_ne_bytes));
    let bytes = modulus.to_bytes_be();
    assert_wiped(&[&limbs], || {
        let ring = Rns::new(Modulus::<Dynamic>::from_be_bytes(&bytes).unwrap()).unwrap();
        std::hint::black_box(ring.clone().one().pow(&[5]));
    });
}
