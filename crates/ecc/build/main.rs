//! Computes the generators' tables and the orders' constants, so that they cost a program no time and
//! no heap.
//!
//! The script has plain arithmetic of its own. So it shares no formula with the code that reads the
//! tables, and cargo need not compile the library's dependencies a second time for it.

mod binary;
mod entry;
mod montgomery;
mod prime;

use std::env::{var, var_os};
use std::path::PathBuf;

use entry::{Entry, table};

fn main() {
    // Cargo runs the script again whenever it recompiles it, which covers the included tables.
    println!("cargo::rerun-if-changed=build");
    // Only x86-64 has vector lanes that beat its scalar multiplier, and their work space needs a heap.
    println!("cargo::rustc-check-cfg=cfg(lanes)");
    let is_x86_64 = var("CARGO_CFG_TARGET_ARCH").is_ok_and(|name| name == "x86_64");
    if is_x86_64 && var_os("CARGO_FEATURE_ALLOC").is_some() {
        println!("cargo::rustc-cfg=lanes");
    }
    // The constant-time checks must see the code that is chosen for `unrolled`, whatever their level.
    println!("cargo::rustc-check-cfg=cfg(unrolled)");
    let is_unrolled = var("OPT_LEVEL").is_ok_and(|level| !["0", "s", "z"].contains(&&*level));
    if is_unrolled || var_os("CARGO_CFG_TATU_VALGRIND").is_some() {
        println!("cargo::rustc-cfg=unrolled");
    }
    let is_64_bit = var("CARGO_CFG_TARGET_POINTER_WIDTH").is_ok_and(|bits| bits == "64");
    let mut files = Vec::new();
    for curve in include!("../src/named_table.rs") {
        files.extend(prime::files(&curve, is_64_bit));
    }
    if var_os("CARGO_FEATURE_BINARY_CURVES").is_some() {
        files.extend(binary::files(&include!("../src/binary/named_table.rs")));
    }
    let folder = PathBuf::from(var_os("OUT_DIR").expect("cargo names a folder"));
    for (name, source) in files {
        std::fs::write(folder.join(name), source).expect("the folder is writable");
    }
}
