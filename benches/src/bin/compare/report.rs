//! The output: a table, or JSON lines.

use std::io::{self, Write, stdout};

use serde_json::json;
use tatu_simd_util::Backend;

/// A peer's time per operation.
pub(crate) struct Timing {
    pub(crate) name: String,
    pub(crate) ns: f64,
}

pub(crate) struct Report {
    json: bool,
    backend: Backend,
}

impl Report {
    pub(crate) fn begin(json: bool, backend: Backend) -> io::Result<Self> {
        if !json {
            writeln!(stdout(), "backend: {backend}")?;
            table_row(["case", "tatu", "peer", "peer's time", "speed-up"])?;
        }
        Ok(Self { json, backend })
    }

    /// Prints a line for each peer. A case without peers gets one line, with no peer in it.
    pub(crate) fn case(&self, case: &str, ours_ns: f64, peers: &[Timing]) -> io::Result<()> {
        if peers.is_empty() {
            return self.line(case, ours_ns, None);
        }
        peers.iter().try_for_each(|peer| self.line(case, ours_ns, Some(peer)))
    }

    fn line(&self, case: &str, ours_ns: f64, peer: Option<&Timing>) -> io::Result<()> {
        if self.json {
            let line = json!({
                "case": case,
                "peer": peer.map(|peer| &peer.name),
                "backend": self.backend.name(),
                "ours_ns": ours_ns,
                "peer_ns": peer.map(|peer| peer.ns),
            });
            return writeln!(stdout(), "{line}");
        }
        let ours = with_unit(ours_ns);
        match peer {
            Some(Timing { name, ns }) => {
                table_row([case, &ours, name, &with_unit(*ns), &format!("{:.2}", ns / ours_ns)])
            }
            None => table_row([case, &ours, "-", "-", "-"]),
        }
    }
}

fn table_row([case, ours, peer, theirs, speed_up]: [&str; 5]) -> io::Result<()> {
    writeln!(stdout(), "{case:<42} {ours:>10}  {peer:<14} {theirs:>11} {speed_up:>9}")
}

fn with_unit(ns: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "us")];
    let (scale, unit) = units.into_iter().find(|(scale, _)| ns >= *scale).unwrap_or((1.0, "ns"));
    format!("{:.2} {unit}", ns / scale)
}
