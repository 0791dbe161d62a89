//! The control of the `inlining` step: an AVX2 intrinsic in a function compiled without AVX2, as
//! in a kernel's helper that lacks `#[inline(always)]`. It is built and never run.

use std::arch::x86_64::{_mm256_add_epi32, _mm256_setzero_si256};
use std::hint::black_box;

fn main() {
    if is_x86_feature_detected!("avx2") {
        // SAFETY: AVX2 was just detected.
        unsafe {
            let words = black_box(_mm256_setzero_si256());
            black_box(_mm256_add_epi32(words, words));
        }
    }
}
