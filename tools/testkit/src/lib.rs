//! Support for the workspace's tests: vectors, a seeded generator, backends, and checks of wiping.

pub mod bristol;
pub mod contract;
#[cfg(unix)]
pub mod fork;
pub mod heap;
pub mod pool;
mod rng;
pub mod stack;
mod vectors;
pub mod wiping;

use proptest::test_runner::{Config, RngSeed};
use tatu_simd_util::Backend;

pub use rng::{BrokenRng, PanickingRng, TestRng};
pub use vectors::{Record, read_records, vector_files, vector_path};

/// Every backend of this CPU, or those that `TATU_EXPECT_BACKENDS` lists, with commas between them.
///
/// Panics unless the CPU has all that are listed and the last is its best, so that a run under an
/// emulator cannot pass on another CPU than was meant.
pub fn backends() -> Vec<Backend> {
    let Ok(names) = std::env::var("TATU_EXPECT_BACKENDS") else { return Backend::all().collect() };
    let parse = |name: &str| {
        name.parse()
            .unwrap_or_else(|error| panic!("TATU_EXPECT_BACKENDS names {name}, but {error}"))
    };
    let expected: Vec<_> = names.split(',').map(parse).collect();
    let best = Backend::detect();
    assert_eq!(expected.last(), Some(&best), "TATU_EXPECT_BACKENDS must end with {best}");
    expected
}

/// Settings under which a property tries the same `cases` inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x7a70),
        failure_persistence: None,
        ..Config::default()
    }
}
