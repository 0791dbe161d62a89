//! The peer `openssl`: the system's libcrypto, given the 1536-bit curve by its parameters.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::hint::black_box;
use std::ptr::null_mut;

use num_bigint::BigUint;
use tatu_ecc::{Point, Scalar, Ss1536};

use crate::{Case, Work};

/// A `BIGNUM`, a `BN_CTX`, an `EC_GROUP` or an `EC_POINT`.
type Handle = *mut c_void;

const UNCOMPRESSED: c_int = 4;

#[link(name = "crypto")]
unsafe extern "C" {
    safe fn BN_CTX_new() -> Handle;
    fn BN_CTX_free(pool: Handle);
    fn BN_bin2bn(bytes: *const u8, len: c_int, number: Handle) -> Handle;
    fn BN_free(number: Handle);
    fn EC_GROUP_new_curve_GFp(p: Handle, a: Handle, b: Handle, pool: Handle) -> Handle;
    fn EC_GROUP_set_generator(group: Handle, generator: Handle, n: Handle, h: Handle) -> c_int;
    fn EC_GROUP_free(group: Handle);
    fn EC_POINT_new(group: Handle) -> Handle;
    fn EC_POINT_free(point: Handle);
    fn EC_POINT_oct2point(
        group: Handle,
        point: Handle,
        bytes: *const u8,
        len: usize,
        pool: Handle,
    ) -> c_int;
    fn EC_POINT_point2oct(
        group: Handle,
        point: Handle,
        form: c_int,
        bytes: *mut u8,
        len: usize,
        pool: Handle,
    ) -> usize;
    fn EC_POINT_mul(
        group: Handle,
        result: Handle,
        generator_factor: Handle,
        point: Handle,
        factor: Handle,
        pool: Handle,
    ) -> c_int;
}

pub(super) fn with_peer(
    mut case: Case,
    point: fn() -> Point<Ss1536>,
    factor: fn() -> [u8; 32],
) -> Case {
    case.add_peer("openssl", move || {
        let (mut side, factor) = (OpenSsl::new(&point()), factor());
        Work::repeating(move || side.multiply(black_box(&factor)))
    });
    case
}

/// Every handle is live from `new` until the drop.
struct OpenSsl {
    group: Handle,
    point: Handle,
    result: Handle,
    pool: Handle,
}

// SAFETY: the handles are owned, and OpenSSL ties none of them to a thread.
unsafe impl Send for OpenSsl {}

impl OpenSsl {
    fn new(base: &Point<Ss1536>) -> Self {
        let y = |point: &Point<Ss1536>| {
            BigUint::from_bytes_be(&point.coordinates().expect("not the identity")[1])
        };
        let p = y(base) + y(&-base);
        let n = BigUint::from_bytes_be(&(-Scalar::<Ss1536>::ONE).to_be_bytes()) + 1u8;
        let (a, h) = (&p - 3u8, (&p + 1u8) / &n);
        let numbers = [p, a, BigUint::ZERO, n, h].map(|value| number(&value.to_bytes_be()));
        let ([p, a, b, n, h], pool) = (numbers, live(BN_CTX_new()));
        // SAFETY: the handles are live, the lengths are the slices', and the group copies its
        // parameters before they are freed.
        unsafe {
            let group = live(EC_GROUP_new_curve_GFp(p, a, b, pool));
            let [result, point] = [&Point::generator(), base].map(|ours| {
                let (theirs, bytes) = (live(EC_POINT_new(group)), ours.to_uncompressed_bytes());
                assert_eq!(EC_POINT_oct2point(group, theirs, bytes.as_ptr(), bytes.len(), pool), 1);
                theirs
            });
            assert_eq!(EC_GROUP_set_generator(group, result, n, h), 1);
            numbers.into_iter().for_each(|number| BN_free(number));
            Self { group, point, result, pool }
        }
    }

    fn multiply(&mut self, factor: &[u8]) -> [u8; 1 + 2 * 192] {
        let (Self { group, point, result, pool }, factor) = (&*self, number(factor));
        let mut bytes = [0; _];
        let len = bytes.len();
        // SAFETY: the handles are live, and `bytes` has that length.
        unsafe {
            assert_eq!(EC_POINT_mul(*group, *result, null_mut(), *point, factor, *pool), 1);
            let output = bytes.as_mut_ptr();
            assert_eq!(EC_POINT_point2oct(*group, *result, UNCOMPRESSED, output, len, *pool), len);
            BN_free(factor);
        }
        bytes
    }
}

impl Drop for OpenSsl {
    fn drop(&mut self) {
        // SAFETY: the handles are live, and are not used again.
        unsafe {
            EC_POINT_free(self.point);
            EC_POINT_free(self.result);
            EC_GROUP_free(self.group);
            BN_CTX_free(self.pool);
        }
    }
}

/// A new `BIGNUM`.
fn number(bytes: &[u8]) -> Handle {
    // SAFETY: `bytes` has that length, and a null handle asks for a new number.
    live(unsafe { BN_bin2bn(bytes.as_ptr(), bytes.len() as c_int, null_mut()) })
}

fn live(handle: Handle) -> Handle {
    assert!(!handle.is_null(), "OpenSSL failed");
    handle
}
