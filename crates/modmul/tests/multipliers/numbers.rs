//! Moduli and operands, most of them chosen to make carries run and corrections fire.

use num_bigint::BigUint;
use tatu_modmul::{Backend, Modulus, Size};
use tatu_testkit::{TestRng, backends};

pub(crate) fn power_of_two(exponent: usize) -> BigUint {
    BigUint::from(1u8) << exponent
}

pub(crate) fn random(rng: &mut TestRng, limbs: usize) -> BigUint {
    BigUint::from_bytes_be(&rng.bytes(8 * limbs))
}

/// An odd number of exactly `64 * limbs` bits.
pub(crate) fn random_modulus(rng: &mut TestRng, limbs: usize) -> BigUint {
    random(rng, limbs) | power_of_two(64 * limbs - 1) | power_of_two(0)
}

/// The modulus of `limbs` limbs whose reciprocal loses most by being rounded down.
pub(crate) fn worst_for_barrett(limbs: usize) -> BigUint {
    power_of_two(64 * limbs) - power_of_two(32 * limbs) + 1u8
}

/// Odd and even moduli of exactly `limbs` limbs.
pub(crate) fn moduli(rng: &mut TestRng, limbs: usize) -> Vec<BigUint> {
    let (least, bound) = (power_of_two(64 * (limbs - 1)), power_of_two(64 * limbs));
    let between = &least << (2 + rng.below(61));
    let mut moduli = vec![
        random_modulus(rng, limbs),
        random_modulus(rng, limbs) - 1u8,
        (random_modulus(rng, limbs) >> 64) << 64,
        (&least + random(rng, limbs - 1)) | power_of_two(0),
        &least + 1u8,
        &least + 2u8,
        &least * 2u8 - 1u8,
        &between - 1u8,
        &between + 3u8,
        (&bound >> 1) + 1u8,
        worst_for_barrett(limbs),
        &bound - 1u8,
        &bound - 2u8,
        &bound - 189u8,
        least,
        between,
    ];
    moduli.retain(|modulus| modulus.bits() > 1);
    moduli
}

/// Values at the ends of the range and at the edges of limbs and halves, and a random one.
pub(crate) fn operands(rng: &mut TestRng, modulus: &BigUint) -> Vec<BigUint> {
    let limbs = modulus.iter_u64_digits().len();
    let half = power_of_two(64 * limbs.div_ceil(2));
    let ones = power_of_two(modulus.bits() as usize - 1) - 1u8;
    let operands = [
        BigUint::ZERO,
        power_of_two(0),
        modulus - 1u8,
        modulus - 2u8,
        modulus >> 1,
        &half - 1u8,
        &ones / &half * &half,
        ones,
        random(rng, limbs),
    ];
    operands.map(|operand| operand % modulus).into()
}

/// `value` as a modulus on each kernel that this CPU can run.
pub(crate) fn on_every_kernel<Z: Size>(value: &BigUint) -> Vec<Modulus<Z>> {
    let on = |backend: Backend| Modulus::from_biguint(value).unwrap().with_backend(backend);
    let mut moduli: Vec<_> = backends().into_iter().map(on).collect();
    moduli.dedup_by_key(|modulus| modulus.kernel_name());
    moduli
}
