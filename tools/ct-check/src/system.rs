//! The heap, the output and the signals to a tracer, with the standard library or without it.

#![allow(unsafe_code, reason = "it allocates memory and calls the system")]

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

#[cfg(not(feature = "std"))]
pub(crate) use bare::{getpgid, print_line};

#[cfg(feature = "std")]
unsafe extern "C" {
    safe fn getpgid(process: usize) -> i32;
}

#[cfg(feature = "std")]
pub(crate) fn print_line(text: &str) {
    std::println!("{text}");
}

/// Has the tracer watch `operation`. The tracer recognises two harmless system calls by their
/// arguments, which `tracers/trace.h` repeats.
#[inline(never)]
pub(crate) fn traced(operation: fn()) {
    getpgid(0x7a70_0001);
    operation();
    getpgid(0x7a70_0002);
}

/// Traced runs must get equal addresses from the heap. So they take memory from one array, in order,
/// and never free it. Storing an earlier value of [`HEAP_IN_USE`] frees all that was taken since.
struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;
static mut MEMORY: [u8; 256 << 20] = [0; _];
pub(crate) static HEAP_IN_USE: AtomicUsize = AtomicUsize::new(0);
static IS_REPEATABLE: AtomicBool = AtomicBool::new(false);

/// The program must keep to one thread from now on.
pub(crate) fn use_repeatable_heap() {
    IS_REPEATABLE.store(true, Relaxed);
}

// SAFETY: the one thread gets aligned parts of `MEMORY` that do not overlap.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        #[cfg(feature = "std")]
        if !IS_REPEATABLE.load(Relaxed) {
            // SAFETY: the caller's promises are the same.
            return unsafe { std::alloc::System.alloc(layout) };
        }
        let memory: *mut [u8] = &raw mut MEMORY;
        let free = memory.addr() + HEAP_IN_USE.load(Relaxed);
        let start = free.next_multiple_of(layout.align()) - memory.addr();
        if start + layout.size() > memory.len() {
            return core::ptr::null_mut();
        }
        HEAP_IN_USE.store(start + layout.size(), Relaxed);
        memory.cast::<u8>().wrapping_add(start)
    }

    unsafe fn dealloc(&self, _start: *mut u8, _layout: Layout) {
        #[cfg(feature = "std")]
        if !IS_REPEATABLE.load(Relaxed) {
            // SAFETY: the flag is never cleared, so the system's allocator gave this memory.
            unsafe { std::alloc::System.dealloc(_start, _layout) }
        }
    }
}

/// A Linux process for 32-bit Arm or RISC-V, with no C library.
#[cfg(not(feature = "std"))]
mod bare {
    use alloc::format;
    use alloc::vec::Vec;
    use core::arch::{asm, naked_asm};
    use core::ffi::{CStr, c_char};

    const IS_ARM: bool = cfg!(target_arch = "arm");
    const EXIT: usize = if IS_ARM { 1 } else { 93 };
    const WRITE: usize = if IS_ARM { 4 } else { 64 };
    const GETPGID: usize = if IS_ARM { 132 } else { 155 };

    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    extern "C" fn _start() -> ! {
        #[cfg(target_arch = "arm")]
        naked_asm!("mov r0, sp", "bl {}", sym start);
        #[cfg(target_arch = "riscv32")]
        naked_asm!("mv a0, sp", "call {}", sym start);
    }

    /// Linux leaves the number of arguments on the stack, and then a pointer to each.
    unsafe extern "C" fn start(stack: *const *const c_char) -> ! {
        // SAFETY: `_start` passes that stack.
        let arguments: Vec<_> = unsafe {
            (2..=stack.read().addr()).map(|i| CStr::from_ptr(stack.add(i).read())).collect()
        };
        crate::run(&Vec::from_iter(arguments.iter().map(|text| text.to_str().expect("UTF-8"))));
        exit(0)
    }

    #[cfg(not(target_has_atomic = "ptr"))]
    critical_section::set_impl!(OneThread);
    #[cfg(not(target_has_atomic = "ptr"))]
    struct OneThread;

    // SAFETY: the process has one thread and no interrupts.
    #[cfg(not(target_has_atomic = "ptr"))]
    unsafe impl critical_section::Impl for OneThread {
        unsafe fn acquire() {}
        unsafe fn release((): ()) {}
    }

    #[panic_handler]
    fn panic(reason: &core::panic::PanicInfo<'_>) -> ! {
        print_line(&format!("{reason}"));
        exit(101)
    }

    pub(crate) fn print_line(text: &str) {
        for part in [text, "\n"] {
            system_call(WRITE, [1, part.as_ptr().expose_provenance(), part.len()]);
        }
    }

    pub(crate) fn getpgid(process: usize) {
        system_call(GETPGID, [process, 0, 0]);
    }

    fn exit(status: usize) -> ! {
        loop {
            system_call(EXIT, [status, 0, 0]);
        }
    }

    fn system_call(number: usize, [a, b, c]: [usize; 3]) {
        // SAFETY: none of the three calls writes to memory. Thumb code reserves r7, so it is restored.
        unsafe {
            #[cfg(target_arch = "arm")]
            asm!(
                "push {{r7}}", "mov r7, r3", "svc 0", "pop {{r7}}",
                inout("r0") a => _, in("r1") b, in("r2") c, in("r3") number,
            );
            #[cfg(target_arch = "riscv32")]
            asm!("ecall", inout("a0") a => _, in("a1") b, in("a2") c, in("a7") number);
        }
    }
}
