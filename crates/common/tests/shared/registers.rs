//! What the entry guard does to the CPU's registers, with controls in which it does nothing.

#![cfg(any(all(target_arch = "x86_64", unix), target_arch = "aarch64"))]
#![allow(unsafe_code, reason = "only assembly can name a register")]

use std::arch::asm;

use tatu_common::guard::{Guard, ONE_BLOCK, PUBLIC};

const SECRET: u64 = 0x7a70_5ec2_e75e_c2e7;

/// Room for 32 registers of 64 bytes.
type Registers = [[u64; 8]; 32];

/// Runs an instruction on the first vector registers, with the named register pointing to `$memory`.
macro_rules! on_registers {
    ($count:literal, $instruction:literal, $pointer:tt = $memory:expr) => {
        asm!(
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            concat!(r".if \n < ", $count), $instruction, ".endif",
            ".endr",
            in($pointer) $memory, clobber_abi("C"),
        )
    };
}

/// Copies `memory` to every vector register at its full width, or else the registers to `memory`.
fn transfer(is_load: bool, memory: &mut Registers) {
    // SAFETY: the instructions are detected, stay within `memory`, and change declared registers.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        match (is_x86_feature_detected!("avx512vl"), is_x86_feature_detected!("avx"), is_load) {
            (true, _, true) => on_registers!(32, r"vmovups zmm\n, [rdi + 64*\n]", "rdi" = memory),
            (true, _, false) => on_registers!(32, r"vmovups [rdi + 64*\n], zmm\n", "rdi" = memory),
            (_, true, true) => on_registers!(16, r"vmovups ymm\n, [rdi + 64*\n]", "rdi" = memory),
            (_, true, false) => on_registers!(16, r"vmovups [rdi + 64*\n], ymm\n", "rdi" = memory),
            (_, _, true) => on_registers!(16, r"movups xmm\n, [rdi + 64*\n]", "rdi" = memory),
            (_, _, false) => on_registers!(16, r"movups [rdi + 64*\n], xmm\n", "rdi" = memory),
        }
        #[cfg(target_arch = "aarch64")]
        match is_load {
            true => on_registers!(32, r"ldr q\n, [x0, 64*\n]", "x0" = memory),
            false => on_registers!(32, r"str q\n, [x0, 64*\n]", "x0" = memory),
        }
    }
}

/// How many vector registers still hold a word of the secret after guarded work has filled them.
fn registers_left<const BYTES: usize>(guard: Guard<BYTES>) -> usize {
    let (mut secrets, mut found): (Registers, Registers) = ([[SECRET; 8]; 32], [[0; 8]; 32]);
    guard.run(|| transfer(true, &mut secrets));
    transfer(false, &mut found);
    found.iter().filter(|register| register.contains(&SECRET)).count()
}

#[test]
fn the_guard_clears_the_vector_registers() {
    assert!(registers_left(PUBLIC) >= 12);
    assert_eq!(registers_left(ONE_BLOCK), 0);
}

#[cfg(target_arch = "aarch64")]
#[test]
fn the_guard_sets_dit_and_restores_it() {
    use std::panic::{catch_unwind, resume_unwind};

    fn is_set() -> bool {
        let register: u64;
        // SAFETY: the test has detected the register.
        unsafe { asm!("mrs {}, s3_3_c4_c2_5", out(reg) register) };
        register != 0
    }

    if !std::arch::is_aarch64_feature_detected!("dit") {
        println!("this CPU has no DIT, so the guard only has to run without it");
        return assert_eq!(ONE_BLOCK.run(|| 7), 7);
    }
    assert!(!PUBLIC.run(is_set));
    assert!(ONE_BLOCK.run(is_set));
    assert!(!is_set());
    assert!(ONE_BLOCK.run(|| ONE_BLOCK.run(is_set) && is_set()));
    assert!(catch_unwind(|| ONE_BLOCK.run(|| resume_unwind(Box::new(())))).is_err());
    assert!(!is_set());
}
