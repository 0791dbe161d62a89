//! Carry-less products against shifting and adding.

use tatu_simd_util::Portable;
use tatu_simd_util::carryless::{Carryless, Pair};
use tatu_testkit::{TestRng, backends};

fn product(a: u64, b: u64) -> [u64; 2] {
    let wide = (0..64).filter(|i| b >> i & 1 == 1).fold(0, |sum, i| sum ^ u128::from(a) << i);
    [wide as u64, (wide >> 64) as u64]
}

fn check(token: impl Carryless) {
    let random = TestRng::new("carryless").bytes(8 * 40);
    let random = random.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    // Full limbs make the most carries in an integer product.
    let limbs = Vec::from_iter([0, 1, u64::MAX, u64::MAX, 1 << 63].into_iter().chain(random));
    for (a, b) in limbs.windows(2).flat_map(|a| limbs.windows(2).map(move |b| (a, b))) {
        let (x, y, bits) = (token.pair([a[0], a[1]]), token.pair([b[0], b[1]]), b[0] as u32 % 64);
        assert_eq!(x.multiply_low(y).limbs(), product(a[0], b[0]));
        assert_eq!(x.multiply_high(y).limbs(), product(a[1], b[1]));
        assert_eq!(x.square_low().limbs(), product(a[0], a[0]));
        assert_eq!(x.square_high().limbs(), product(a[1], a[1]));
        assert_eq!(x.straddle(y).limbs(), [a[1], b[0]]);
        assert_eq!(x.shift_left(bits).limbs(), [a[0] << bits, a[1] << bits]);
        assert_eq!(x.shift_right(bits).limbs(), [a[0] >> bits, a[1] >> bits]);
        assert_eq!((x & y ^ x).limbs(), [a[0] & !b[0], a[1] & !b[1]]);
    }
}

#[test]
fn carryless_products_on_every_backend() {
    for backend in backends() {
        backend.carryless().map_or_else(|| check(Portable), check);
    }
}

#[test]
fn the_instruction_is_used_where_the_cpu_has_it() {
    #[cfg(target_arch = "x86_64")]
    let has_it = is_x86_feature_detected!("pclmulqdq");
    #[cfg(all(target_arch = "aarch64", target_os = "linux"))]
    let has_it = std::arch::is_aarch64_feature_detected!("pmull");
    #[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_os = "linux")))]
    assert_eq!(tatu_simd_util::Backend::detect().carryless().is_some(), has_it);
    assert!(tatu_simd_util::Backend::Portable.carryless().is_none());
}
