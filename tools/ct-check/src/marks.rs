//! What the marks "secret" and "public" do in each kind of check.
//!
//! **Valgrind** reports a branch or an address that depends on uninitialised memory. So a secret is
//! marked as uninitialised, and a public value as initialised.
//!
//! **A tracer** compares runs on different secrets. Their public results, such as signatures, would
//! differ too, and code may branch on those. So a first run records each value that is made public,
//! and the traced runs have their own values replaced by the recorded ones. They then compute nonsense,
//! but from equal public values, and any difference between their traces is a leak.

#![allow(unsafe_code, reason = "the marks work on raw memory")]

use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};

use tatu_simd_util::valgrind::Request;

use crate::{backends, system};

const RUNNING_ON_VALGRIND: usize = 0x1001;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
const MAKE_MEM_DEFINED: usize = 0x4d43_0002;

static IS_UNDER_VALGRIND: AtomicBool = AtomicBool::new(false);
pub(crate) static MODELS_IFMA: AtomicBool = AtomicBool::new(false);

static IS_REPLAYING: AtomicBool = AtomicBool::new(false);
static mut RECORDING: [u8; 32 << 20] = [0; _];
static RECORDING_POSITION: AtomicUsize = AtomicUsize::new(0);

/// A traced run keeps these bits of each secret byte, and adds the output of a xorshift generator.
/// The generator gives zeros if its state is zero. So all runs take the same branches in this file.
static KEPT_BITS: AtomicU32 = AtomicU32::new(0xff);
static NOISE: AtomicU32 = AtomicU32::new(0);

pub(crate) fn run_under_valgrind(operation: fn()) {
    let is_watching = ask_valgrind(RUNNING_ON_VALGRIND, &mut []) != 0;
    assert!(is_watching && cfg!(tatu_valgrind), "this needs valgrind and `--cfg tatu_valgrind`");
    IS_UNDER_VALGRIND.store(true, Relaxed);
    operation();
}

/// Has the tracer compare three runs: on the operation's own secrets, on zeros, and on random bytes.
pub(crate) fn run_traced(operation: fn()) {
    system::use_repeatable_heap();
    // This run also builds the tables that are made on first use.
    operation();
    IS_REPLAYING.store(true, Relaxed);
    let heap_in_use = system::HEAP_IN_USE.load(Relaxed);
    for (kept_bits, noise) in black_box([(0xff, 0), (0, 0), (0, 0x9e37_79b9)]) {
        KEPT_BITS.store(kept_bits, Relaxed);
        NOISE.store(noise, Relaxed);
        RECORDING_POSITION.store(0, Relaxed);
        system::HEAP_IN_USE.store(heap_in_use, Relaxed);
        system::traced(operation);
    }
}

/// Numbers, or arrays of them: any bytes are a value of the type, and it has no padding.
pub(crate) trait Plain: Copy {}

impl Plain for u8 {}
impl Plain for i32 {}
impl Plain for u32 {}
impl Plain for f32 {}
impl Plain for i64 {}
impl Plain for u64 {}
impl Plain for f64 {}
impl<T: Plain, const N: usize> Plain for [T; N] {}

pub(crate) fn mark_secret<T: Plain>(values: &mut [T]) {
    // SAFETY: `Plain` promises that the values are nothing but bytes.
    let bytes = unsafe {
        core::slice::from_raw_parts_mut(values.as_mut_ptr().cast::<u8>(), size_of_val(values))
    };
    let (kept_bits, mut noise) = (KEPT_BITS.load(Relaxed), NOISE.load(Relaxed));
    for byte in &mut *bytes {
        noise ^= noise << 13;
        noise ^= noise >> 17;
        noise ^= noise << 5;
        *byte = (u32::from(*byte) & kept_bits ^ noise) as u8;
    }
    NOISE.store(noise, Relaxed);
    ask_valgrind(MAKE_MEM_UNDEFINED, bytes);
}

/// Returns the array or the vector, marked as secret.
pub(crate) fn secret<T: Plain, Values: AsMut<[T]>>(mut values: Values) -> Values {
    mark_secret(values.as_mut());
    values
}

/// Branches on every byte, as the world may once it has them. A check reports any byte that the
/// library still holds to be secret.
#[inline(never)]
pub(crate) fn publish(bytes: &[u8]) {
    for byte in bytes {
        if black_box(*byte) == 0 {
            black_box(());
        }
    }
}

/// The libraries' marks call this.
///
/// # Safety
///
/// The bytes of a [`Request::Public`] must be valid to read and write.
#[unsafe(no_mangle)]
#[inline(never)]
unsafe fn tatu_ct_check(request: Request) -> bool {
    let is_under_valgrind = IS_UNDER_VALGRIND.load(Relaxed);
    match request {
        Request::IsWatching => return is_under_valgrind,
        Request::ModelsIfma => return MODELS_IFMA.load(Relaxed),
        Request::Reached(path) => backends::note_reached(path),
        Request::Public(bytes) if is_under_valgrind => _ = ask_valgrind(MAKE_MEM_DEFINED, bytes),
        Request::Public(bytes) => {
            let (start, len) = (RECORDING_POSITION.load(Relaxed), bytes.len());
            RECORDING_POSITION.store(start + len, Relaxed);
            let recording: *mut [u8] = &raw mut RECORDING;
            assert!(start + len <= recording.len(), "the recording is full");
            let (bytes, recorded) =
                (bytes.cast::<u8>(), recording.cast::<u8>().wrapping_add(start));
            let (from, to) =
                if IS_REPLAYING.load(Relaxed) { (recorded, bytes) } else { (bytes, recorded) };
            // SAFETY: both ranges are valid, and a traced operation has one thread. Unless it leaks,
            // the recorded bytes come from this same mark, and so are a value of the same type.
            unsafe { to.copy_from_nonoverlapping(from, len) };
        }
    }
    false
}

/// Sends a client request. Without valgrind it does nothing and returns 0.
fn ask_valgrind(code: usize, bytes: *mut [u8]) -> usize {
    let arguments = [code, bytes.cast::<u8>().expose_provenance(), bytes.len(), 0, 0, 0];
    let (_arguments, mut _answer) = (arguments.as_ptr(), 0);
    // SAFETY: a real CPU changes nothing, as the rotations add up to 128 bits. Valgrind recognises
    // the sequence, reads the arguments, and changes only the answer and its own records.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    unsafe {
        #[cfg(target_arch = "x86_64")]
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") _arguments, inout("rdx") _answer, options(nostack),
        );
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!(
            "ror x12, x12, 3", "ror x12, x12, 13", "ror x12, x12, 51", "ror x12, x12, 61",
            "orr x10, x10, x10",
            in("x4") _arguments, inout("x3") _answer, options(nostack),
        );
    }
    _answer
}
