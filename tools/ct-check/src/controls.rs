//! The leaks that every check must find. `.ci/constant-time` knows these functions by name.

use core::hint::black_box;

use crate::marks::secret;

pub(crate) fn branch() {
    leak_by_branch(&secret([7]));
}

pub(crate) fn address() {
    leak_by_address(secret([7])[0]);
}

/// Branches on the lowest bit of every byte. A crate's control passes it a secret that has been
/// through the crate, to show that the library has neither lost the mark nor made too much public.
#[inline(never)]
pub(crate) fn leak_by_branch(bytes: &[u8]) {
    for byte in bytes {
        if black_box(*byte) & 1 == 0 {
            // This is too much work for the compiler to do with conditional instructions.
            black_box([black_box(0u8); 64]);
        }
    }
}

#[inline(never)]
fn leak_by_address(index: u8) {
    black_box(black_box(&[0u8; 256])[usize::from(index)]);
}

/// Puts a secret in the last index of a gather, which is as wide as the backend's vectors.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[allow(unsafe_code, reason = "only assembly is sure to stay a gather")]
pub(crate) fn gather() {
    use core::arch::asm;

    #[inline(never)]
    fn leak_by_address(table: &mut [u64; 256], indices: &[u64; 8]) {
        let is_avx512 = crate::backends::best().name().starts_with("avx512");
        assert!(std::is_x86_feature_detected!("avx2"));
        // SAFETY: the CPU has the instructions, and every index is within the table.
        unsafe {
            if is_avx512 {
                asm!(
                    "vmovdqu64 zmm1, [rsi]", "kxnorw k1, k1, k1", "vpgatherqq zmm0 {{k1}}, [rdi + 8*zmm1]",
                    in("rdi") table, in("rsi") indices, clobber_abi("C"),
                );
            } else {
                asm!(
                    "vmovdqu ymm1, [rsi + 32]", "vpcmpeqd ymm2, ymm2, ymm2",
                    "vpgatherqq ymm0, [rdi + 8*ymm1], ymm2", "vmovdqu [rdi], ymm0",
                    in("rdi") table, in("rsi") indices, clobber_abi("C"),
                );
            }
        }
    }
    leak_by_address(&mut [0; 256], &[0, 0, 0, 0, 0, 0, 0, secret([7u8])[0].into()]);
}
