//! `cargo figures`: merges a run into the benchmarks page, and rewrites the README's table and the charts.

use std::fs;
use std::io::stdin;
use std::path::Path;
use std::process::ExitCode;

use tatu_figures::{Comparison, Result, chart, exit_status, page, read_figures};

const README: &str = "README.md";
const BENCHMARKS: &str = "docs/benchmarks.md";
const USAGE: &str = "usage: cargo compare --published --json | cargo figures 'NAME OF THE CPU'";

fn main() -> ExitCode {
    exit_status(run())
}

fn run() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [cpu] = &arguments[..] else { return Err(USAGE.into()) };
    let cpu = cpu.to_str().filter(|cpu| cpu.starts_with(char::is_alphanumeric)).ok_or(USAGE)?;
    // The name goes into Markdown, and is read back from there.
    if !cpu.chars().all(|c| c.is_alphanumeric() || " -.,/()@".contains(c)) {
        return Err("the CPU's name may hold only letters, digits, spaces and -.,/()@".into());
    }
    let comparison = Comparison::read(stdin().lock())?;

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let read = |name| fs::read_to_string(root.join(name)).map_err(|e| format!("{name}: {e}"));
    let (readme, benchmarks) = (read(README)?, read(BENCHMARKS)?);
    let mut figures = read_figures(&benchmarks);
    figures.update(&comparison, cpu)?;

    // Nothing is written until everything is made, so that the files never disagree.
    let mut files = vec![
        (README, page::refresh(&readme, &figures)),
        (BENCHMARKS, page::refresh_benchmarks(&benchmarks, &figures)),
    ];
    for (class, machine) in figures.by_class() {
        files.push((class.chart, chart::draw(class.name, |case| machine.rows.get(case).cloned())));
    }
    let made = |(name, text): (_, Result<_>)| Ok((name, text.map_err(|e| format!("{name}: {e}"))?));
    for (name, text) in files.into_iter().map(made).collect::<Result<Vec<_>>>()? {
        fs::write(root.join(name), text).map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(())
}
