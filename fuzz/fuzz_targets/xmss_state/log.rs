//! A key signs just if the last intact line of its log allows it, whatever surrounds that line.

use std::fs;

use sha2::{Digest, Sha256};
use tatu_fuzz::Input;
use tatu_xmss::{Store, VerifyingKey, hazmat};

use crate::key;

/// In the input, this byte stands for a run of blanks, so that lines cross the reader's blocks.
const LONG_RUN: u8 = b'~';

/// Below the length at which the reader stops following one line.
const LONGEST_LOG: usize = 20_000;

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let start = "2031-05-06T07:08:09Z create key=00 end=1048576 next=0 check=?\n";
    let ends = [
        "2031-05-06T07:08:10Z sign index=4 sha256=00 next=5 check=?\r\n~\n~",
        "2031-05-06T07:08:10Z advance from=0~ next=77 check=?\0\x002031-05",
        "\u{feff}2031-05-06T07:08:10Z close log=\"~~\" next=5 check=?\n",
    ];
    ends.map(|end| [&[5, 9], start.as_bytes(), end.as_bytes()].concat()).into()
}

pub(crate) fn check(mut input: Input) {
    let (next, to) = (u64::from(input.byte()), u64::from(input.byte()));
    let folder = tempfile::tempdir().unwrap();
    let (key_path, log_path) = (folder.path().join("key"), folder.path().join("key.log"));
    let store = hazmat::create_store_at(key_path, key(), next, None).unwrap();
    let identity = identity(store.verifying_key(), next, 1 << 20);

    let mut text = Vec::from_iter(input.0.split(|&byte| byte == LONG_RUN)).join(&[b' '; 500][..]);
    text.truncate(LONGEST_LOG);
    let text = repair(&identity, &text);
    fs::write(&log_path, &text).unwrap();

    // The reader may mend a line that is one byte from intact. This model does not.
    if may_be_mended(&text, &identity) {
        return drop(store.status().unwrap());
    }
    let mark = last_mark(&identity, &text);
    let may_sign = mark.is_some_and(|(logged, is_closed)| logged <= next && !is_closed);
    let obstacle = store.status().unwrap().obstacle;
    assert_eq!(obstacle.is_none(), may_sign, "{obstacle:?} after {mark:?}");
    assert_eq!(store.reserve(1).ok(), may_sign.then_some(next..next + 1));

    let before = fs::read(&log_path).unwrap();
    assert!(before.starts_with(&text), "a log is only appended to");
    assert_eq!(
        before.len() > text.len(),
        may_sign,
        "a reservation is logged, and a refusal is not"
    );

    let (logged, is_closed) = mark.unwrap_or_default();
    let lowest = logged.max(next + u64::from(may_sign));
    let advanced = store.advance(to, None);
    let is_a_key = tatu_state::file::is_key_file(&text) && mark.is_none();
    let utf16: [&[u8]; 4] = [b"\xff\xfe", b"\xfe\xff", b"2\x000", b"\x002\0"];
    let is_utf16 = utf16.iter().any(|start| text.starts_with(start)) && mark.is_none();
    let may_advance = to >= lowest && !is_closed && !is_a_key && !is_utf16;
    assert_eq!(advanced.is_ok(), may_advance, "{advanced:?}");
    let after = fs::read(&log_path).unwrap();
    if advanced.is_ok() {
        assert!(after.starts_with(&before), "a log is only appended to");
        assert_eq!(last_mark(&identity, &after), Some((to, false)));
        assert_eq!(store.reserve(1).unwrap(), to..to + 1);
    } else {
        assert!(after == before, "a refusal changed the log");
    }
}

pub(crate) fn identity(public: &VerifyingKey, first: u64, end: u64) -> [u8; 32] {
    Sha256::digest([&public.fingerprint()[..], &first.to_be_bytes(), &end.to_be_bytes()].concat())
        .into()
}

/// Puts the right check in place of the `?` of each line's ` check=?`.
pub(crate) fn repair(identity: &[u8; 32], text: &[u8]) -> Vec<u8> {
    let repair_line = |line: &[u8]| match line.windows(8).position(|word| word == b" check=?") {
        Some(at) => {
            let body = line[..at].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line[..at]);
            [&line[..at + 7], check_of(identity, body).as_bytes(), &line[at + 8..]].concat()
        }
        None => line.to_vec(),
    };
    text.split_inclusive(is_break).flat_map(repair_line).collect()
}

/// Whether what follows the last intact line has something like a check, and so like a line.
fn may_be_mended(text: &[u8], identity: &[u8; 32]) -> bool {
    let lines = text.split_inclusive(is_break).rev();
    let rest: usize =
        lines.take_while(|line| last_mark(identity, line).is_none()).map(<[u8]>::len).sum();
    let is_like_label =
        |part: &[u8]| part.iter().zip(b" check=").filter(|(a, b)| a != b).count() <= 1;
    text[text.len() - rest..].windows(7).any(is_like_label)
}

fn is_break(byte: &u8) -> bool {
    b"\n\r\0".contains(byte)
}

fn check_of(identity: &[u8; 32], body: &[u8]) -> String {
    let digest = Sha256::digest([identity, body].concat());
    format!("{:016x}", u64::from_be_bytes(*digest.first_chunk().unwrap()))
}

/// The last intact line's `next`, and whether it closes the log.
fn last_mark(identity: &[u8; 32], text: &[u8]) -> Option<(u64, bool)> {
    text.rsplit(is_break).find_map(|line| {
        let line = str::from_utf8(line).ok()?.trim_start_matches('\u{feff}').trim_end();
        let (body, check) = line.rsplit_once(" check=")?;
        (check == check_of(identity, body.as_bytes())).then_some(())?;
        let event = body.split(' ').nth(1);
        (event != Some("seal")).then_some(())?;
        Some((body.rsplit_once(" next=")?.1.parse().ok()?, event == Some("close")))
    })
}
