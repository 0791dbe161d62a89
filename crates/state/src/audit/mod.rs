//! What the logs of a key and its standbys show, for the command's audit.
//!
//! A key that was split has several *parts*, each with its own range of indices and its own lines.

mod owners;
mod ranges;
mod reader;

use std::collections::BTreeSet;
use std::ops::Range;

pub use ranges::{joined, without};
pub use reader::{NotALog, RecordsReader};

/// A log's number in the order of reading, from 0, and a line's number in it, from 1.
pub type Place = (usize, u64);

/// What some logs say about one key and its standbys. Lists of ranges are ascending.
#[derive(Debug, Default)]
pub struct Records {
    /// The index and the file's SHA-256 of each signature.
    pub signed: BTreeSet<(u64, [u8; 32])>,
    /// The indices that some part has spent, other than by handing them to a standby.
    pub spent: Vec<Range<u64>>,
    /// The indices that had two owners: they were reserved twice, or used after a hand-over.
    pub contested: Vec<Range<u64>>,
    /// The ranges of the standbys that have no line in these logs.
    pub missing_standbys: Vec<Range<u64>>,
    /// The lines that no known key has written as they stand.
    pub failing_lines: BTreeSet<Place>,
    /// Those of them that are whole. No crash explains such a line, and it could hide a signature.
    pub altered_lines: BTreeSet<Place>,
    /// The logs that have an intact line of this key.
    pub logs_of_key: BTreeSet<usize>,
}
