//! What the audit reads from logs.

use std::ops::Range;

use super::folder::Folder;
use crate::audit::{NotALog, Records, RecordsReader};
use crate::file::log_line::{Event, Identity, compose};
use crate::toy::{CAPACITY, Toy, key};
use crate::{Store, StoredKey};

fn read(logs: &[&[u8]]) -> Records {
    let mut reader = RecordsReader::new::<Toy>(&key(0).public);
    for log in logs {
        log.chunks(61).for_each(|piece| reader.update(piece).unwrap());
        reader.end_log();
    }
    reader.finish()
}

fn contested(logs: &[&String]) -> Vec<u64> {
    let records = read(&Vec::from_iter(logs.iter().map(|log| log.as_bytes())));
    assert!(records.failing_lines.is_empty());
    records.contested.into_iter().flatten().collect()
}

/// Writes the lines of the part of the key that has this range.
struct Part(Range<u64>);

impl Part {
    fn line(&self, event: Event<'_>, next: u64) -> String {
        let identity = Identity::new(Toy::fingerprint(&key(0).public), self.0.start, self.0.end);
        compose(&identity, &event, next)
    }

    fn create(&self) -> String {
        self.line(Event::Create, self.0.start)
    }

    fn reserve(&self, first: u64, count: u64) -> String {
        self.line(Event::Reserve { first, count }, first + count)
    }

    fn sign(&self, index: u64) -> String {
        self.line(Event::Sign { index, sha256: &[7; 32] }, index + 1)
    }

    fn split(&self, first: u64, count: u64) -> String {
        self.reserve(first, count) + &self.line(Event::Split { first, count }, first + count)
    }
}

const WHOLE: Part = Part(0..CAPACITY);

#[test]
fn two_owners_of_an_index_show() {
    let (start, standby) = (WHOLE.create(), Part(2..6));
    let after = |lines: &str| start.clone() + lines;
    let split = after(&WHOLE.split(2, 4));
    let in_standby = standby.create() + &standby.reserve(2, 1) + &standby.sign(2);
    assert_eq!(contested(&[&in_standby, &split, &split, &in_standby]), []);

    // The key signs, reserves or splits inside a range that it has handed over.
    assert_eq!(contested(&[&split, &after(&WHOLE.sign(3))]), [3]);
    assert_eq!(contested(&[&(split.clone() + &WHOLE.reserve(5, 2))]), [5]);
    assert_eq!(contested(&[&split, &after(&WHOLE.split(4, 4))]), [4, 5]);
    assert_eq!(contested(&[&in_standby, &after(&WHOLE.reserve(0, 3))]), [2]);

    // It reserves an index twice, even in lines that are equal to the letter.
    let reserve = WHOLE.reserve(0, 2);
    let (once, vouched) = (after(&reserve), after(&(WHOLE.line(Event::Mark, 0) + &reserve)));
    assert_eq!(contested(&[&once, &once, &start, &reserve]), []);
    assert_eq!(contested(&[&(once.clone() + &reserve)]), [0, 1]);
    assert_eq!(contested(&[&once, &vouched]), [0, 1]);
    assert_eq!(contested(&[&once, &after(&WHOLE.reserve(1, 2))]), [1]);

    // A second import of the key is another part, with no hand-over.
    let imported = Part(1..CAPACITY);
    assert_eq!(contested(&[&once, &(imported.create() + &imported.sign(1))]), [1]);
}

#[test]
fn a_standby_that_gets_the_whole_range_is_its_one_owner() {
    let folder = Folder::with_key();
    folder.open("key").split(4, folder.path("second"), None).unwrap();
    folder.open("second").split(4, folder.path("third"), None).unwrap();
    assert_eq!(folder.sign("third"), 0);
    let [first, second, third] = ["key.log", "second.log", "third.log"].map(|log| folder.text(log));
    assert_eq!(contested(&[&first, &second, &third]), []);
    assert_eq!(contested(&[&first, &(second + &Part(0..4).sign(1))]), [1]);
}

#[test]
fn a_changed_line_is_told_from_one_that_a_crash_cut_short() {
    let (start, line) = (WHOLE.create(), WHOLE.sign(41));
    let line = line.trim_end().as_bytes();
    let verdict = |line: &[u8]| {
        let records = read(&[&[start.as_bytes(), line, b"\n", start.as_bytes()].concat()]);
        (!records.failing_lines.is_empty(), !records.altered_lines.is_empty())
    };
    assert_eq!([verdict(line), verdict(b"a note")], [(false, false), (true, false)]);
    for at in 1..line.len() {
        let zeros = vec![0; line.len()];
        for torn in [&line[..at], &[&line[..at], &zeros].concat(), &[&zeros, &line[at..]].concat()]
        {
            assert_eq!(verdict(torn), (true, false), "{}", torn.escape_ascii());
        }
        for byte in [line[at] ^ 1, 0xff] {
            let changed = [&line[..at], &[byte], &line[at + 1..]].concat();
            assert_eq!(verdict(&changed), (true, true), "{}", changed.escape_ascii());
        }
    }
}

#[test]
fn thousands_of_standbys_are_read_in_any_order() {
    let standbys = Vec::from_iter((0..3000).map(|number| Part(3 * number..3 * number + 3)));
    let source: String = standbys.iter().map(|standby| WHOLE.split(standby.0.start, 3)).collect();
    // With no `create` line, these wait until the source's log explains them.
    let logs = Vec::from_iter(standbys[1..].iter().map(|standby| standby.sign(standby.0.start)));
    let records = read(&Vec::from_iter(logs.iter().chain([&source]).map(String::as_bytes)));
    assert!(records.failing_lines.is_empty() && records.contested.is_empty());
    assert_eq!((records.signed.len(), records.spent.len()), (2999, 2999));
    assert_eq!(records.missing_standbys, [standbys[0].0.clone()]);
}

#[test]
fn what_is_not_a_log_is_named() {
    let folder = Folder::with_key();
    folder.open("key").reserve(1).unwrap();
    let utf16 = Vec::from_iter(folder.text("key.log").encode_utf16().flat_map(u16::to_le_bytes));
    let reader = || RecordsReader::new::<Toy>(&key(0).public);
    assert_eq!(reader().update(&utf16), Err(NotALog::Utf16));
    assert_eq!(reader().update(&b"text\n".repeat(10_001)), Err(NotALog::ForeignLines));
}
