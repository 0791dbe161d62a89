//! Every method of modular multiplication, on every kernel, against `num-bigint`.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use num_bigint::BigUint;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tatu_fuzz::{Input, noise, write_seeds};
use tatu_modmul::batch::{self, Options};
use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{
    Backend, Barrett, Dynamic, Error, Fixed, Modulus, Montgomery, Multiplier, Residue, Rns, Size,
};

/// Limb counts around those at which the algorithms change. Inputs mostly choose up to 40.
const LONG: [usize; 16] = [47, 48, 49, 63, 64, 65, 95, 97, 128, 129, 191, 192, 193, 257, 384, 385];

/// Above this many bits, an inverse takes far longer than the rest.
const MOST_BITS_TO_INVERT: u64 = 1100;

static POOL: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(2).build().unwrap());

struct Case {
    method: Option<Method>,
    /// Of a threaded method, or the operations of a batch.
    threads: usize,
    is_batch: bool,
    is_rns: bool,
    backend: Backend,
    exponent: Vec<u8>,
    modulus: BigUint,
    /// Unreduced, as bytes.
    operands: [Vec<u8>; 2],
}

fuzz_target!(init: write_seeds(seeds), |bytes: &[u8]| {
    let mut input = Input(bytes);
    let (kind, parts, threads) = (input.below(12), 2 + input.below(7), 1 + input.below(9));
    let methods = [
        Method::Montgomery,
        Method::Barrett,
        Method::Bipartite,
        Method::Tripartite,
        Method::MultipartiteV1 { parts },
        Method::MultipartiteV2 { parts },
    ];
    let limbs = match usize::from(input.byte()) {
        choice @ 240.. => LONG[choice - 240],
        choice => 1 + choice % 40,
    };
    let (backend, is_fixed) = (input.choose(&Vec::from_iter(Backend::all())), input.below(2) == 1);
    let (exponent_length, shift) = (input.below(4), input.below(64));
    let case = Case {
        method: methods.get(kind).copied(),
        threads,
        is_batch: kind == 7,
        is_rns: kind == 8 && limbs <= 40,
        backend,
        exponent: input.bytes(exponent_length),
        modulus: BigUint::from_bytes_be(&input.number(8 * limbs)) >> shift,
        operands: [limbs, 2 * limbs + 1].map(|limbs| input.number(8 * limbs)),
    };
    match limbs {
        ..=4 if is_fixed => case.check_size::<Fixed<4>>(),
        5..=9 if is_fixed => case.check_size::<Fixed<9>>(),
        _ => case.check_size::<Dynamic>(),
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let seed =
        |kind: u8, limbs: u8| [&[kind, kind, 1, limbs, kind, limbs], &noise(400)[..]].concat();
    (0..9).flat_map(|kind| [0, 3, 8, 32, 244].map(|limbs| seed(kind, limbs))).collect()
}

impl Case {
    fn check_size<Z: Size>(&self)
    where
        Threaded<Z>: Sync,
    {
        let modulus = match Modulus::<Z>::from_biguint(&self.modulus) {
            Ok(modulus) => modulus.with_backend(self.backend),
            Err(error) => {
                return assert!(error == Error::ModulusTooSmall && self.modulus.bits() < 2);
            }
        };
        assert_eq!(modulus.to_biguint(), self.modulus);
        let outcome = match self.method {
            Some(method) => Threaded::new(modulus, method, self.threads)
                .map(|ring| POOL.install(|| ring.scope(|| self.check(&ring)))),
            None if self.is_rns => Rns::new(modulus).map(|ring| self.check(&ring)),
            None if self.is_batch => Montgomery::new(modulus).map(|_| self.check_batch()),
            None => {
                self.check(&Barrett::new(modulus.clone()));
                Montgomery::new(modulus).map(|ring| self.check(&ring))
            }
        };
        let is_possible = self.modulus.bit(0) || self.method == Some(Method::Barrett);
        assert_eq!(outcome, if is_possible { Ok(()) } else { Err(Error::EvenModulus) });
    }

    /// Each operation has its own modulus and operands. Exponents are repeated until the lanes pay.
    fn check_batch(&self) {
        let moduli =
            Vec::from_iter((0..self.threads).map(|i| &self.modulus ^ BigUint::from(4 * i)));
        let ring = |modulus| {
            let modulus = Modulus::<Dynamic>::from_biguint(modulus).ok()?;
            Montgomery::new(modulus.with_backend(self.backend)).ok()
        };
        let rings = Vec::from_iter(moduli.iter().filter_map(ring));
        let [x, y] = self
            .operands
            .each_ref()
            .map(|bytes| Vec::from_iter(rings.iter().map(|ring| ring.reduce(bytes))));
        let repeats = if self.modulus.bits() > 2560 { 3 } else { 12 };
        let exponents = Vec::from_iter((0..rings.len()).map(|i| {
            Vec::from_iter(self.exponent.repeat(repeats).iter().map(|byte| byte ^ i as u8))
        }));
        let options = Options::new();
        let powers = batch::pow(&x, &exponents, options).unwrap();
        let results = [batch::mul(&x, &y, options).unwrap(), batch::square(&x, options), powers];
        for (i, ring) in rings.iter().enumerate() {
            let (a, b, modulus) =
                (x[i].to_biguint(), y[i].to_biguint(), ring.modulus().to_biguint());
            let power = a.modpow(&BigUint::from_bytes_be(&exponents[i]), &modulus);
            for (found, expected) in results.iter().zip([&a * b, &a * &a, power]) {
                assert!(
                    found[i] == ring.residue_from_biguint(&(expected % &modulus)).unwrap(),
                    "lane {i}"
                );
            }
        }
    }

    fn check<M: Multiplier>(&self, ring: &M) {
        let modulus = &self.modulus;
        let expect = |operation: &str, found: &Residue<'_, M>, unreduced: BigUint| {
            let expected = unreduced % modulus;
            assert_eq!(found.to_biguint(), expected, "{operation}");
            let entered = ring.residue_from_biguint(&expected).unwrap();
            assert!(*found == entered, "{operation} is not fully reduced");
        };
        let [(x, a), (y, b)] = self.operands.each_ref().map(|bytes| {
            let (residue, value) = (ring.reduce(bytes), BigUint::from_bytes_be(bytes));
            assert_eq!(ring.residue(bytes).is_ok(), value < *modulus);
            (residue, value % modulus)
        });
        expect("the first operand", &x, a.clone());
        expect("the second operand", &y, b.clone());
        expect("the sum", &(&x + &y), &a + &b);
        expect("the difference", &(&x - &y), &a + modulus - &b);
        expect("the product", &(&x * &y), &a * &b);
        expect("the product of negatives", &(-&x * -&y), &a * &b);
        expect("the square", &x.square(), &a * &a);
        let power = a.modpow(&BigUint::from_bytes_be(&self.exponent), modulus);
        expect("the power", &x.pow(&self.exponent), power.clone());
        expect("the public power", &x.pow_vartime(&self.exponent), power);
        if modulus.bits() <= MOST_BITS_TO_INVERT {
            match x.invert() {
                Some(inverse) => {
                    assert_eq!((inverse.to_biguint() * &a % modulus).bits(), 1, "the inverse");
                    expect("the product with the inverse", &(inverse * &x), 1u8.into());
                }
                None => assert_eq!(a.modinv(modulus), None, "a missing inverse"),
            }
        }
    }
}
