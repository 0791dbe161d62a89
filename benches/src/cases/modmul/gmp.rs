//! The peers `gmp` and `gmp-vartime`: Montgomery's method from the `mpn` functions of GMP, built
//! for this CPU. Its reductions are exported but not documented; they are those of its own exponentiation.

#![allow(unsafe_code)]

use std::ffi::{c_long, c_ulong};

// It builds and links the library, but binds none of its undocumented functions.
use gmp_mpfr_sys as _;
use num_bigint::BigUint;

use super::job::Implementation;

/// This compiles only where GMP's limbs have 64 bits.
type Limb = c_ulong;
type Out = *mut Limb;
type In = *const Limb;

unsafe extern "C" {
    fn __gmpn_mul_n(product: Out, a: In, b: In, n: c_long);
    fn __gmpn_sqr(product: Out, a: In, n: c_long);
    fn __gmpn_sec_mul(product: Out, a: In, a_len: c_long, b: In, b_len: c_long, scratch: Out);
    fn __gmpn_sec_sqr(product: Out, a: In, n: c_long, scratch: Out);
    fn __gmpn_redc_1(result: Out, wide: Out, modulus: In, n: c_long, minus_inverse: Limb) -> Limb;
    fn __gmpn_redc_n(result: Out, wide: Out, modulus: In, n: c_long, inverse: In);
    fn __gmpn_cnd_sub_n(condition: Limb, result: Out, a: In, b: In, n: c_long) -> Limb;
    fn __gmpn_sec_powm(
        power: Out,
        base: In,
        base_len: c_long,
        exponent: In,
        exponent_bits: c_ulong,
        modulus: In,
        n: c_long,
        scratch: Out,
    );
    safe fn __gmpn_sec_mul_itch(a_len: c_long, b_len: c_long) -> c_long;
    safe fn __gmpn_sec_sqr_itch(n: c_long) -> c_long;
    safe fn __gmpn_sec_powm_itch(base_len: c_long, exponent_bits: c_ulong, n: c_long) -> c_long;
}

/// With `VARTIME`, a chain has GMP's subquadratic products and reduction.
pub(super) struct Gmp<const VARTIME: bool> {
    modulus: Vec<Limb>,
    /// `1 / M` modulo `r^n`.
    inverse: Vec<Limb>,
    /// `r^(2n)` modulo `M`.
    entry_factor: Vec<Limb>,
    wide: Vec<Limb>,
    scratch: Vec<Limb>,
    byte_len: usize,
}

impl Gmp<false> {
    pub(super) fn constant_time(modulus: &[u8]) -> Self {
        Self::new(modulus)
    }
}

impl Gmp<true> {
    pub(super) fn vartime(modulus: &[u8]) -> Self {
        assert!(modulus.len() > 64, "mpn_redc_n needs more than eight limbs");
        Self::new(modulus)
    }
}

impl<const VARTIME: bool> Gmp<VARTIME> {
    fn new(bytes: &[u8]) -> Self {
        let (modulus, n) = (BigUint::from_bytes_be(bytes), bytes.len().div_ceil(8));
        let radix = BigUint::from(1u8) << (64 * n);
        let len = n as c_long;
        let scratch_len = __gmpn_sec_powm_itch(len, 64 * n as c_ulong, len)
            .max(__gmpn_sec_mul_itch(len, len))
            .max(__gmpn_sec_sqr_itch(len));
        Self {
            modulus: limbs(bytes, n),
            inverse: limbs(&modulus.modinv(&radix).expect("an odd modulus").to_bytes_be(), n),
            entry_factor: limbs(&(&radix * &radix % modulus).to_bytes_be(), n),
            wide: vec![0; 2 * n],
            scratch: vec![0; scratch_len as usize],
            byte_len: bytes.len(),
        }
    }

    /// `a = a·b / r^n`, or without `b` a square. As in `mpn_sec_powm`, the constant-time result is
    /// only brought below `r^n`, which is less work than tatu does.
    #[inline(always)]
    fn multiply(&mut self, a: &mut [Limb], b: Option<&[Limb]>) {
        assert!(a.len() == self.modulus.len() && b.is_none_or(|b| b.len() == a.len()));
        let (n, a, modulus) = (a.len() as c_long, a.as_mut_ptr(), self.modulus.as_ptr());
        let (wide, scratch) = (self.wide.as_mut_ptr(), self.scratch.as_mut_ptr());
        // SAFETY: the operands and the inverse have `n` limbs, `wide` has `2n` and overlaps none of
        // them, and `scratch` is as long as GMP asked for.
        unsafe {
            match b {
                Some(b) if VARTIME => __gmpn_mul_n(wide, a, b.as_ptr(), n),
                None if VARTIME => __gmpn_sqr(wide, a, n),
                Some(b) => __gmpn_sec_mul(wide, a, n, b.as_ptr(), n, scratch),
                None => __gmpn_sec_sqr(wide, a, n, scratch),
            }
            if VARTIME {
                __gmpn_redc_n(a, wide, modulus, n, self.inverse.as_ptr());
            } else {
                let carry = __gmpn_redc_1(a, wide, modulus, n, self.inverse[0].wrapping_neg());
                __gmpn_cnd_sub_n(carry, a, a, modulus, n);
            }
        }
    }

    fn enter(&mut self, bytes: &[u8]) -> Vec<Limb> {
        let mut value = self.entry_factor.clone();
        self.multiply(&mut value, Some(&limbs(bytes, self.modulus.len())));
        value
    }

    /// A product by 1 is fully reduced, unless it is a multiple of the modulus.
    fn leave(&mut self, mut value: Vec<Limb>) -> Vec<u8> {
        self.multiply(&mut value, Some(&limbs(&[1], self.modulus.len())));
        self.bytes(&value)
    }

    fn bytes(&self, limbs: &[Limb]) -> Vec<u8> {
        let words: Vec<_> = limbs.iter().rev().map(|limb| limb.to_be_bytes()).collect();
        words.as_flattened()[8 * limbs.len() - self.byte_len..].to_vec()
    }
}

impl<const VARTIME: bool> Implementation for Gmp<VARTIME> {
    fn products(&mut self, a: &[u8], b: &[u8], count: u32) -> Vec<u8> {
        let (mut a, b) = (self.enter(a), self.enter(b));
        (0..count).for_each(|_| self.multiply(&mut a, Some(&b)));
        self.leave(a)
    }

    fn squares(&mut self, a: &[u8], count: u32) -> Vec<u8> {
        let mut a = self.enter(a);
        (0..count).for_each(|_| self.multiply(&mut a, None));
        self.leave(a)
    }

    fn power(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        assert!(!VARTIME, "only the constant-time power is bound here");
        let n = self.modulus.len();
        let (mut power, base, exponent) = (vec![0; n], limbs(base, n), limbs(exponent, n));
        // SAFETY: all four numbers have `n` limbs, the modulus is odd, and `scratch` is as long as
        // GMP asked for with these lengths.
        unsafe {
            __gmpn_sec_powm(
                power.as_mut_ptr(),
                base.as_ptr(),
                n as c_long,
                exponent.as_ptr(),
                64 * n as c_ulong,
                self.modulus.as_ptr(),
                n as c_long,
                self.scratch.as_mut_ptr(),
            );
        }
        self.bytes(&power)
    }
}

fn limbs(bytes: &[u8], n: usize) -> Vec<Limb> {
    let mut limbs = vec![0; n];
    for (limb, bytes) in limbs.iter_mut().zip(bytes.rchunks(8)) {
        *limb = bytes.iter().fold(0u64, |limb, &byte| limb << 8 | u64::from(byte));
    }
    limbs
}
