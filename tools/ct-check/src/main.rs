//! Runs operations on secrets, so that valgrind or a tracer can find each branch and address that
//! depends on one. `.ci/constant-time` builds and runs it, and [`list`] names the operations.
//!
//! Without the feature `std` it needs no C library, and code that is compiled for a microcontroller
//! runs as a Linux process under qemu.

#![no_std]
#![cfg_attr(not(feature = "std"), no_main)]
#![cfg_attr(not(feature = "whole-list"), allow(dead_code))]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod backends;
mod controls;
mod ecc;
mod list;
mod marks;
mod modmul;
mod rng;
#[cfg(feature = "whole-list")]
mod schemes;
mod system;

use alloc::vec::Vec;

use backends::on_every_backend;
use list::OPERATIONS;
use marks::publish;
use system::print_line;
use tatu_simd_util::Backend;

const USAGE: &str = "usage: ct-check backends | valgrind|traces [OPERATION BACKEND...]";

#[cfg(feature = "std")]
fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    run(&Vec::from_iter(arguments.iter().map(|argument| argument.as_str())));
}

/// Lists this CPU's backends, lists the operations of a check, or runs one of them.
fn run(arguments: &[&str]) {
    let [check, rest @ ..] = arguments else { panic!("{USAGE}") };
    let is_traced = match *check {
        "backends" => return Backend::all().for_each(|backend| print_line(backend.name())),
        "valgrind" => false,
        "traces" => true,
        _ => panic!("{USAGE}"),
    };
    let mut operations =
        OPERATIONS.iter().copied().flatten().filter_map(|entry| entry.for_check(is_traced));
    let [name, backends @ ..] = rest else {
        return operations.for_each(|(name, _)| print_line(name));
    };
    let (_, operation) = operations.find(|entry| entry.0 == *name).expect("a listed operation");
    let parse = |name: &&str| name.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
    backends::choose(&backends.iter().map(parse).collect::<Vec<_>>());
    if is_traced { marks::run_traced(operation) } else { marks::run_under_valgrind(operation) }
}
