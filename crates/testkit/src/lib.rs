//! Support for the workspace's tests: vectors, a seeded generator, backends and a heap meter.

pub mod heap;
mod rng;
mod vectors;

use proptest::test_runner::{Config, RngSeed};
use tatu_simd_util::Backend;

pub use rng::TestRng;
pub use vectors::{Record, read_records, vector_files, vector_path};

/// Every backend of this CPU. Panics if one that `TATU_EXPECT_BACKENDS` lists (with commas between
/// them) is missing, so that a run under an emulator cannot pass on the fallback alone.
pub fn backends() -> Vec<Backend> {
    let expected = std::env::var("TATU_EXPECT_BACKENDS").unwrap_or_default();
    for name in expected.split_terminator(',') {
        if let Err(error) = name.parse::<Backend>() {
            panic!("TATU_EXPECT_BACKENDS names {name}, but {error}");
        }
    }
    Backend::all().collect()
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
