//! `cargo bench-threads`: XMSS key generation by strategy and thread count.

use std::num::{NonZeroU32, NonZeroUsize};
use std::process::ExitCode;
use std::thread::available_parallelism;
use std::time::Instant;

use clap::Parser;
use tatu_benches::{Result, exit_status, median, pool};
use tatu_xmss::hazmat::{Derivation, key_from_seeds};
use tatu_xmss::{Backend, Options, ParameterSet, Strategy};

/// Times XMSS key generation with both strategies at each thread count, in alternating rounds.
/// Speed-up is over the same strategy on one thread, and efficiency is speed-up per thread.
#[derive(Parser)]
#[command(bin_name = "cargo bench-threads")]
struct Arguments {
    /// The parameter set
    #[arg(long, value_name = "NAME", default_value = "XMSS-SHA2_10_256")]
    alg: ParameterSet,
    /// The instruction set
    #[arg(long, value_name = "NAME", default_value_t)]
    backend: Backend,
    /// The largest thread count [default: the cores present]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// How many times each row is measured; medians are printed
    #[arg(long, value_name = "N", default_value = "10")]
    rounds: NonZeroU32,
}

fn main() -> ExitCode {
    exit_status(run(&Arguments::parse()))
}

fn run(&Arguments { alg, backend, threads, rounds }: &Arguments) -> Result<()> {
    let most_threads = threads.map_or_else(available_parallelism, Ok)?.get();
    let seeds = vec![7; 3 * alg.hash_len()];
    let mut tables = [("OTS", Strategy::Ots), ("Winternitz", Strategy::Winternitz)]
        .map(|(name, strategy)| (name, strategy, vec![Vec::new(); most_threads]));

    let mut first_public_key = None;
    for _ in 0..rounds.get() {
        for (name, strategy, by_threads) in &mut tables {
            let options = Options::new().backend(backend).parallel(*strategy);
            for (threads, seconds) in (1..).zip(by_threads) {
                let (key, time) = pool(threads).install(|| {
                    let start = Instant::now();
                    (key_from_seeds(alg, &seeds, Derivation::Sp800_208, &options), start.elapsed())
                });
                seconds.push(time.as_secs_f64());
                let public_key = key?.verifying_key().clone();
                if *first_public_key.get_or_insert_with(|| public_key.clone()) != public_key {
                    return Err(format!("{name} on {threads} threads gives another key").into());
                }
            }
        }
    }

    println!("{alg} key generation, backend {backend}");
    println!("strategy    threads     time (ms)  speed-up  efficiency");
    for (name, _, by_threads) in &tables {
        for (threads, seconds) in (1..).zip(by_threads) {
            let speed_up = median(by_threads[0].iter().zip(seconds).map(|(one, many)| one / many));
            let (ms, percent) =
                (median(seconds.clone()) * 1e3, 100.0 * speed_up / f64::from(threads));
            println!("{name:<10} {threads:>8} {ms:>13.1} {speed_up:>9.2} {percent:>10.0}%");
        }
    }
    Ok(())
}
