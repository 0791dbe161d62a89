//! `cargo bench-modmul`: a modular product by method, thread count and size.

use std::num::NonZeroU32;
use std::process::ExitCode;

use clap::Parser;
use tatu_benches::{ModmulRow, Result, Work, exit_status, median, pool};
use tatu_modmul::Backend;

/// Times a chain of products with every method, and a power with those on one thread. It does so at
/// each size, in alternating rounds, after checking that their outputs agree. Prints Markdown: the
/// median time of Montgomery's method on one thread, and the median of each other row's speed-ups over
/// that in the same round.
#[derive(Parser)]
#[command(bin_name = "cargo bench-modmul")]
struct Arguments {
    /// The instruction set
    #[arg(long, value_name = "NAME", default_value_t)]
    backend: Backend,
    /// How many turns each cell gets
    #[arg(long, value_name = "N", default_value = "5")]
    rounds: NonZeroU32,
}

fn main() -> ExitCode {
    exit_status(run(&Arguments::parse()))
}

fn run(&Arguments { backend, rounds }: &Arguments) -> Result<()> {
    println!("Backend `{backend}`. A `*` marks more threads than cores.\n\nA product:\n");
    print_table(&ModmulRow::all(), rounds, |row, bits| {
        Cell::new(bits, row.work(bits, backend), ModmulRow::products(bits))
    })?;
    println!("\nA power, for each of its exponent's 256 bits:\n");
    print_table(
        &[ModmulRow::Montgomery, ModmulRow::Barrett, ModmulRow::Rns],
        rounds,
        |row, bits| Cell::new(bits, row.power(bits, backend), 256),
    )
}

/// The first row is the baseline.
fn print_table(
    rows: &[ModmulRow],
    rounds: NonZeroU32,
    cell: impl Fn(ModmulRow, usize) -> Cell,
) -> Result<()> {
    let expected = ModmulRow::BITS.map(|bits| cell(rows[0], bits).work.output());
    let mut table = Vec::new();
    for &row in rows {
        let pool = pool(row.threads());
        let mut cells = ModmulRow::BITS.map(|bits| cell(row, bits));
        for (cell, expected) in cells.iter_mut().zip(&expected) {
            if pool.install(|| cell.work.output()) != *expected {
                return Err(format!("{row} gives another output at {} bits", cell.bits).into());
            }
        }
        table.push((row, pool, cells));
    }
    for _ in 0..rounds.get() {
        for (_, pool, cells) in &mut table {
            pool.install(|| cells.iter_mut().for_each(Cell::take_turn));
        }
    }

    let ((baseline_row, _, baseline), others) = table.split_first().expect("there are rows");
    print_row("bits", ModmulRow::BITS.iter().map(usize::to_string));
    println!("|---|{}", "---:|".repeat(baseline.len()));
    let times = baseline.iter().map(|cell| format!("{:.0}", median(cell.rounds_ns.clone())));
    print_row(&format!("{baseline_row}, in ns"), times);
    for (row, _, cells) in others {
        let speed_ups = baseline.iter().zip(cells).map(|(base, cell)| {
            median(base.rounds_ns.iter().zip(&cell.rounds_ns).map(|(base, ns)| base / ns))
        });
        print_row(&row.to_string(), speed_ups.map(|speed_up| format!("{speed_up:.2}")));
    }
    Ok(())
}

fn print_row(label: &str, cells: impl Iterator<Item = String>) {
    println!("| {label} | {} |", cells.collect::<Vec<_>>().join(" | "));
}

struct Cell {
    bits: usize,
    work: Work,
    steps: u32,
    rounds_ns: Vec<f64>,
}

impl Cell {
    fn new(bits: usize, work: Work, steps: u32) -> Self {
        Self { bits, work, steps, rounds_ns: Vec::new() }
    }

    fn take_turn(&mut self) {
        self.rounds_ns.push(self.work.take_turn() / f64::from(self.steps));
    }
}
