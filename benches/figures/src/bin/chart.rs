//! `cargo chart`: a chart like the README's, from the lines of `cargo compare --json`.

use std::io::{Write, stdin, stdout};
use std::process::ExitCode;

use tatu_figures::{Comparison, Result, Row, chart, exit_status};

fn main() -> ExitCode {
    exit_status(run())
}

fn run() -> Result<()> {
    if std::env::args_os().len() > 1 {
        return Err("usage: cargo compare --json | cargo chart > FILE.svg".into());
    }
    let comparison = Comparison::read(stdin().lock())?;
    let svg = chart::draw(comparison.backend(), |case| Row::of(&comparison, case))?;
    Ok(stdout().write_all(svg.as_bytes())?)
}
