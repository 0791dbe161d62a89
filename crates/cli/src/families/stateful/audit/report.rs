//! Prints what an audit found, as text or JSON.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use crate::output::{print_json, print_listing};
use crate::quoting::Name;
use crate::report::{Failure, Result, Status};

pub(super) struct Report<'a> {
    pub(super) files: Vec<Finding<'a>>,
    /// How many signatures the logs know.
    pub(super) logged: usize,
    /// Indices at which two different files were signed.
    pub(super) repeated: Vec<u64>,
    /// Indices that were reserved twice, or used after they were handed to a standby.
    pub(super) contested: Vec<Range<u64>>,
    /// Spent, with no signature in a log or among the files.
    pub(super) unsigned: Vec<Range<u64>>,
    /// Logged, with no valid signature among the files.
    pub(super) without_file: Vec<Range<u64>>,
    /// Handed to standbys whose logs were not given.
    pub(super) missing_logs: Vec<Range<u64>>,
    pub(super) failing_lines: Vec<(&'a Path, u64)>,
    /// The failing lines that no crash explains.
    pub(super) altered_lines: Vec<(&'a Path, u64)>,
}

pub(super) struct Finding<'a> {
    pub(super) file: &'a Path,
    /// Of a valid signature.
    pub(super) index: Option<u64>,
    pub(super) is_logged: bool,
    pub(super) problem: Option<Problem>,
}

pub(super) enum Problem {
    Unreadable(Failure),
    Invalid(String),
    NotLogged,
    SharedIndex,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(failure) => f.write_str(failure.cause()),
            Self::Invalid(cause) => write!(f, "BAD signature: {cause}"),
            Self::NotLogged => f.write_str("NOT in a log with this file's digest"),
            Self::SharedIndex => f.write_str("SHARES its index with another signature"),
        }
    }
}

impl Report<'_> {
    pub(super) fn print(self, as_json: bool) -> Result<Status> {
        let problems = || self.files.iter().filter_map(|finding| finding.problem.as_ref());
        let passed = problems().next().is_none()
            && self.repeated.is_empty()
            && self.contested.is_empty()
            && self.altered_lines.is_empty();
        if as_json {
            print_json(&self.to_json(passed))
        } else {
            print_listing(&self.to_text(passed))
        }?;
        let mut status = if passed { Status::Done } else { Status::InvalidSignature };
        for problem in problems() {
            if let Problem::Unreadable(failure) = problem {
                status = failure.clone().report();
            }
        }
        Ok(status)
    }

    fn to_json(&self, passed: bool) -> Value {
        let ranges = |ranges: &[Range<u64>]| -> Value {
            let pair = |range: &Range<u64>| json!({"first": range.start, "count": range.end - range.start});
            ranges.iter().map(pair).collect()
        };
        let file = |finding: &Finding<'_>| {
            json!({
                "file": finding.file.to_string_lossy(),
                "valid": finding.index.is_some(),
                "index": finding.index,
                "logged": finding.is_logged,
                "problem": finding.problem.as_ref().map(Problem::to_string),
            })
        };
        let line = |(log, line): &(&Path, u64)| json!({"log": log.to_string_lossy(), "line": line});
        json!({
            "passed": passed,
            "files": self.files.iter().map(file).collect::<Value>(),
            "logged_signatures": self.logged,
            "repeated_indices": self.repeated,
            "contested_indices": ranges(&self.contested),
            "spent_without_signature": ranges(&self.unsigned),
            "logged_without_file": ranges(&self.without_file),
            "standbys_without_log": ranges(&self.missing_logs),
            "failing_lines": self.failing_lines.iter().map(line).collect::<Value>(),
            "altered_lines": self.altered_lines.iter().map(line).collect::<Value>(),
        })
    }

    fn to_text(&self, passed: bool) -> String {
        let file = |Finding { file, index, problem, .. }: &Finding<'_>| {
            let index = index.map(|index| format!("index {index}, ")).unwrap_or_default();
            let state = problem.as_ref().map_or("valid and logged".into(), Problem::to_string);
            format!("{}: {index}{state}\n", Name(file))
        };
        let ranges = |ranges: &[Range<u64>]| {
            list(ranges.iter().map(|range| match range.end - range.start {
                1 => range.start.to_string(),
                _ => format!("{} to {}", range.start, range.end - 1),
            }))
        };
        let lines = |lines: &[(&Path, u64)]| {
            list(lines.iter().map(|(log, line)| format!("{} line {line}", Name(log))))
        };
        let verdict = if passed {
            "passed"
        } else if !self.repeated.is_empty() {
            "FAILED. Two signatures at one index let anyone forge: retire the key."
        } else if !self.contested.is_empty() {
            "FAILED. Unless you can show that only one owner signed at each index, retire the key."
        } else {
            "FAILED"
        };
        let rows = [
            ("signatures in the logs", self.logged.to_string()),
            ("indices used twice", list(self.repeated.iter().map(u64::to_string))),
            ("indices with two owners", ranges(&self.contested)),
            ("spent with no signature", ranges(&self.unsigned)),
            ("logged, file not given", ranges(&self.without_file)),
            ("split off, log not given", ranges(&self.missing_logs)),
            ("lines that fail their check", lines(&self.failing_lines)),
            ("of those, whole lines", lines(&self.altered_lines)),
            ("audit", verdict.into()),
        ];
        let rows = rows.map(|(name, value)| format!("{:<29}{value}\n", format!("{name}:")));
        self.files.iter().map(file).chain(rows).collect()
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
