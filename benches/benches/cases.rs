//! `cargo bench [-- FILTER]`: every case under criterion, on the detected backend.

use std::time::Duration;

use criterion::Criterion;
use tatu_benches::{all_cases, pool};
use tatu_simd_util::Backend;

fn main() {
    // Criterion's defaults would take minutes over each case whose pass is a whole tree.
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    for case in all_cases() {
        let mut prepared = None;
        criterion.bench_function(case.name(), |bencher| {
            let (pool, work) = prepared.get_or_insert_with(|| {
                let pool = pool(case.threads());
                let work = pool.install(|| case.work(Backend::detect()));
                (pool, work)
            });
            bencher.iter_custom(|passes| pool.install(|| work.time(passes)) / case.operations());
        });
    }
    criterion.final_summary();
}
