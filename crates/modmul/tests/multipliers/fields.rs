//! The fields with a fixed prime against num-bigint, on every kernel. Operands are chosen in each
//! field's own form, so that it is their limbs that are extreme.

use num_bigint::{BigInt, BigUint};
use tatu_modmul::fields::{Element, Field, Kernel, P256, P384, P521, Prime, Rows, Saturated};
use tatu_modmul::with_rows;
use tatu_testkit::{TestRng, backends};

/// What the test knows of a field's form.
trait Form: Field {
    /// The number that the limbs spell, before any reduction.
    fn spelled(limbs: &Self::Limbs) -> BigInt;
    /// The form of 1.
    fn unit() -> BigUint;
    /// Whether the limbs keep to `halves / 2` as a magnitude.
    fn is_within(limbs: &Self::Limbs, halves: u64) -> bool;
    /// Limbs of this magnitude at most.
    fn operands(rng: &mut TestRng, magnitude: u64) -> Vec<Self::Limbs>;
}

fn number(limbs: impl AsRef<[u64]>) -> BigUint {
    limbs.as_ref().iter().rev().fold(BigUint::ZERO, |high, &limb| (high << 64) + limb)
}

fn limbs_of<F: Field>(value: &BigUint) -> F::Limbs {
    let mut limbs = F::ZERO;
    limbs.as_mut().iter_mut().zip(value.iter_u64_digits()).for_each(|(limb, digit)| *limb = digit);
    limbs
}

impl<P: Prime<N>, const N: usize> Form for Saturated<P, N> {
    fn spelled(limbs: &[u64; N]) -> BigInt {
        number(limbs).into()
    }

    fn unit() -> BigUint {
        BigUint::from(1u8) << (64 * N)
    }

    fn is_within(limbs: &[u64; N], _: u64) -> bool {
        number(limbs) < number(P::VALUE)
    }

    fn operands(rng: &mut TestRng, _: u64) -> Vec<[u64; N]> {
        let (p, one) = (number(P::VALUE), BigUint::from(1u8));
        let mut values = vec![2u8.into(), &p - 2u8, &p >> 1, (&p >> 1) + 1u8, Self::unit()];
        for bit in (0..Self::BITS).step_by(if N <= 6 { 32 } else { 192 }).chain([Self::BITS - 1]) {
            values.extend([&one << bit, (&one << bit) - 1u8, &p - (&one << bit)]);
        }
        let edges =
            [0, 1, u64::MAX, u64::MAX - 1, 1 << 63, 1 << 32, u64::MAX << 32, u64::MAX >> 32];
        for _ in 0..24 {
            values.push(number([(); N].map(|()| edges[rng.below(edges.len())])));
            values.push(number([(); N].map(|()| rng.word())));
        }
        values.iter().map(|value| limbs_of::<Self>(&(value % &p))).collect()
    }
}

/// The largest limb of magnitude 1.
const P521_LIMB: u64 = (1 << 58) + (1 << 13);

impl Form for P521 {
    fn spelled(limbs: &[u64; 9]) -> BigInt {
        limbs.iter().rev().fold(BigInt::ZERO, |high, &limb| (high << 58) + limb as i64)
    }

    fn unit() -> BigUint {
        1u8.into()
    }

    fn is_within(limbs: &[u64; 9], halves: u64) -> bool {
        limbs.iter().all(|&limb| 2 * (limb as i64).unsigned_abs() <= halves * P521_LIMB)
    }

    fn operands(rng: &mut TestRng, magnitude: u64) -> Vec<[u64; 9]> {
        let (most, full) = ((magnitude * P521_LIMB) as i64, (1 << 58) - 1);
        let mut all = vec![[most; 9], [most - 1; 9], [full; 9], [0; 9]];
        all.push(std::array::from_fn(|i| if i % 2 == 0 { most } else { -most }));
        // Multiples of the prime and their neighbours, in which a carry runs all the way round.
        for (multiple, offset) in (0..=2 * magnitude as i64).flat_map(|m| [(m, -1), (m, 0), (m, 1)])
        {
            all.push([offset - multiple, 0, 0, 0, 0, 0, 0, 0, multiple << 57]);
        }
        for lowest in [full - 1, full, full + 1] {
            all.push([lowest, full, full, full, full, full, full, full, full >> 1]);
        }
        let edges = [0, 1, -1, full, -full, full + 1, most, -most];
        for _ in 0..12 {
            all.push([(); 9].map(|()| edges[rng.below(edges.len())]));
            all.push([(); 9].map(|()| rng.word() as i64 % most));
        }
        all.iter().flat_map(|limbs| [1, -1].map(|sign| limbs.map(|x| (sign * x) as u64))).collect()
    }
}

fn check<F: Form>() {
    let mut kernels: Vec<_> = backends().into_iter().map(Kernel::of).collect();
    kernels.dedup_by_key(|kernel| std::mem::discriminant(kernel));
    for kernel in kernels {
        with_rows!(kernel, |rows| arithmetic::<F, _>(rows));
    }
    bytes::<F>();
}

fn arithmetic<F: Form, R: Rows>(rows: R) {
    let (p, mut rng) = (number(F::PRIME), TestRng::new("fields"));
    let (signed_p, inverse_unit) = (BigInt::from(p.clone()), F::unit().modinv(&p).unwrap());
    let value = |limbs: &F::Limbs| {
        (F::spelled(limbs) % &signed_p + &signed_p).magnitude() * &inverse_unit % &p
    };
    let expect = |what: &str, found: Element<F, R>, expected: BigUint, halves: u64| {
        let (expected, limbs) = (expected % &p, found.limbs.as_ref());
        assert!(F::is_within(&found.limbs, halves), "{what} is too large: {limbs:x?}");
        assert_eq!(value(&found.limbs), expected, "{what}");
        assert_eq!(number(found.to_plain()), expected, "{what}, made plain");
        assert_eq!(found.is_zero().declassify(), expected == BigUint::ZERO, "{what}");
    };
    let mut operands = |magnitude| -> Vec<_> {
        let with_value = |limbs| (Element::<F, R> { limbs, rows }, value(&limbs));
        F::operands(&mut rng, magnitude).into_iter().map(with_value).collect()
    };

    let largest = operands(7);
    for (x, a) in &largest {
        expect("an operand", *x, a.clone(), 14);
        expect("a negation", -*x, &p - a, 14);
        expect("a half", x.half(), a * ((&p + 1u8) >> 1), 8);
        expect("a square", x.square(), a * a, 2);
        expect("an inverse", x.invert(), a.modinv(&p).unwrap_or_default(), 2);
        expect("a public inverse", x.invert_vartime(), a.modinv(&p).unwrap_or_default(), 2);
        expect("a plain number", Element::from_plain(&limbs_of::<F>(a)).on(rows), a.clone(), 2);
        largest.iter().for_each(|(y, b)| expect("a product", *x * *y, a * b, 2));
    }
    let (threes, fours) = (operands(3), operands(4));
    for ((x, a), (y, b)) in threes.iter().flat_map(|x| fours.iter().map(move |y| (x, y))) {
        expect("a sum", *x + *y, a + b, 14);
        expect("a difference", *x - *y, a + &p - b, 14);
    }
    if p.bit(1) {
        for (x, a) in largest.iter().rev().take(4) {
            expect("a root", x.root_candidate(), a.modpow(&((&p + 1u8) >> 2), &p), 2);
        }
    }
}

fn bytes<F: Field>() {
    let (p, mut rng) = (number(F::PRIME), TestRng::new("bytes"));
    let mut inputs = [&p - 1u8, p.clone(), &p + 1u8].map(|value| value.to_bytes_be()).to_vec();
    inputs.push([vec![0; 20], inputs[0].clone()].concat());
    inputs.extend((0..F::BITS / 3).flat_map(|len| [rng.bytes(len), vec![0xff; len]]));
    for input in inputs {
        let (value, (read, is_reduced)) =
            (BigUint::from_bytes_be(&input), Element::<F>::from_be_bytes(&input));
        assert_eq!(is_reduced.declassify(), value < p);
        assert_eq!(number(read.to_plain()), if value < p { value.clone() } else { BigUint::ZERO });
        let mut written = vec![0xaa; F::BITS.div_ceil(8)];
        Element::<F>::reduce_be_bytes(&input).write_be_bytes(&mut written);
        assert_eq!(BigUint::from_bytes_be(&written), value % &p);
    }
}

#[test]
fn p256() {
    check::<P256>();
}

#[test]
fn p384() {
    check::<P384>();
}

#[test]
fn p521() {
    check::<P521>();
}

/// Primes with no kernel of their own, of the lengths that the curves use. Each is `2^bits - gap`.
macro_rules! plain_primes {
    ($($test:ident: $bits:literal, $gap:literal;)+) => {$(
        #[test]
        fn $test() {
            const N: usize = usize::div_ceil($bits, 64);

            #[derive(Clone, Copy)]
            enum Plain {}

            impl Prime<N> for Plain {
                const VALUE: [u64; N] = {
                    let mut limbs = [u64::MAX; N];
                    (limbs[0], limbs[N - 1]) = (u64::wrapping_neg($gap), u64::MAX >> (64 * N - $bits));
                    limbs
                };
            }

            check::<Saturated<Plain, N>>();
        }
    )+};
}

plain_primes! {
    plain_255: 255, 19;
    plain_256: 256, 189;
    plain_384: 384, 317;
    plain_521: 521, 1;
    plain_1536: 1536, 3453;
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "exceeds its magnitude"]
fn a_formula_that_exceeds_its_magnitude_is_caught() {
    let largest = Element::<P521>::from_plain(&limbs_of::<P521>(&(number(P521::PRIME) - 1u8)));
    let _ = (1..8).fold(largest, |sum, _| sum + largest).square();
}
