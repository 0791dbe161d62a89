//! The peer `openssl`: Montgomery's method in the system's libcrypto.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::job::Implementation;

/// A `BIGNUM`, a `BN_CTX` or a `BN_MONT_CTX`.
type Handle = *mut c_void;

// The crate `openssl` links the library, but has no Montgomery arithmetic.
unsafe extern "C" {
    safe fn BN_new() -> Handle;
    safe fn BN_CTX_new() -> Handle;
    safe fn BN_MONT_CTX_new() -> Handle;
    fn BN_free(number: Handle);
    fn BN_CTX_free(pool: Handle);
    fn BN_MONT_CTX_free(constants: Handle);
    fn BN_MONT_CTX_set(constants: Handle, modulus: Handle, pool: Handle) -> c_int;
    fn BN_bin2bn(bytes: *const u8, len: c_int, number: Handle) -> Handle;
    fn BN_bn2binpad(number: Handle, bytes: *mut u8, len: c_int) -> c_int;
    fn BN_to_montgomery(result: Handle, a: Handle, constants: Handle, pool: Handle) -> c_int;
    fn BN_from_montgomery(result: Handle, a: Handle, constants: Handle, pool: Handle) -> c_int;
    fn BN_mod_mul_montgomery(
        result: Handle,
        a: Handle,
        b: Handle,
        constants: Handle,
        pool: Handle,
    ) -> c_int;
    fn BN_mod_exp_mont_consttime(
        result: Handle,
        base: Handle,
        exponent: Handle,
        modulus: Handle,
        pool: Handle,
        constants: Handle,
    ) -> c_int;
    fn BN_mod_exp_mont(
        result: Handle,
        base: Handle,
        exponent: Handle,
        modulus: Handle,
        pool: Handle,
        constants: Handle,
    ) -> c_int;
    fn BN_mod_exp_mont_consttime_x2(
        first_result: Handle,
        first_base: Handle,
        first_exponent: Handle,
        first_modulus: Handle,
        first_constants: Handle,
        second_result: Handle,
        second_base: Handle,
        second_exponent: Handle,
        second_modulus: Handle,
        second_constants: Handle,
        pool: Handle,
    ) -> c_int;
}

/// Every handle is live from `new` until the drop, and its numbers are reused from pass to pass.
pub(super) struct OpenSsl {
    modulus: Handle,
    a: Handle,
    b: Handle,
    result: Handle,
    constants: Handle,
    pool: Handle,
    byte_len: usize,
}

// SAFETY: the handles are owned, and OpenSSL ties none of them to a thread.
unsafe impl Send for OpenSsl {}

impl OpenSsl {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let [modulus, a, b, result] = [(); 4].map(|()| BN_new());
        let (constants, pool) = (BN_MONT_CTX_new(), BN_CTX_new());
        assert!(![modulus, a, b, result, constants, pool].contains(&null_mut()), "out of memory");
        // SAFETY: the handles are live.
        unsafe {
            read(modulus, bytes);
            check(BN_MONT_CTX_set(constants, modulus, pool));
        }
        Self { modulus, a, b, result, constants, pool, byte_len: bytes.len() }
    }

    /// Without `b`, squares: OpenSSL has its own code for two operands that are one number.
    fn chain(&mut self, a: &[u8], b: Option<&[u8]>, count: u32) -> Vec<u8> {
        let Self { constants, pool, .. } = *self;
        // SAFETY: the handles are live, and these calls allow a result to be an operand.
        unsafe {
            let enter = |number, bytes| {
                read(number, bytes);
                check(BN_to_montgomery(number, number, constants, pool));
                number
            };
            let a = enter(self.a, a);
            let b = b.map_or(a, |b| enter(self.b, b));
            (0..count).for_each(|_| check(BN_mod_mul_montgomery(a, a, b, constants, pool)));
            check(BN_from_montgomery(self.result, a, constants, pool));
        }
        self.result_bytes()
    }

    /// Two constant-time powers in one call, as in OpenSSL's own RSA.
    pub(super) fn two_powers(
        sides: &mut [Self; 2],
        bases: &[Vec<u8>; 2],
        exponents: &[Vec<u8>; 2],
    ) -> [Vec<u8>; 2] {
        let [p, q] = &*sides;
        // SAFETY: the handles are live.
        unsafe {
            for i in 0..2 {
                read(sides[i].a, &bases[i]);
                read(sides[i].b, &exponents[i]);
            }
            check(BN_mod_exp_mont_consttime_x2(
                p.result,
                p.a,
                p.b,
                p.modulus,
                p.constants,
                q.result,
                q.a,
                q.b,
                q.modulus,
                q.constants,
                p.pool,
            ));
        }
        [p, q].map(Self::result_bytes)
    }

    fn result_bytes(&self) -> Vec<u8> {
        let (mut bytes, len) = (vec![0; self.byte_len], self.byte_len as c_int);
        // SAFETY: the handle is live, and `bytes` has that length.
        assert_eq!(unsafe { BN_bn2binpad(self.result, bytes.as_mut_ptr(), len) }, len);
        bytes
    }
}

impl Implementation for OpenSsl {
    fn products(&mut self, a: &[u8], b: &[u8], count: u32) -> Vec<u8> {
        self.chain(a, Some(b), count)
    }

    fn squares(&mut self, a: &[u8], count: u32) -> Vec<u8> {
        self.chain(a, None, count)
    }

    fn power(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        let Self { modulus, a, b, result, constants, pool, .. } = *self;
        // SAFETY: the handles are live.
        unsafe {
            read(a, base);
            read(b, exponent);
            check(BN_mod_exp_mont_consttime(result, a, b, modulus, pool, constants));
        }
        self.result_bytes()
    }

    fn power_vartime(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        let Self { modulus, a, b, result, constants, pool, .. } = *self;
        // SAFETY: the handles are live.
        unsafe {
            read(a, base);
            read(b, exponent);
            check(BN_mod_exp_mont(result, a, b, modulus, pool, constants));
        }
        self.result_bytes()
    }
}

impl Drop for OpenSsl {
    fn drop(&mut self) {
        // SAFETY: the handles are live, and are not used again.
        unsafe {
            [self.modulus, self.a, self.b, self.result].into_iter().for_each(|n| BN_free(n));
            BN_MONT_CTX_free(self.constants);
            BN_CTX_free(self.pool);
        }
    }
}

/// # Safety
///
/// `number` must be a live `BIGNUM`.
unsafe fn read(number: Handle, bytes: &[u8]) {
    // SAFETY: the caller vouches for the handle, and `bytes` has that length.
    assert_eq!(unsafe { BN_bin2bn(bytes.as_ptr(), bytes.len() as c_int, number) }, number);
}

fn check(status: c_int) {
    assert_eq!(status, 1, "OpenSSL failed");
}
