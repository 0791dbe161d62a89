//! Seeded properties, on numbers whose limbs are often all zeros or all ones.

use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;
use tatu_modmul::Dynamic;
use tatu_testkit::seeded;

use crate::oracle::multipliers;

fn number(limbs: usize) -> impl Strategy<Value = BigUint> {
    let limb = prop_oneof![any::<u64>(), 0..2u64, u64::MAX - 1..=u64::MAX, Just(1 << 63)];
    vec(limb.prop_map(u64::to_le_bytes), limbs)
        .prop_map(|limbs| BigUint::from_bytes_le(limbs.as_flattened()))
}

/// A modulus and two operands below it.
fn problem() -> impl Strategy<Value = [BigUint; 3]> {
    prop_oneof![1..=9usize, 1..=72usize]
        .prop_flat_map(|limbs| [number(limbs), number(limbs), number(limbs)])
        .prop_filter("a modulus is above 1", |[modulus, ..]| modulus.bits() > 1)
        .prop_map(|[modulus, a, b]| [modulus.clone(), a % &modulus, b % &modulus])
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn ring_operations([modulus, a, b] in problem()) {
        for multiplier in multipliers::<Dynamic>(&modulus) {
            multiplier.check_pair(&a, &b);
            multiplier.check_single(&a);
            multiplier.check_reduction(&(&a * &modulus + &b).to_bytes_be());
        }
    }

    #[test]
    fn inverses_and_powers([modulus, a, _] in problem(), exponent in vec(any::<u8>(), 0..6)) {
        for multiplier in multipliers::<Dynamic>(&modulus) {
            multiplier.check_inverse(&a);
            multiplier.check_power(&a, &exponent);
        }
    }
}
