//! Reading whole logs, for the command's audit.
//!
//! A line's check depends on the part of the key that wrote it, which the line does not name. The
//! parts are learnt from `create`, `mark` and `split` lines, in whichever log those stand.

use std::collections::BTreeSet;
use std::ops::Range;
use std::vec::Vec;

use super::log_line::{Identity, Line, MAX_LINE_LEN};
use crate::VerifyingKey;

/// A log's number in the order of reading, from 0, and a line's number in it, from 1.
type Place = (usize, u64);

/// What some logs say about one key and its standbys.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct Records {
    /// The index and the file's SHA-256 of each signature.
    pub signed: BTreeSet<(u64, [u8; 32])>,
    /// For each part of the key that has a line, its range and the end of what it has spent.
    pub parts: Vec<(Range<u64>, u64)>,
    /// The ranges that were split off.
    pub handed_over: Vec<Range<u64>>,
    /// The lines that no known key has written as they stand.
    pub failing_lines: BTreeSet<Place>,
    /// The logs that have an intact line of this key.
    pub logs_of_key: BTreeSet<usize>,
}

/// Takes logs in pieces.
#[doc(hidden)]
#[derive(Debug)]
pub struct RecordsReader {
    fingerprint: [u8; 32],
    /// Other keys' too, so that their lines in a shared log do not count as damaged.
    identities: Vec<Identity>,
    /// Lines that a later one may explain.
    waiting: Vec<(Place, Vec<u8>)>,
    line: Vec<u8>,
    place: Place,
    records: Records,
}

impl RecordsReader {
    /// For the logs of `key`.
    pub fn new(key: &VerifyingKey) -> Self {
        let fingerprint = key.fingerprint();
        let whole = Identity::new(fingerprint, 0, key.parameter_set().capacity());
        let (identities, records) = ([whole].into(), Records::default());
        Self {
            fingerprint,
            identities,
            waiting: Vec::new(),
            line: Vec::new(),
            place: (0, 1),
            records,
        }
    }

    /// Takes the next piece of the present log.
    pub fn update(&mut self, text: &[u8]) {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece.iter().take(MAX_LINE_LEN - self.line.len()));
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    /// How many lines so far have not even the form of a log's.
    pub fn foreign_lines(&self) -> usize {
        self.records.failing_lines.len()
    }

    /// Ends the present log.
    pub fn end_log(&mut self) {
        self.end_line();
        self.place = (self.place.0 + 1, 1);
    }

    /// Ends the last log.
    pub fn finish(mut self) -> Records {
        // A `split` line that had to wait can explain others in turn.
        loop {
            let (known, mut waiting) = (self.identities.len(), std::mem::take(&mut self.waiting));
            waiting
                .retain(|(place, text)| Line::split(text).is_none_or(|l| !self.take(*place, &l)));
            self.waiting = waiting;
            if self.identities.len() == known {
                break;
            }
        }
        self.records.failing_lines.extend(self.waiting.iter().map(|(place, _)| place));
        self.records
    }

    fn end_line(&mut self) {
        let (place, text) = (self.place, std::mem::take(&mut self.line));
        // A crash can leave zeros in place of a line and its end.
        for part in text.split(|&byte| byte == 0).filter(|part| !part.trim_ascii().is_empty()) {
            match Line::split(part) {
                Some(line) if self.take(place, &line) => {}
                Some(_) => self.waiting.push((place, part.into())),
                None => drop(self.records.failing_lines.insert(place)),
            }
        }
        if text.contains(&0) {
            self.records.failing_lines.insert(place);
        }
        self.place.1 += 1;
    }

    /// False if no known key wrote `line`.
    fn take(&mut self, (log, _): Place, line: &Line<'_>) -> bool {
        let mut known = self.identities.iter().copied().rev().chain(introduced_by(line));
        let Some(writer) = known.find(|identity| line.belongs_to(identity)) else {
            return false;
        };
        self.learn(writer);
        let handed_over = (line.number("first").zip(line.number("count")))
            .filter(|_| line.event() == "split")
            .map(|(first, count)| first..first.saturating_add(count));
        if let Some(range) = &handed_over {
            self.learn(Identity::new(writer.fingerprint, range.start, range.end));
        }
        if writer.fingerprint != self.fingerprint {
            return true;
        }
        let (records, range) = (&mut self.records, writer.first..writer.end);
        records.logs_of_key.insert(log);
        records.handed_over.extend(handed_over);
        if line.event() == "sign" {
            records.signed.extend(line.number("index").zip(line.digest("sha256")));
        }
        let next = line.number("next").unwrap_or(range.start);
        match records.parts.iter_mut().find(|(part, _)| *part == range) {
            Some((_, spent)) => *spent = next.max(*spent),
            None => records.parts.push((range, next)),
        }
        true
    }

    fn learn(&mut self, identity: Identity) {
        if !self.identities.contains(&identity) {
            self.identities.push(identity);
        }
    }
}

/// The key that `line` claims to be of, if it says.
fn introduced_by(line: &Line<'_>) -> Option<Identity> {
    let first = match line.event() {
        "create" => "next",
        "mark" => "first",
        _ => return None,
    };
    Some(Identity::new(line.digest("key")?, line.number(first)?, line.number("end")?))
}
