//! Moduli, their constants and residues are wiped on drop.

use std::hint::black_box;

use num_bigint::BigUint;
use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{Barrett, Dynamic, Fixed, Modulus, Montgomery, Multiplier, Size};
use tatu_testkit::TestRng;
use tatu_testkit::wiping::{assert_wiped, assert_wiped_inline};

const LIMBS: usize = 8;

/// An odd modulus, and a number below it.
fn numbers() -> [BigUint; 2] {
    let mut rng = TestRng::new("wiping");
    let modulus = BigUint::from_bytes_be(&rng.bytes(8 * LIMBS)) | BigUint::from(1u8);
    [modulus.clone(), BigUint::from_bytes_be(&rng.bytes(8 * LIMBS)) % modulus]
}

fn modulus<Z: Size>() -> Modulus<Z> {
    Modulus::from_biguint(&numbers()[0]).unwrap()
}

fn radix(limbs: usize) -> BigUint {
    BigUint::from(1u8) << (64 * limbs)
}

fn in_memory(number: BigUint) -> Vec<u8> {
    number.iter_u64_digits().flat_map(u64::to_ne_bytes).collect()
}

/// The modulus, and the constants of Montgomery's and Barrett's reductions. Each gives it away.
fn constants() -> [Vec<u8>; 3] {
    let [m, _] = numbers();
    let mu = radix(LIMBS) - m.modinv(&radix(LIMBS)).unwrap();
    [m.clone(), mu, (radix(2 * LIMBS) - 1u8) / m].map(in_memory)
}

/// Checks a multiplier that keeps `x` as `x·r^scale`, first inline and then on the heap.
fn check<F: Multiplier, D: Multiplier + Clone>(
    scale: usize,
    fixed: fn(Modulus<Fixed<LIMBS>>) -> F,
    dynamic: fn(Modulus<Dynamic>) -> D,
    use_it: impl Fn(&D, &dyn Fn()),
) {
    let [m, x] = numbers();
    let (bytes, residue) = (x.to_bytes_be(), in_memory(x * radix(scale) % &m));
    let entry_factor = (scale > 0).then(|| in_memory(radix(2 * scale) % &m));
    let constants = constants();
    let mut secrets = Vec::from_iter(constants.iter().chain(&entry_factor).map(Vec::as_slice));

    assert_wiped_inline(&secrets, || fixed(modulus()));
    let ring = fixed(modulus());
    assert_wiped_inline(&[&residue], || ring.residue(&bytes).unwrap());
    assert_wiped_inline(&[&residue, &constants[0]], || ring.residue(&bytes).unwrap().detach());

    secrets.push(&residue);
    let modulus = m.to_bytes_be();
    assert_wiped(&secrets, || {
        let ring = dynamic(Modulus::from_be_bytes(&modulus).unwrap()).clone();
        use_it(&ring, &|| {
            let x = ring.residue(&bytes).unwrap();
            black_box((&x * ring.one(), x.pow(&[1]), x.invert(), x.detach()));
        });
    });
}

#[test]
fn montgomery() {
    check(LIMBS, |m| Montgomery::new(m).unwrap(), |m| Montgomery::new(m).unwrap(), |_, f| f());
}

#[test]
fn barrett() {
    check(0, Barrett::new, Barrett::new, |_, work| work());
}

#[test]
fn threaded() {
    fn bipartite<Z: Size>(modulus: Modulus<Z>) -> Threaded<Z> {
        Threaded::new(modulus, Method::Bipartite, 2).unwrap()
    }
    check(LIMBS / 2, bipartite, bipartite, |ring, work| ring.scope(work));
}
