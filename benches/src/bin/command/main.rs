//! `cargo bench-command`: the `tatu` binary as a release engineer meets it. It measures with
//! Linux's `/proc` and `/dev/shm`, and with GNU `time`.

mod tatu;

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use sha2::{Digest, Sha256};
use tatu_benches::{Result, exit_status};
use tempfile::TempDir;

use tatu::{MIB, Tatu, Usage};

/// What follows a key's path in the names of its files.
const KEY_FILES: [&str; 3] = ["", ".cache", ".log"];

/// Times `tatu sign` from a fresh process at several indices, and signing and verifying a large
/// file against hashing it. The least time of the rounds is kept.
#[derive(Parser)]
#[command(bin_name = "cargo bench-command")]
struct Arguments {
    /// The binary, built with `cargo build --release -p tatu`
    tatu: PathBuf,
    /// A THROWAWAY key, with its cache and log beside it. It loses its seal, and copies of it sign
    /// at repeated indices
    #[arg(long)]
    key: Option<PathBuf>,
    /// The parameter set of the key that is generated when none is given
    #[arg(long, value_name = "NAME", default_value = "XMSS-SHA2_20_256", conflicts_with = "key")]
    alg: String,
    /// A folder on the disk to be measured
    #[arg(long, value_name = "DIR", default_value = ".")]
    disk: PathBuf,
    /// A folder in memory, where a sync is free: the difference from the disk is the syncs' cost
    #[arg(long, value_name = "DIR", default_value = "/dev/shm")]
    memory: PathBuf,
    /// The size of the large file
    #[arg(long, value_name = "N", default_value = "2048")]
    mib: NonZeroU32,
    /// How many times each figure is measured
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: NonZeroU32,
}

fn main() -> ExitCode {
    exit_status(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Result<()> {
    let tatu = Tatu::at(&arguments.tatu)?;
    let home = folder_in(&arguments.disk)?;
    match &arguments.key {
        Some(key) => copy_key(key, home.path())?,
        None => {
            let keygen = ["keygen", "--alg", &arguments.alg, "--out", "bench"];
            let Usage { time, peak_mib, .. } = tatu.usage(home.path(), &keygen)?;
            println!("keygen: {time:.2?}, peak memory {peak_mib:.1} MiB");
        }
    }
    let first = fresh_processes(&tatu, home.path(), arguments)?;
    vouch(&tatu, home.path(), first)?;
    large_file(&tatu, home.path(), arguments)
}

/// Returns the key's next index.
fn fresh_processes(tatu: &Tatu, home: &Path, arguments: &Arguments) -> Result<u64> {
    let info = describe_key(tatu, home)?;
    let number = |name| info[name].as_u64().ok_or(format!("`tatu info` gave no {name}"));
    let first = number("next_index")?;
    let end = first + number("remaining")?;
    if first == end {
        return Err("the key is exhausted".into());
    }
    // The ends, both sides of the tallest subtree's edge, and a place that is no edge.
    let mut indices = vec![first, end / 3, (end / 2).saturating_sub(1), end / 2, end - 1];
    indices.retain(|index| *index >= first);
    indices.dedup();

    let algorithm = info["algorithm"].as_str().ok_or("`tatu info` gave no algorithm")?;
    println!("tatu sign with {algorithm}, from a fresh process:");
    println!("     index  on disk (ms)  without syncs (ms)  syncs (ms)  key and cache (MiB)");
    for index in indices {
        let (mut on_disk, mut in_memory, mut stored) = (f64::INFINITY, f64::INFINITY, 0);
        for _ in 0..arguments.rounds.get() {
            for (place, best_ms) in
                [(&arguments.disk, &mut on_disk), (&arguments.memory, &mut in_memory)]
            {
                let folder = folder_in(place)?;
                let folder = folder.path();
                copy_key(&home.join("bench.key"), folder)?;
                let time = sign_at(tatu, folder, index)?;
                *best_ms = best_ms.min(time.as_secs_f64() * 1e3);
                let size = |name| fs::metadata(folder.join(name)).map(|file| file.len());
                stored = stored.max(size("bench.key")? + size("bench.key.cache")?);
            }
        }
        let (syncs, mib) = (on_disk - in_memory, stored as f64 / MIB as f64);
        println!("{index:>10} {on_disk:>13.2} {in_memory:>19.2} {syncs:>11.2} {mib:>20.2}");
    }
    Ok(first)
}

fn describe_key(tatu: &Tatu, folder: &Path) -> Result<serde_json::Value> {
    Ok(serde_json::from_slice(&tatu.output(folder, &["info", "--json", "bench.key"])?)?)
}

/// A copy of a key signs only after this.
fn vouch(tatu: &Tatu, folder: &Path, index: u64) -> Result<()> {
    let is_lms = describe_key(tatu, folder)?["algorithm"]
        .as_str()
        .is_some_and(|name| name.starts_with("LMS"));
    let (family, to) = (if is_lms { "lms" } else { "xmss" }, index.to_string());
    tatu.output(folder, &[family, "advance", "--key", "bench.key", "--to", &to]).map(drop)
}

/// Times the first signature after a jump, which no earlier signature has prepared for.
fn sign_at(tatu: &Tatu, folder: &Path, index: u64) -> Result<Duration> {
    fs::write(folder.join("small"), [0x5a; 1024])?;
    vouch(tatu, folder, index)?;
    let start = Instant::now();
    tatu.output(folder, &["sign", "--key", "bench.key", "small"])?;
    Ok(start.elapsed())
}

fn large_file(tatu: &Tatu, home: &Path, arguments: &Arguments) -> Result<()> {
    let mut file = File::create(home.join("large"))?;
    let block: Vec<u8> = (0..=u8::MAX).cycle().take(MIB).collect();
    (0..arguments.mib.get()).try_for_each(|_| file.write_all(&block))?;
    file.sync_all()?;
    fs::write(home.join("bench.pub"), tatu.output(home, &["pubkey", "--key", "bench.key"])?)?;

    let (mut hashing, mut signing, mut verifying) = (Duration::MAX, Usage::NONE, Usage::NONE);
    for _ in 0..arguments.rounds.get() {
        hashing = hashing.min(time_sha256(&home.join("large"))?);
        signing.merge(tatu.usage(home, &["sign", "--key", "bench.key", "large"])?);
        verifying.merge(tatu.usage(home, &["verify", "--pub", "bench.pub", "large"])?);
        fs::remove_file(home.join("large.sig"))?;
    }

    println!("A file of {} MiB, which plain SHA-256 reads in {hashing:.2?}:", arguments.mib);
    println!("command  time (s)  over SHA-256  peak memory (MiB)  read (MiB)");
    for (name, Usage { time, peak_mib, read_mib }) in [("sign", signing), ("verify", verifying)] {
        let (seconds, ratio) = (time.as_secs_f64(), time.div_duration_f64(hashing));
        println!("{name:<7} {seconds:>9.2} {ratio:>13.2} {peak_mib:>18.1} {read_mib:>11.1}");
    }
    Ok(())
}

fn time_sha256(path: &Path) -> io::Result<Duration> {
    let start = Instant::now();
    let mut reader = BufReader::with_capacity(MIB, File::open(path)?);
    let mut hash = Sha256::new();
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hash.update(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
    black_box(hash.finalize());
    Ok(start.elapsed())
}

fn folder_in(parent: &Path) -> Result<TempDir> {
    Ok(TempDir::with_prefix_in("tatu-bench-", parent)?)
}

/// Copies a key to `folder/bench.key`, and syncs it so that no timed sync has to.
fn copy_key(key: &Path, folder: &Path) -> Result<()> {
    for suffix in KEY_FILES {
        let mut from = key.as_os_str().to_owned();
        from.push(suffix);
        let to = folder.join(format!("bench.key{suffix}"));
        fs::copy(&from, &to).map_err(|error| format!("{}: {error}", from.display()))?;
        File::open(to)?.sync_all()?;
    }
    Ok(())
}
