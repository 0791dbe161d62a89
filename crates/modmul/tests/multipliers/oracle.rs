//! Each operation, compared with `num-bigint`.

use std::any::type_name;

use num_bigint::BigUint;
use tatu_modmul::subtle::{Choice, ConstantTimeEq};
use tatu_modmul::{Barrett, Montgomery, Multiplier, Residue, Size};

use crate::numbers::on_every_kernel;

/// A multiplier of any type, with the number that it should be reducing by.
pub(crate) trait Checked {
    /// Sums, differences, the product and the comparisons.
    fn check_pair(&self, a: &BigUint, b: &BigUint);
    /// The square, the negative and the conversions.
    fn check_single(&self, a: &BigUint);
    fn check_inverse(&self, a: &BigUint);
    fn check_power(&self, base: &BigUint, exponent: &[u8]);
    fn check_reduction(&self, bytes: &[u8]);
}

/// Barrett, and Montgomery if `value` is odd, on every kernel.
pub(crate) fn multipliers<Z: Size + 'static>(value: &BigUint) -> Vec<Box<dyn Checked>> {
    let mut all: Vec<Box<dyn Checked>> = Vec::new();
    for modulus in on_every_kernel::<Z>(value) {
        assert_eq!(&modulus.to_biguint(), value);
        assert_eq!(modulus.bits() as u64, value.bits());
        assert_eq!(modulus.byte_len(), value.to_bytes_be().len());
        assert_eq!(modulus.to_be_bytes(), value.to_bytes_be());
        assert_eq!(modulus.is_odd(), value.bit(0));
        all.push(Box::new(Subject(Barrett::new(modulus), value.clone())));
    }
    if value.bit(0) {
        for modulus in on_every_kernel::<Z>(value) {
            all.push(Box::new(Subject(Montgomery::new(modulus).unwrap(), value.clone())));
        }
    }
    all
}

pub(crate) struct Subject<M>(pub(crate) M, pub(crate) BigUint);

impl<M: Multiplier> Subject<M> {
    fn enter(&self, value: &BigUint) -> Residue<'_, M> {
        self.0.residue_from_biguint(value).unwrap()
    }

    fn describe(&self, inputs: &[&BigUint]) -> String {
        let kernel = self.0.modulus().kernel_name();
        format!("{} on {kernel}, modulo {:x}, of {inputs:x?}", type_name::<M>(), self.1)
    }

    /// Comparing the residues too catches a result that is congruent but not fully reduced.
    #[track_caller]
    fn expect(&self, found: Residue<'_, M>, unreduced: BigUint, inputs: &[&BigUint]) {
        let expected = unreduced % &self.1;
        assert_eq!(found.to_biguint(), expected, "{}", self.describe(inputs));
        assert!(found == self.enter(&expected), "not reduced: {}", self.describe(inputs));
    }
}

impl<M: Multiplier> Checked for Subject<M> {
    fn check_pair(&self, a: &BigUint, b: &BigUint) {
        let (x, y) = (self.enter(a), self.enter(b));
        self.expect(&x * &y, a * b, &[a, b]);
        self.expect(&x + &y, a + b, &[a, b]);
        self.expect(&x - &y, a + &self.1 - b, &[a, b]);
        assert_eq!(bool::from(x.ct_eq(&y)), a == b, "{}", self.describe(&[a, b]));
        let mut chosen = x.clone();
        chosen.conditional_assign(&y, Choice::from(0));
        assert!(chosen == x, "{}", self.describe(&[a, b]));
        chosen.conditional_assign(&y, Choice::from(1));
        assert!(chosen == y, "{}", self.describe(&[a, b]));
    }

    fn check_single(&self, a: &BigUint) {
        let mut x = self.enter(a);
        let bytes = x.to_be_bytes();
        assert_eq!(bytes.len(), self.0.modulus().byte_len());
        assert_eq!(&BigUint::from_bytes_be(&bytes), a, "{}", self.describe(&[a]));
        assert!(self.0.residue(&bytes).unwrap() == x, "{}", self.describe(&[a]));
        assert_eq!(bool::from(x.is_zero()), a.bits() == 0, "{}", self.describe(&[a]));
        assert_eq!(x == self.0.zero(), a.bits() == 0, "{}", self.describe(&[a]));
        assert_eq!(x == self.0.one(), a.bits() == 1, "{}", self.describe(&[a]));
        self.expect(-&x, &self.1 - a, &[a]);
        assert!(self.0.attach(&x.detach().clone()).unwrap() == x, "{}", self.describe(&[a]));
        let square = x.square();
        x.square_in_place();
        assert!(x == square, "{}", self.describe(&[a]));
        self.expect(square, a * a, &[a]);
    }

    /// An inverse is unique, so its product proves it; only a refusal needs the slow oracle.
    fn check_inverse(&self, a: &BigUint) {
        match self.enter(a).invert() {
            Some(inverse) => {
                let value = inverse.to_biguint();
                assert_eq!((a * &value % &self.1).bits(), 1, "{}", self.describe(&[a]));
                self.expect(inverse, value, &[a]);
            }
            None => assert_eq!(a.modinv(&self.1), None, "{}", self.describe(&[a])),
        }
    }

    fn check_power(&self, base: &BigUint, exponent: &[u8]) {
        let value = BigUint::from_bytes_be(exponent);
        let (x, expected) = (self.enter(base), base.modpow(&value, &self.1));
        self.expect(x.pow(exponent), expected.clone(), &[base, &value]);
        self.expect(x.pow_vartime(exponent), expected, &[base, &value]);
    }

    fn check_reduction(&self, bytes: &[u8]) {
        let value = BigUint::from_bytes_be(bytes);
        self.expect(self.0.reduce(bytes), value.clone(), &[&value]);
    }
}
