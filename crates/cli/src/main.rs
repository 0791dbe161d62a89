//! The `tatu` command.

#![forbid(unsafe_code)]

use std::alloc::System;

use zeroizing_alloc::ZeroAlloc;

/// Wipes every block as it is freed. That covers the secrets which libraries leave on the heap, such
/// as scrypt's table, and the copies that text leaves behind as it is decoded.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

fn main() -> std::process::ExitCode {
    tatu::run()
}
