//! What joins a program's `is_genuine` to `measure.c`.

#![allow(unsafe_code, reason = "C calls it")]

use core::slice::from_raw_parts;

/// # Safety
///
/// Each pointer must lead to as many bytes as its length says.
#[unsafe(no_mangle)]
unsafe extern "C" fn is_genuine(
    key: *const u8,
    key_len: usize,
    image: *const u8,
    image_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> bool {
    // SAFETY: the caller promises it.
    unsafe {
        let (key, image) = (from_raw_parts(key, key_len), from_raw_parts(image, image_len));
        super::is_genuine(key, image, from_raw_parts(signature, signature_len))
    }
}

/// Neither board has a fault handler. The Cortex-M4's emulation then ends with an error at once, and the
/// RISC-V's at its time limit.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: both instructions only trap.
    unsafe {
        #[cfg(target_arch = "arm")]
        core::arch::asm!("udf #0", options(noreturn));
        #[cfg(target_arch = "riscv32")]
        core::arch::asm!("unimp", options(noreturn));
    }
}
