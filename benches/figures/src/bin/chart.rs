//! `cargo chart`: the README's chart alone, from the lines of `cargo compare --json`.

use std::io::{Write, stdin, stdout};
use std::process::ExitCode;

use tatu_figures::{Comparison, Result, chart, exit_status};

fn main() -> ExitCode {
    exit_status(run())
}

fn run() -> Result<()> {
    if std::env::args_os().len() > 1 {
        return Err("usage: cargo compare --json | cargo chart > FILE.svg".into());
    }
    let svg = chart::draw(&Comparison::read(stdin().lock())?)?;
    Ok(stdout().write_all(svg.as_bytes())?)
}
