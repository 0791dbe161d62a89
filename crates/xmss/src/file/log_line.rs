//! The text of a log line: `TIME EVENT DETAILS next=N check=HEX`.

use std::format;
use std::path::Path;
use std::string::{String, ToString};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::format::Identity;

/// No line is longer: the longest holds a stored path with every byte escaped.
pub(super) const MAX_LINE_LEN: usize = 32 * 1024;

const CHECK_LEN: usize = 8;

pub(super) enum Event<'a> {
    Create { fingerprint: [u8; 32], end: u64 },
    Sign { index: u64, sha256: &'a [u8; 32] },
    Advance { from: u64 },
    Split { first: u64, count: u64 },
    Close { successor: &'a Path },
}

/// What a line says about its key.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// Every index below this one is spent.
    pub(super) next: u64,
    /// The key went on in another log.
    pub(super) closed: bool,
}

/// Whether a file that starts with these bytes is some key's log. 256 bytes are enough.
///
/// ```
/// assert!(tatu_xmss::file::is_log(b"2031-05-06T07:08:09Z advance from=3 next=9 check=00"));
/// ```
#[doc(hidden)]
pub fn is_log(first_bytes: &[u8]) -> bool {
    let time = b"0000-00-00T00:00:00Z ";
    let Some((start, rest)) = first_bytes.split_at_checked(time.len()) else { return false };
    let fits = |(byte, shape): (&u8, &u8)| byte == shape || *shape == b'0' && byte.is_ascii_digit();
    start.iter().zip(time).all(fits)
        && ["create key=", "sign index=", "advance from=", "split first="]
            .iter()
            .any(|event| rest.starts_with(event.as_bytes()))
}

pub(super) fn compose(identity: &Identity, event: &Event<'_>, next: u64) -> String {
    let event = match *event {
        Event::Create { fingerprint, end } => format!("create key={} end={end}", hex(&fingerprint)),
        Event::Sign { index, sha256 } => format!("sign index={index} sha256={}", hex(sha256)),
        Event::Advance { from } => format!("advance from={from}"),
        Event::Split { first, count } => format!("split first={first} count={count}"),
        Event::Close { successor } => format!("close log={successor:?}"),
    };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let body = format!("{} {event} next={next}", utc(now.as_secs()));
    format!("{body} check={}\n", check(identity, &body))
}

/// `None` for a line that is torn, damaged or another key's.
pub(super) fn parse(identity: &Identity, line: &[u8]) -> Option<Mark> {
    let line = str::from_utf8(line).ok()?.trim_start_matches('\u{feff}').trim_end();
    let (body, found) = line.rsplit_once(" check=")?;
    let next = body.rsplit_once(" next=")?.1.parse().ok()?;
    let closed = body.split(' ').nth(1) == Some("close");
    (found == check(identity, body)).then_some(Mark { next, closed })
}

fn check(identity: &Identity, body: &str) -> String {
    hex(&Sha256::new().chain_update(identity).chain_update(body).finalize()[..CHECK_LEN])
}

fn hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

/// RFC 3339. A clock past the year 9999 reads as that year's end.
fn utc(seconds: u64) -> String {
    let time = std::time::Duration::from_secs(seconds);
    spki::der::DateTime::from_unix_duration(time)
        .unwrap_or(spki::der::DateTime::INFINITY)
        .to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_utc_dates() {
        assert_eq!(utc(0), "1970-01-01T00:00:00Z");
        assert_eq!(utc(951_827_696), "2000-02-29T12:34:56Z");
        assert_eq!(utc(u64::MAX), "9999-12-31T23:59:59Z");
    }

    #[test]
    fn no_cut_or_changed_line_gives_another_mark() {
        let line = compose(&[1; 32], &Event::Sign { index: 41, sha256: &[7; 32] }, 1234);
        let line = line.trim_end().as_bytes();
        assert!(is_log(line));
        assert_eq!(parse(&[1; 32], line).unwrap().next, 1234);
        assert!(parse(&[2; 32], line).is_none());
        for position in 0..line.len() {
            assert!(parse(&[1; 32], &line[..position]).is_none());
            let mut changed = line.to_vec();
            changed[position] ^= 1;
            assert!(parse(&[1; 32], &changed).is_none());
        }
    }
}
