//! The text of a line in a log or a seal: `TIME EVENT DETAILS next=N check=HEX`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};

use super::stamp::Stamp;

/// No line is longer: the longest holds a stored path with every byte escaped.
pub(crate) const MAX_LINE_LEN: usize = 32 * 1024;

/// What stands between a line's body and its check.
pub(crate) const CHECK_LABEL: &str = " check=";

/// A line's check, in hex.
pub(crate) type Check = [u8; 16];

/// Tells apart keys, and the parts of a split key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    pub(crate) fingerprint: [u8; 32],
    pub(crate) first: u64,
    pub(crate) end: u64,
    digest: [u8; 32],
}

impl Identity {
    pub(crate) fn new(fingerprint: [u8; 32], first: u64, end: u64) -> Self {
        let range = [first, end].map(u64::to_be_bytes);
        let digest = Sha256::new_with_prefix(fingerprint).chain_update(range.as_flattened());
        Self { fingerprint, first, end, digest: digest.finalize().into() }
    }

    /// Eight hex digits, for the name of a file.
    pub(crate) fn short_name(&self) -> String {
        base16ct::lower::encode_string(&self.digest[..4])
    }

    pub(crate) fn check(&self, body: &[u8]) -> Check {
        let (digest, mut check) = (Sha256::new_with_prefix(self.digest).chain_update(body), [0; _]);
        base16ct::lower::encode(&digest.finalize()[..8], &mut check).expect("two digits a byte");
        check
    }
}

pub(crate) enum Event<'a> {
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
    /// The one line of a seal, with the stamp of its file.
    Seal(Stamp),
}

/// What a line says about its key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mark {
    /// Every index below this one is spent.
    pub(crate) next: u64,
    /// The log in which the key went on, if this one is closed.
    pub(crate) successor: Option<PathBuf>,
}

/// A line that has been taken apart, and not yet checked.
pub(crate) struct Line<'a> {
    body: &'a str,
    check: &'a str,
}

impl<'a> Line<'a> {
    pub(crate) fn split(line: &'a [u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?.trim_start_matches('\u{feff}').trim_end();
        line.rsplit_once(CHECK_LABEL).map(|(body, check)| Self { body, check })
    }

    /// False for a line that is torn, damaged or another key's.
    pub(crate) fn belongs_to(&self, identity: &Identity) -> bool {
        self.check.as_bytes() == identity.check(self.body.as_bytes())
    }

    pub(crate) fn event(&self) -> &'a str {
        event_of(self.body)
    }

    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        field(self.body, name)?.parse().ok()
    }

    pub(crate) fn digest(&self, name: &str) -> Option<[u8; 32]> {
        let mut digest = [0; 32];
        let length = base16ct::lower::decode(field(self.body, name)?, &mut digest).ok()?.len();
        (length == digest.len()).then_some(digest)
    }

    /// The line's check as a number, which tells one line from another.
    pub(crate) fn id(&self) -> Option<u64> {
        u64::from_str_radix(self.check, 16).ok()
    }

    /// The stamp that a seal describes.
    pub(crate) fn stamp(&self) -> Option<Stamp> {
        Some(Stamp { inode: self.number("inode")?, birth: self.number("birth")? })
    }

    /// The key that the line claims to be of, if it says.
    pub(crate) fn introduces(&self) -> Option<Identity> {
        let first = match self.event() {
            "create" => "next",
            "mark" | "seal" => "first",
            _ => return None,
        };
        Some(Identity::new(self.digest("key")?, self.number(first)?, self.number("end")?))
    }
}

impl Mark {
    /// From the text before a line's check.
    pub(crate) fn of_body(body: &str) -> Option<Self> {
        let (event, next) = body.rsplit_once(" next=")?;
        let successor = match event_of(body) {
            "seal" => return None,
            "close" => Some(unquote(event.split_once(" log=").unwrap_or_default().1)),
            _ => None,
        };
        Some(Self { next: next.parse().ok()?, successor })
    }

    /// `None` unless `line` is an intact one of `identity`.
    pub(crate) fn of_line(identity: &Identity, line: &[u8]) -> Option<Self> {
        Self::of_body(Line::split(line).filter(|line| line.belongs_to(identity))?.body)
    }
}

/// Reads the path in a `close` line. One that needed other escapes comes out as a path that does
/// not exist, which is safe: the log counts as closed all the same.
fn unquote(quoted: &str) -> PathBuf {
    let text = quoted.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(quoted);
    let unescape = |part: &str| part.replace("\\\"", "\"").replace("\\'", "'");
    Vec::from_iter(text.split("\\\\").map(unescape)).join("\\").into()
}

fn event_of(body: &str) -> &str {
    body.split(' ').nth(1).unwrap_or_default()
}

/// The last of that name, since a path before it may hold any text.
fn field<'a>(body: &'a str, name: &str) -> Option<&'a str> {
    body.rsplit(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
}

/// An editor may end lines with CR, and a crash can leave zeros in place of a line and its end.
pub(crate) fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0)
}

/// Whether a file that starts with these bytes is some key's log. 256 bytes are enough.
#[doc(hidden)]
pub fn is_log(first_bytes: &[u8]) -> bool {
    ["create key=", "reserve first=", "sign index=", "advance from=", "split first=", "mark key="]
        .iter()
        .any(|event| first_bytes.len() >= TIME.len() + event.len() && starts_as(first_bytes, event))
}

/// Whether a file that starts with these bytes is some key's seal.
#[doc(hidden)]
pub fn is_seal(first_bytes: &[u8]) -> bool {
    first_bytes.len() > TIME.len() + 9 && starts_as(first_bytes, "seal key=")
}

/// Whether a log that starts with these bytes was saved again as UTF-16. Every log starts with a
/// year, so the encoding shows even without a byte-order mark.
pub(crate) fn is_utf16(first_bytes: &[u8]) -> bool {
    matches!(
        first_bytes,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'2', 0, b'0', ..] | [0, b'2', 0, ..]
    )
}

/// Whether `line` starts with a whole time, as every line does that has not lost its start.
pub(crate) fn has_time(line: &[u8]) -> bool {
    line.len() >= TIME.len() && starts_as(line, "")
}

/// Whether `line` is a `create` line, or what a crash left of one.
pub(crate) fn is_creation(line: &[u8]) -> bool {
    starts_as(line, "create key=")
}

/// How a line starts, with 0 for any digit.
const TIME: &str = "0000-00-00T00:00:00Z ";

/// Whether `line` has a time and then `event`, as far as it goes.
fn starts_as(line: &[u8], event: &str) -> bool {
    let fits = |(byte, shape): (&u8, u8)| *byte == shape || shape == b'0' && byte.is_ascii_digit();
    line.iter().zip(TIME.bytes().chain(event.bytes())).all(fits)
}

pub(crate) fn compose(identity: &Identity, event: &Event<'_>, next: u64) -> String {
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
        Event::Seal(Stamp { inode, birth }) => format!(
            "seal key={} first={first} end={end} inode={inode} birth={birth}",
            hex(fingerprint)
        ),
    };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let body = format!("{} {event} next={next}", utc(now.as_secs()));
    format!("{body}{CHECK_LABEL}{}\n", identity.check(body.as_bytes()).escape_ascii())
}

/// RFC 3339. A clock past the year 9999 reads as that year's end.
fn utc(seconds: u64) -> String {
    let time = std::time::Duration::from_secs(seconds);
    der::DateTime::from_unix_duration(time).unwrap_or(der::DateTime::INFINITY).to_string()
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
    fn a_close_line_gives_its_path_back() {
        let ours = Identity::new([1; 32], 0, 2048);
        for path in ["/mnt/año 1/k.log", r#"C:\it's "new"\k next=5 log=.log"#].map(Path::new) {
            let line = compose(&ours, &Event::Close { successor: path }, 7);
            let expected = Mark { next: 7, successor: Some(path.into()) };
            assert_eq!(Mark::of_line(&ours, line.as_bytes()), Some(expected));
        }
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
