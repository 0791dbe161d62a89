//! A peer that is an outside program and times itself.

use std::process::{Command, Stdio};
use std::str::FromStr;
use std::time::Duration;

use tatu_benches::Result;
use tatu_figures::median;

const SHELL: [&str; 2] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };

#[derive(Clone)]
pub(crate) struct External {
    name: String,
    command: String,
}

impl External {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Runs the program, and returns the median of the nanoseconds that it prints for `case`.
    pub(crate) fn time(&self, case: &str, sample: Duration) -> Result<Option<f64>> {
        let Self { name, command } = self;
        let output = Command::new(SHELL[0])
            .args([SHELL[1], command])
            .env("TATU_CASE", case)
            .env("TATU_SAMPLE_NS", sample.as_nanos().to_string())
            .stderr(Stdio::inherit())
            .output()
            .map_err(|error| format!("{name}: cannot start {}: {error}", SHELL[0]))?;
        if !output.status.success() {
            return Err(format!("{name}: `{command}` ended with {}", output.status).into());
        }

        let mut times = Vec::new();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let mut words = line.split_whitespace();
            if words.next() == Some(case) {
                let ns = words.next().and_then(|word| word.parse::<f64>().ok());
                let ns = ns.filter(|ns| ns.is_finite() && *ns > 0.0 && words.next().is_none());
                times.push(ns.ok_or_else(|| format!("{name}: `{line}` is not CASE NANOSECONDS"))?);
            }
        }
        Ok((!times.is_empty()).then(|| median(times)))
    }
}

impl FromStr for External {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        text.split_once('=')
            .filter(|(name, command)| !name.is_empty() && !command.is_empty())
            .map(|(name, command)| Self { name: name.to_owned(), command: command.to_owned() })
            .ok_or("expected NAME=COMMAND")
    }
}
