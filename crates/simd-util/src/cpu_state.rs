//! What the entry guard does to the CPU around an operation on a secret.

/// While this value lives, an aarch64 CPU that has the DIT bit ("data-independent timing") runs with
/// it set. Dropping the value clears the vector registers of x86-64 and aarch64, and restores the bit.
/// On other targets it does nothing.
///
/// ```
/// let state = tatu_simd_util::cpu_state::SecretMode::enter();
/// // The work on secrets goes here.
/// drop(state);
/// ```
#[derive(Debug)]
#[must_use]
pub struct SecretMode {
    #[cfg(arm_backends)]
    must_clear_dit: bool,
    /// The bit belongs to one thread.
    not_send: core::marker::PhantomData<*const ()>,
}

impl SecretMode {
    /// Sets the bit, unless the CPU lacks it or it is set already.
    #[inline(always)]
    pub fn enter() -> Self {
        Self {
            #[cfg(arm_backends)]
            must_clear_dit: set_dit(),
            not_send: core::marker::PhantomData,
        }
    }
}

impl Drop for SecretMode {
    #[inline(always)]
    fn drop(&mut self) {
        #[cfg(any(x86_backends, arm_backends))]
        clear_vector_registers();
        #[cfg(arm_backends)]
        if self.must_clear_dit {
            // SAFETY: `set_dit` has found the register, and it affects only timing.
            unsafe { core::arch::asm!("msr s3_3_c4_c2_5, xzr", options(nostack, preserves_flags)) };
        }
    }
}

/// Says whether it changed the bit. The register is named by its number, since an assembler accepts
/// the name `dit` only if the whole build may assume the feature.
#[cfg(arm_backends)]
fn set_dit() -> bool {
    const DIT: u64 = 1 << 24;
    cpufeatures::new!(has_dit, "dit");
    if !has_dit::get() {
        return false;
    }
    let before: u64;
    // SAFETY: the CPU has the register, and it affects only timing. The blocks are not `nomem`, so
    // that no load of a secret moves above them.
    unsafe {
        core::arch::asm!("mrs {}, s3_3_c4_c2_5", out(reg) before, options(nostack, preserves_flags));
        if before == 0 {
            core::arch::asm!("msr s3_3_c4_c2_5, {}", in(reg) DIT, options(nostack, preserves_flags));
        }
    }
    before == 0
}

/// Writing a register's low 128 bits with an AVX instruction clears the rest of it. So no wide
/// instruction is needed, which could lower the clock.
#[cfg(x86_backends)]
fn clear_vector_registers() {
    macro_rules! for_each_register {
        ($numbers:literal, $instruction:literal) => {
            core::arch::asm!(
                concat!(".irp n, ", $numbers),
                $instruction,
                ".endr",
                clobber_abi("sysv64"),
                options(nostack, preserves_flags),
            )
        };
    }
    cpufeatures::new!(has_avx, "avx");
    // SAFETY: each instruction set is detected first. That ABI declares every vector and mask
    // register as overwritten.
    unsafe {
        if has_avx::get() {
            for_each_register!(
                "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15",
                r"vpxor xmm\n, xmm\n, xmm\n"
            );
        } else {
            for_each_register!("0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", r"pxor xmm\n, xmm\n");
        }
        if crate::x86::Avx512::detect().is_some() {
            for_each_register!(
                "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
                r"vpxord xmm\n, xmm\n, xmm\n"
            );
            for_each_register!("0,1,2,3,4,5,6,7", r"kxorw k\n, k\n, k\n");
        }
    }
}

/// The low halves of v8 to v15 belong to the caller, and the compiler puts them back afterwards.
#[cfg(arm_backends)]
fn clear_vector_registers() {
    // SAFETY: the target has NEON. That ABI declares every vector register as overwritten.
    unsafe {
        core::arch::asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            r"movi v\n\().2d, #0",
            ".endr",
            clobber_abi("C"),
            options(nostack, preserves_flags),
        );
    }
}
