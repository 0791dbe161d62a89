//! Working out from the intact lines who owned which index.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::ranges::{joined, overlaps, without};
use super::{Place, Records};

/// The first index of a part and the end of its range.
pub(super) type Bounds = (u64, u64);

/// An intact line of the audited key.
#[derive(Debug)]
pub(super) struct Entry {
    pub(super) place: Place,
    /// The line's check.
    pub(super) id: u64,
    pub(super) next: u64,
    pub(super) act: Act,
}

#[derive(Debug, PartialEq)]
pub(super) enum Act {
    Reserve(Range<u64>),
    Split(Range<u64>),
    Sign(u64),
    Other,
}

/// What one part did with its indices.
#[derive(Default)]
struct Deeds {
    reserved: Vec<Range<u64>>,
    signed: Vec<Range<u64>>,
    handed_over: Vec<Range<u64>>,
    /// What it used in a log that also shows it handing over its whole range.
    used_after_emptying: Vec<Range<u64>>,
}

/// Fills in what `parts` have spent, where they collide, and whose lines are missing.
pub(super) fn judge(mut parts: BTreeMap<Bounds, Vec<Entry>>, records: &mut Records) {
    parts.values_mut().for_each(|entries| entries.sort_by_key(|entry| entry.place));
    let (mut spent, mut contested, mut held) = (Vec::new(), Vec::new(), Vec::new());
    let mut missing = BTreeSet::new();
    for (&(first, end), entries) in &parts {
        let Deeds { reserved, signed, handed_over, used_after_emptying } =
            deeds(first..end, entries);
        let given = joined(handed_over.iter().cloned());
        let used = joined(reserved.iter().cloned().chain(signed));
        contested.extend(overlaps(reserved));
        contested.extend(overlaps(handed_over.iter().cloned().chain(used.iter().cloned())));
        contested.extend(used_after_emptying);
        held.extend(used);

        let next = entries.iter().map(|entry| entry.next).max().unwrap_or(first);
        spent.extend(without(std::slice::from_ref(&(first..next)), given));
        let standbys = handed_over.iter().map(|range| (range.start, range.end));
        missing.extend(standbys.filter(|standby| !parts.contains_key(standby)));
    }
    contested.extend(overlaps(held));
    (records.spent, records.contested) = (joined(spent), joined(contested));
    records.missing_standbys = missing.into_iter().map(|(first, end)| first..end).collect();
}

/// `entries` are in the order of their logs.
///
/// A log may be given twice, or together with an older copy of itself. So a line counts only once
/// if another log has the same line after the same line. Times are whole seconds, and the line
/// alone would not tell a copy from a second reservation soon after a rollback.
fn deeds(own_range: Range<u64>, entries: &[Entry]) -> Deeds {
    let (mut deeds, mut seen) = (Deeds::default(), BTreeMap::<u64, Vec<_>>::new());
    // A standby that gets a part's whole range has the same identity, and only its log differs.
    let emptying = Act::Split(own_range.clone());
    for log in entries.chunk_by(|a, b| a.place.0 == b.place.0) {
        let is_emptied = log.iter().any(|entry| entry.act == emptying);
        for (at, entry) in log.iter().enumerate() {
            let previous = at.checked_sub(1).map(|before| log[before].id);
            let is_copy = |&(other_log, other_previous): &(usize, Option<u64>)| {
                other_log != entry.place.0
                    && previous.zip(other_previous).is_none_or(|(a, b)| a == b)
            };
            let (list, range) = match &entry.act {
                Act::Sign(index) => (&mut deeds.signed, *index..index.saturating_add(1)),
                Act::Split(range) if *range != own_range => (&mut deeds.handed_over, range.clone()),
                // A split writes a `reserve` line too, which is not a use of the indices.
                Act::Reserve(range)
                    if log.get(at + 1).is_none_or(|next| next.act != Act::Split(range.clone())) =>
                {
                    (&mut deeds.reserved, range.clone())
                }
                _ => continue,
            };
            if is_emptied {
                deeds.used_after_emptying.push(range.clone());
            }
            let sightings = seen.entry(entry.id).or_default();
            if !sightings.iter().any(is_copy) {
                sightings.push((entry.place.0, previous));
                list.push(range);
            }
        }
    }
    deeds
}
