//! Marks that let valgrind find branches and addresses that depend on a secret.
//!
//! Memcheck reports both when they depend on uninitialised memory, so a secret is marked as that.
//! The marks are live on x86-64 under `--cfg tatu_valgrind`, and compile to nothing otherwise.
//!
//! ```
//! use tatu_simd_util::valgrind::{declassify, mark_secret};
//!
//! let mut key = [7u8; 32];
//! mark_secret(&mut key);
//! // Without `declassify`, valgrind would report this comparison.
//! assert_eq!(declassify(key[0] ^ key[1]), 0);
//! ```

const RUNNING_ON_VALGRIND: usize = 0x1001;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

/// Marks the bytes of `value` as secret. The borrow is exclusive so that no copy of them survives
/// unmarked in a register.
#[inline(always)]
pub fn mark_secret<T: ?Sized>(value: &mut T) {
    request(MAKE_MEM_UNDEFINED, size_of_val(value), core::ptr::from_mut(value).cast());
}

/// Marks the bytes of `value` as public. Say at the call why that is safe.
#[inline(always)]
pub fn mark_public<T: ?Sized>(value: &mut T) {
    request(MAKE_MEM_DEFINED, size_of_val(value), core::ptr::from_mut(value).cast());
}

/// Returns `value`, marked as public. Say at the call why that is safe.
#[inline(always)]
pub fn declassify<T>(mut value: T) -> T {
    mark_public(&mut value);
    value
}

/// Whether the marks are compiled in and valgrind is there to see them.
#[inline(always)]
pub fn is_watching() -> bool {
    request(RUNNING_ON_VALGRIND, 0, core::ptr::null_mut()) != 0
}

#[cfg(all(tatu_valgrind, target_arch = "x86_64"))]
#[inline(always)]
fn request(code: usize, length: usize, address: *mut u8) -> usize {
    let arguments = [code, address.expose_provenance(), length, 0, 0, 0];
    let mut answer = 0;
    // SAFETY: on a real CPU this does nothing, as the rotations add up to 128 bits. Valgrind
    // recognises the sequence, reads `arguments`, and changes only `rdx` and its own records.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") answer, options(nostack),
        );
    }
    answer
}

#[cfg(not(all(tatu_valgrind, target_arch = "x86_64")))]
#[inline(always)]
fn request(_code: usize, _length: usize, _address: *mut u8) -> usize {
    0
}
