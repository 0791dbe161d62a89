//! The peer `picnic`: the LowMC inside the optimized Picnic library.

#![allow(unsafe_code)]

use std::hint::black_box;

use libpicnic_sys::{
    PICNIC_MAX_PRIVATEKEY_SIZE, PICNIC_MAX_PUBLICKEY_SIZE, picnic_params_t, picnic_privatekey_t,
    picnic_publickey_t, picnic_sk_to_pk,
};

/// Encrypts one block at a time, by deriving the public key of a Picnic secret key.
pub(super) struct Picnic {
    /// The parameter set's byte, then key, ciphertext and plaintext.
    secret: picnic_privatekey_t,
    /// The parameter set's byte, then ciphertext and plaintext.
    public: picnic_publickey_t,
}

impl Picnic {
    pub(super) fn new(instance: &str) -> Self {
        // Naming the function makes the linker take it, or else fail.
        #[cfg(target_arch = "x86_64")]
        black_box(cpu_supports as extern "C" fn(_) -> _);
        let mut secret = picnic_privatekey_t { data: [0; PICNIC_MAX_PRIVATEKEY_SIZE] };
        secret.data[0] = match instance {
            "129-129-4" => picnic_params_t::Picnic_L1_full,
            "192-192-4" => picnic_params_t::Picnic_L3_full,
            "255-255-4" => picnic_params_t::Picnic_L5_full,
            "128-128-20" => picnic_params_t::Picnic_L1_FS,
            "192-192-30" => picnic_params_t::Picnic_L3_FS,
            "256-256-38" => picnic_params_t::Picnic_L5_FS,
            _ => panic!("Picnic has no instance {instance}"),
        } as u8;
        Self { secret, public: picnic_publickey_t { data: [0; PICNIC_MAX_PUBLICKEY_SIZE] } }
    }

    /// `key` and `block` have the instance's length.
    pub(super) fn encrypt(&mut self, key: &[u8], block: &mut [u8]) {
        let len = block.len();
        self.secret.data[1..][..len].copy_from_slice(key);
        self.secret.data[1 + 2 * len..][..len].copy_from_slice(block);
        // SAFETY: both pointers are to whole, initialised keys, which fit every parameter set.
        let status = unsafe { picnic_sk_to_pk(black_box(&self.secret), &mut self.public) };
        assert_eq!(status, 0, "Picnic was built without this parameter set");
        block.copy_from_slice(&self.public.data[1..][..len]);
    }
}

/// Stands in for the library's CPU detection, which asks for CPUID leaf 7 without naming a
/// subleaf, misses AVX2, and so costs it up to 2.3 times its speed.
///
/// Compiling it with `-UWITHOUT_BUILTIN_CPU_SUPPORTS` has the same effect, but Cargo can only give
/// that flag to every C build at once.
#[cfg(target_arch = "x86_64")]
#[unsafe(no_mangle)]
extern "C" fn cpu_supports(wanted: std::ffi::c_uint) -> bool {
    // Its bits for SSE2, AVX2 and BMI2.
    let present = 0x01
        | if is_x86_feature_detected!("avx2") { 0x04 } else { 0 }
        | if is_x86_feature_detected!("bmi2") { 0x10 } else { 0 };
    wanted & !present == 0
}
