//! `cargo bench [-- FILTER]`: every case and the tables of methods under criterion,
//! on the detected backend.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{
    AxisScale, BenchmarkGroup, BenchmarkId, Criterion, PlotConfiguration, SamplingMode,
};
use tatu_benches::{EccStudy, ModmulRow, all_cases, pool};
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
    modmul_methods(&mut criterion);
    ecc_study(&mut criterion, &EccStudy::multipliers());
    ecc_study(&mut criterion, &EccStudy::methods());
    ecc_study(&mut criterion, &EccStudy::binary_methods());
    criterion.final_summary();
}

/// The group's report plots time against size, with a line for each row.
fn modmul_methods(criterion: &mut Criterion) {
    let mut group = short_group(criterion, "modmul-methods");
    for row in ModmulRow::all() {
        let pool = pool(row.threads());
        for bits in ModmulRow::BITS {
            let mut prepared = None;
            group.bench_function(BenchmarkId::new(row.to_string(), bits), |bencher| {
                let work = prepared.get_or_insert_with(|| row.work(bits, Backend::detect()));
                let products = ModmulRow::products(bits);
                bencher.iter_custom(|passes| pool.install(|| work.time(passes)) / products);
            });
        }
    }
    group.finish();
}

fn ecc_study(criterion: &mut Criterion, study: &EccStudy) {
    let mut group = short_group(criterion, study.name);
    for row in &study.rows {
        let pool = pool(row.threads());
        for (column, heading) in study.columns.iter().enumerate() {
            let mut prepared = None;
            group.bench_function(BenchmarkId::new(row.label(), heading), |bencher| {
                let work = prepared.get_or_insert_with(|| row.work(column));
                bencher.iter_custom(|passes| pool.install(|| work.time(passes)));
            });
        }
    }
    group.finish();
}

/// A group of many cells, each of which gets little time.
fn short_group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group
        .plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic))
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    group
}
