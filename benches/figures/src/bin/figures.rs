//! `cargo figures`: rewrites the tables of the README and of the benchmarks page, and the chart.

use std::fs;
use std::io::stdin;
use std::path::Path;
use std::process::ExitCode;

use tatu_figures::{Comparison, Result, chart, exit_status, page};

const USAGE: &str = "usage: cargo compare --published --json | cargo figures 'NAME OF THE CPU'";

fn main() -> ExitCode {
    exit_status(run())
}

fn run() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [cpu] = &arguments[..] else { return Err(USAGE.into()) };
    let cpu = cpu.to_str().filter(|cpu| !cpu.starts_with('-')).ok_or(USAGE)?;
    let comparison = Comparison::read(stdin().lock())?;

    // Nothing is written until everything is made, so that the three never disagree.
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut files = vec![("docs/speed.svg", chart::draw(&comparison)?)];
    for name in ["README.md", "docs/benchmarks.md"] {
        let old = fs::read_to_string(root.join(name)).map_err(Into::into);
        let new = old.and_then(|old| page::refresh(&old, &comparison, cpu));
        files.push((name, new.map_err(|error| format!("{name}: {error}"))?));
    }
    for (name, text) in files {
        fs::write(root.join(name), text).map_err(|error| format!("{name}: {error}"))?;
    }
    Ok(())
}
