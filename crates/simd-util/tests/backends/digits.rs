//! Products of digits against plain arithmetic.

use tatu_simd_util::digits::{DigitKernel, Digits, Lanes, Whole};
use tatu_simd_util::{Kernel, Simd, Vector};
use tatu_testkit::{TestRng, backends};

struct Check;

impl DigitKernel for Check {
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, digits: D) {
        let (mut rng, lanes) = (TestRng::new("digits"), Lanes::<D>::LANES);
        let (factor_bits, low_bits) = if D::IS_SPLIT { (52, 52) } else { (32, 64) };
        for round in 0..20 {
            let words =
                [(); 3].map(|()| [(); 8].map(|()| if round == 0 { u64::MAX } else { rng.word() }));
            let [sum, a, b] = words.map(|words| Lanes::<D>::load(digits.simd(), &words));
            let (low, high) = (digits.add_low(sum, a, b), digits.add_high(sum, a, b));
            for lane in 0..lanes {
                let [sum, a, b] = words.map(|words| u128::from(words[lane]));
                let product = (a % (1 << factor_bits)) * (b % (1 << factor_bits));
                assert_eq!(low.lanes()[lane], (sum + product % (1 << low_bits)) as u64);
                assert_eq!(high.lanes()[lane], (sum + (product >> low_bits)) as u64);
            }
            assert_eq!(
                digits.shift_lanes(a, b).lanes(),
                [&words[1][1..lanes], &words[2][..1]].concat()
            );
        }
    }
}

impl Kernel for Check {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        DigitKernel::run(self, Whole(simd));
    }
}

#[test]
fn products_of_digits_agree_with_plain_arithmetic() {
    for backend in backends() {
        backend.run(Check);
        let has_digits = backend.run_digits(Check).is_some();
        assert!(has_digits || ["portable", "sse2", "ssse3", "sha-ni"].contains(&backend.name()));
    }
}
