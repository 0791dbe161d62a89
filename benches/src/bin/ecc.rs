//! `cargo bench-ecc`: scalar multiplication by multiplier and curve, and by method and coordinates.

use std::num::NonZeroU32;
use std::process::ExitCode;

use clap::Parser;
use tatu_benches::{EccStudy, Result, exit_status, median, pool};

/// Times a scalar multiplication on four curves over every multiplier, and on P-256 and K-233 by every
/// method in every coordinate system, after checking that the outputs agree. Prints Markdown tables of the
/// median times, in microseconds.
#[derive(Parser)]
#[command(bin_name = "cargo bench-ecc")]
struct Arguments {
    /// How many turns each cell gets
    #[arg(long, value_name = "N", default_value = "10")]
    rounds: NonZeroU32,
}

fn main() -> ExitCode {
    let Arguments { rounds } = Arguments::parse();
    println!("Microseconds. A `*` marks more threads than cores.");
    exit_status(
        [EccStudy::multipliers(), EccStudy::methods(), EccStudy::binary_methods()]
            .iter()
            .try_for_each(|study| print(study, rounds)),
    )
}

fn print(EccStudy { name, columns, rows }: &EccStudy, rounds: NonZeroU32) -> Result<()> {
    let expected: Vec<_> = (0..columns.len()).map(|column| rows[0].work(column).output()).collect();
    let mut table = Vec::new();
    for row in rows {
        let (pool, mut cells) = (pool(row.threads()), Vec::new());
        for (column, expected) in expected.iter().enumerate() {
            let mut work = row.work(column);
            if pool.install(|| work.output()) != *expected {
                return Err(
                    format!("{} gives another point for {}", row.label(), columns[column]).into()
                );
            }
            cells.push((work, Vec::new()));
        }
        table.push((pool, cells));
    }
    for _ in 0..rounds.get() {
        for (pool, cells) in &mut table {
            pool.install(|| {
                cells.iter_mut().for_each(|(work, rounds_ns)| rounds_ns.push(work.take_turn()))
            });
        }
    }

    println!("\n| {name} | {} |\n|---|{}", columns.join(" | "), "---:|".repeat(columns.len()));
    for (row, (_, cells)) in rows.iter().zip(&table) {
        let times = cells.iter().map(|(_, ns)| format!(" {:.0} |", median(ns.clone()) / 1e3));
        println!("| {} |{}", row.label(), times.collect::<String>());
    }
    Ok(())
}
