//! Reading whole logs, and finding the writer of each line.
//!
//! A line's check depends on the part of the key that wrote it, which the line does not name. The
//! parts are learnt from `create`, `mark` and `split` lines, in whichever log those stand.

use std::collections::BTreeMap;
use std::fmt;

use super::owners::{self, Act, Bounds, Entry};
use super::{Place, Records};
use crate::StoredKey;
use crate::file::log_line::{self, CHECK_LABEL, Check, Identity, Line, MAX_LINE_LEN};

/// A file is refused once it has more lines than this that do not even have the form of a log's.
const MAX_FOREIGN_LINES: usize = 10_000;

/// How many of the latest writers are tried first. A log is mostly written by one or two.
const RECENT_WRITERS: usize = 4;

/// Why a file cannot be read as a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotALog {
    Utf16,
    ForeignLines,
}

impl fmt::Display for NotALog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Utf16 => "the log was saved as UTF-16, and logs are read as UTF-8",
            Self::ForeignLines => "over 10 000 of its lines do not have the form of a log's",
        })
    }
}

/// Takes logs in pieces.
#[derive(Debug)]
pub struct RecordsReader {
    fingerprint: [u8; 32],
    /// Every known part by the end of its range, its first index and its key. Other keys are here
    /// too, so that their lines in a shared log do not count as damaged.
    identities: BTreeMap<(u64, u64, [u8; 32]), Identity>,
    recent: Vec<Identity>,
    /// The lines that a later line may explain, each with whether it is whole.
    waiting: Vec<(Place, Vec<u8>, bool)>,
    line: Vec<u8>,
    place: Place,
    foreign_lines: usize,
    parts: BTreeMap<Bounds, Vec<Entry>>,
    records: Records,
}

impl RecordsReader {
    /// For the logs of `key`.
    pub fn new<K: StoredKey>(key: &K::VerifyingKey) -> Self {
        let mut reader = Self {
            fingerprint: K::fingerprint(key),
            identities: BTreeMap::new(),
            recent: Vec::new(),
            waiting: Vec::new(),
            line: Vec::new(),
            place: (0, 1),
            foreign_lines: 0,
            parts: BTreeMap::new(),
            records: Records::default(),
        };
        // The whole key is known without its `create` line, except that it may be taller than it shows.
        for height in K::capacity(key).ilog2()..u64::BITS {
            reader.learn(Identity::new(reader.fingerprint, 0, 1 << height));
        }
        reader
    }

    /// Takes the next piece of the present log.
    pub fn update(&mut self, text: &[u8]) -> Result<(), NotALog> {
        for piece in text.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece.iter().take(MAX_LINE_LEN - self.line.len()));
            if self.place.1 == 1 && log_line::is_utf16(&self.line) {
                return Err(NotALog::Utf16);
            }
            if piece.ends_with(b"\n") {
                self.end_line();
            }
            if self.foreign_lines > MAX_FOREIGN_LINES {
                return Err(NotALog::ForeignLines);
            }
        }
        Ok(())
    }

    /// Ends the present log.
    pub fn end_log(&mut self) {
        self.end_line();
        (self.place, self.foreign_lines) = ((self.place.0 + 1, 1), 0);
    }

    /// Call this after the last log has ended.
    pub fn finish(mut self) -> Records {
        // A `split` line that had to wait can explain others in turn.
        loop {
            let (known, mut waiting) = (self.identities.len(), std::mem::take(&mut self.waiting));
            waiting.retain(|(place, text, _)| !self.take(*place, text));
            self.waiting = waiting;
            if self.identities.len() == known {
                break;
            }
        }
        for (place, _, is_whole) in std::mem::take(&mut self.waiting) {
            self.fail(place, is_whole);
        }
        owners::judge(self.parts, &mut self.records);
        self.records
    }

    fn end_line(&mut self) {
        let (place, text) = (self.place, std::mem::take(&mut self.line));
        // A crash can leave zeros in place of any stretch of a line, also its start.
        let mut follows_zeros = false;
        for part in text.split_inclusive(log_line::is_break) {
            let ends_in_zero = part.ends_with(&[0]);
            let part = part.strip_suffix(&[0]).unwrap_or(part).trim_ascii_end();
            let is_whole = has_whole_check(part) && (!follows_zeros || log_line::has_time(part));
            follows_zeros = ends_in_zero;
            if part.is_empty() || self.take(place, part) {
                continue;
            }
            if Line::split(part).is_some() {
                self.waiting.push((place, part.into(), is_whole));
            } else {
                self.foreign_lines += 1;
                self.fail(place, is_whole);
            }
        }
        if text.contains(&0) {
            self.fail(place, false);
        }
        self.place.1 += 1;
    }

    fn fail(&mut self, place: Place, is_whole: bool) {
        self.records.failing_lines.insert(place);
        self.records.altered_lines.extend(is_whole.then_some(place));
    }

    /// Returns false if no known key wrote `text`.
    fn take(&mut self, place: Place, text: &[u8]) -> bool {
        let Some(line) = Line::split(text) else { return false };
        let Some((writer, next)) = self.find_writer(&line) else { return false };
        self.learn(writer);
        self.recent.retain(|other| *other != writer);
        self.recent.insert(0, writer);
        self.recent.truncate(RECENT_WRITERS);

        let range = (line.number("first").zip(line.number("count")))
            .map(|(first, count)| first..first.saturating_add(count));
        let signed = line.number("index").zip(line.digest("sha256"));
        let act = match (line.event(), range, signed) {
            ("reserve", Some(range), _) => Act::Reserve(range),
            ("split", Some(range), _) => Act::Split(range),
            ("sign", _, Some((index, _))) => Act::Sign(index),
            _ => Act::Other,
        };
        if let Act::Split(range) = &act {
            self.learn(Identity::new(writer.fingerprint, range.start, range.end));
        }
        if writer.fingerprint == self.fingerprint {
            self.records.logs_of_key.insert(place.0);
            self.records.signed.extend(signed.filter(|_| matches!(act, Act::Sign(_))));
            let entry = Entry { place, id: line.id().unwrap_or_default(), next, act };
            self.parts.entry((writer.first, writer.end)).or_default().push(entry);
        }
        true
    }

    /// The writer of `line`, and the line's `next`. That index lies in the writer's range, so a
    /// line is hashed for only a few parts however many there are.
    fn find_writer(&self, line: &Line<'_>) -> Option<(Identity, u64)> {
        let next = line.number("next")?;
        let ending_later = self.identities.range((next, 0, [0; 32])..).map(|(_, part)| *part);
        let in_range = ending_later.filter(|part| part.first <= next);
        let likely = line.introduces().into_iter().chain(self.recent.iter().copied());
        likely.chain(in_range).find(|part| line.belongs_to(part)).map(|writer| (writer, next))
    }

    fn learn(&mut self, part: Identity) {
        self.identities.insert((part.end, part.first, part.fingerprint), part);
    }
}

/// Whether `line` reaches the end of a check, which a line that a crash cut short does not. One
/// changed byte can spoil the label of the check or that of `next`, so either label will do.
fn has_whole_check(line: &[u8]) -> bool {
    let after = |label: &str| {
        let at = line.windows(label.len()).rposition(|part| part == label.as_bytes())?;
        Some(&line[at + label.len()..])
    };
    let check_len = size_of::<Check>();
    let after_digits = |text: &[u8]| text.iter().skip_while(|byte| byte.is_ascii_digit()).count();
    after(CHECK_LABEL).is_some_and(|check| check.len() >= check_len)
        || after(" next=").is_some_and(|rest| after_digits(rest) >= CHECK_LABEL.len() + check_len)
}
