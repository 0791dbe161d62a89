//! The text of a log line: `TIME EVENT DETAILS next=N check=HEX`.

use std::format;
use std::path::Path;
use std::string::{String, ToString};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

/// No line is longer: the longest holds a stored path with every byte escaped.
pub(super) const MAX_LINE_LEN: usize = 32 * 1024;

/// What stands between a line's body and its check.
pub(super) const CHECK_LABEL: &str = " check=";

/// A line's check, in hex.
pub(super) type Check = [u8; 16];

/// Tells apart keys, and the parts of a split key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Identity {
    pub(super) fingerprint: [u8; 32],
    pub(super) first: u64,
    pub(super) end: u64,
    digest: [u8; 32],
}

impl Identity {
    pub(super) fn new(fingerprint: [u8; 32], first: u64, end: u64) -> Self {
        let range = [first, end].map(u64::to_be_bytes);
        let digest = Sha256::new_with_prefix(fingerprint).chain_update(range.as_flattened());
        Self { fingerprint, first, end, digest: digest.finalize().into() }
    }

    pub(super) fn check(&self, body: &[u8]) -> Check {
        let (digest, mut check) = (Sha256::new_with_prefix(self.digest).chain_update(body), [0; _]);
        base16ct::lower::encode(&digest.finalize()[..8], &mut check).expect("two digits a byte");
        check
    }
}

pub(super) enum Event<'a> {
    Create,
    Reserve {
        first: u64,
        count: u64,
    },
    Sign {
        index: u64,
        sha256: &'a [u8; 32],
    },
    Advance {
        from: u64,
    },
    Split {
        first: u64,
        count: u64,
    },
    /// Says whose line it is, and nothing more than its `next`.
    Mark,
    Close {
        successor: &'a Path,
    },
}

/// What a line says about its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mark {
    /// Every index below this one is spent.
    pub(super) next: u64,
    /// The key went on in another log.
    pub(super) closed: bool,
}

/// A line that has been taken apart, and not yet checked.
pub(super) struct Line<'a> {
    body: &'a str,
    check: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn split(line: &'a [u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?.trim_start_matches('\u{feff}').trim_end();
        line.rsplit_once(CHECK_LABEL).map(|(body, check)| Self { body, check })
    }

    /// False for a line that is torn, damaged or another key's.
    pub(super) fn belongs_to(&self, identity: &Identity) -> bool {
        self.check.as_bytes() == identity.check(self.body.as_bytes())
    }

    pub(super) fn event(&self) -> &'a str {
        event_of(self.body)
    }

    pub(super) fn number(&self, name: &str) -> Option<u64> {
        field(self.body, name)?.parse().ok()
    }

    pub(super) fn digest(&self, name: &str) -> Option<[u8; 32]> {
        let mut digest = [0; 32];
        let length = base16ct::lower::decode(field(self.body, name)?, &mut digest).ok()?.len();
        (length == digest.len()).then_some(digest)
    }
}

impl Mark {
    /// From the text before a line's check.
    pub(super) fn of_body(body: &str) -> Option<Self> {
        let next = body.rsplit_once(" next=")?.1.parse().ok()?;
        Some(Self { next, closed: event_of(body) == "close" })
    }

    /// `None` unless `line` is an intact one of `identity`.
    pub(super) fn of_line(identity: &Identity, line: &[u8]) -> Option<Self> {
        Self::of_body(Line::split(line).filter(|line| line.belongs_to(identity))?.body)
    }
}

fn event_of(body: &str) -> &str {
    body.split(' ').nth(1).unwrap_or_default()
}

/// The last of that name, since a path before it may hold any text.
fn field<'a>(body: &'a str, name: &str) -> Option<&'a str> {
    body.rsplit(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
}

/// A crash can leave zeros in place of a line and its end.
pub(super) fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | 0)
}

/// Whether a file that starts with these bytes is some key's log. 256 bytes are enough.
///
/// ```
/// assert!(tatu_xmss::file::is_log(b"2031-05-06T07:08:09Z advance from=3 next=9 check=00"));
/// ```
#[doc(hidden)]
pub fn is_log(first_bytes: &[u8]) -> bool {
    ["create key=", "reserve first=", "sign index=", "advance from=", "split first=", "mark key="]
        .iter()
        .any(|event| first_bytes.len() >= TIME.len() + event.len() && starts_as(first_bytes, event))
}

/// Whether `line` is a `create` line, or what a crash left of one.
pub(super) fn is_creation(line: &[u8]) -> bool {
    starts_as(line, "create key=")
}

/// How a line starts, with 0 for any digit.
const TIME: &str = "0000-00-00T00:00:00Z ";

/// Whether `line` has a time and then `event`, as far as it goes.
fn starts_as(line: &[u8], event: &str) -> bool {
    let fits = |(byte, shape): (&u8, u8)| *byte == shape || shape == b'0' && byte.is_ascii_digit();
    line.iter().zip(TIME.bytes().chain(event.bytes())).all(fits)
}

pub(super) fn compose(identity: &Identity, event: &Event<'_>, next: u64) -> String {
    let hex = base16ct::lower::encode_string;
    let Identity { fingerprint, first, end, .. } = identity;
    let event = match *event {
        Event::Create => format!("create key={} end={end}", hex(fingerprint)),
        Event::Reserve { first, count } => format!("reserve first={first} count={count}"),
        Event::Sign { index, sha256 } => format!("sign index={index} sha256={}", hex(sha256)),
        Event::Advance { from } => format!("advance from={from}"),
        Event::Split { first, count } => format!("split first={first} count={count}"),
        Event::Mark => format!("mark key={} first={first} end={end}", hex(fingerprint)),
        Event::Close { successor } => format!("close log={successor:?}"),
    };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let body = format!("{} {event} next={next}", utc(now.as_secs()));
    format!("{body}{CHECK_LABEL}{}\n", identity.check(body.as_bytes()).escape_ascii())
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
        let [ours, theirs] = [1, 2].map(|byte| Identity::new([byte; 32], 0, 2048));
        let line = compose(&ours, &Event::Sign { index: 41, sha256: &[7; 32] }, 1234);
        let line = line.trim_end().as_bytes();
        assert!(is_log(line));
        assert_eq!(Mark::of_line(&ours, line).unwrap().next, 1234);
        assert!(Mark::of_line(&theirs, line).is_none());
        for position in 0..line.len() {
            assert!(Mark::of_line(&ours, &line[..position]).is_none());
            let mut changed = line.to_vec();
            changed[position] ^= 1;
            assert!(Mark::of_line(&ours, &changed).is_none());
        }
    }
}
