//! The output: a table, or JSON lines.

use std::io::{Write, stdout};

use tatu_benches::Result;
use tatu_figures::{Line, with_unit};
use tatu_simd_util::Backend;

pub(crate) struct Report {
    json: bool,
    /// The CPU's best backend, if tatu is held to another.
    best_backend: Option<String>,
}

impl Report {
    pub(crate) fn begin(json: bool, backend: Backend) -> Result<Self> {
        if !json {
            writeln!(stdout(), "backend: {backend}")?;
            table_row(["case", "tatu", "peer", "peer's time", "speed-up (range)"])?;
        }
        let best = Backend::detect();
        Ok(Self { json, best_backend: (best != backend).then(|| best.name().into()) })
    }

    pub(crate) fn print(&self, line: &Line) -> Result<()> {
        if self.json {
            let line = Line { best_backend: self.best_backend.clone(), ..line.clone() };
            return Ok(writeln!(stdout(), "{}", serde_json::to_string(&line)?)?);
        }
        let ours = with_unit(line.ours_ns);
        match line.against().zip(line.peer_ns) {
            Some(((peer, speed_up), ns)) => {
                table_row([&line.case, &ours, peer, &with_unit(ns), &speed_up.to_string()])
            }
            None => table_row([&line.case, &ours, "-", "-", "-"]),
        }
    }
}

fn table_row([case, ours, peer, theirs, speed_up]: [&str; 5]) -> Result<()> {
    Ok(writeln!(stdout(), "{case:<42} {ours:>10}  {peer:<15} {theirs:>11}  {speed_up}")?)
}
