//! Finding how far a log says that a key has come, although a line may be damaged.
//!
//! A mark is written in two lines, so one of them may be lost whole. Older logs have each mark
//! once. For them, and for a damaged line end that joins two lines, the text after the last intact
//! line is searched for lines of this key in which a single byte has changed.

use super::FileError;
use super::disk::Handle;
use super::log_line::{CHECK_LABEL, Check, Identity, MAX_LINE_LEN, Mark, is_break};

/// Space for any line but a `close` with a long path.
const WINDOW_LEN: usize = 512;

/// How many lines are tried. One takes about 14 000 hashes.
const MAX_REPAIRS: usize = 16;

/// `None` if the log has no intact line of `identity`.
pub(super) fn read(log: &Handle, identity: &Identity) -> Result<Option<Mark>, FileError> {
    let Some((mark, rest)) = last_intact_line(log, identity)? else { return Ok(None) };
    recover_after(log, identity, mark, rest).map(Some)
}

/// Its mark, and where the next line starts. The search runs backwards, so its cost does not grow
/// with the key's history.
fn last_intact_line(log: &Handle, identity: &Identity) -> Result<Option<(Mark, u64)>, FileError> {
    const BLOCK_LEN: u64 = 1024;
    let mut end = log.len()?;
    let mut unfinished = Vec::new();
    while end > 0 {
        let start = end.saturating_sub(BLOCK_LEN);
        let mut text = log.read(start, (end - start) as usize)?;
        text.append(&mut unfinished);
        let mut line_end = text.len();
        for line in text.rsplit(is_break) {
            if line.len() == line_end && start > 0 {
                unfinished.extend(&line[..line.len().min(MAX_LINE_LEN)]);
            } else if let Some(mark) = Mark::of_line(identity, line) {
                return Ok(Some((mark, start + line_end as u64 + 1)));
            }
            line_end = line_end.saturating_sub(line.len() + 1);
        }
        end = start;
    }
    Ok(None)
}

/// Goes on from `mark` through the text at `offset`.
fn recover_after(
    log: &Handle,
    identity: &Identity,
    mut mark: Mark,
    mut offset: u64,
) -> Result<Mark, FileError> {
    const BLOCK_LEN: usize = 64 * 1024;
    let (mut follows_ours, mut repairs) = (true, 0);
    loop {
        let block = log.read(offset, BLOCK_LEN + WINDOW_LEN)?;
        if block.is_empty() {
            return Ok(mark);
        }
        let mut at = 0;
        while at < block.len().min(BLOCK_LEN) {
            let window = &block[at..block.len().min(at + WINDOW_LEN)];
            let line_len = window.iter().position(is_break).unwrap_or(window.len() - 1);
            // Most lines here are other keys'. One of ours is next, or goes on from our mark.
            let is_likely =
                follows_ours || line_len > 0 && mentions(&window[..line_len], mark.next);
            follows_ours = false;
            let mut length = line_len;
            if is_likely && let Some((body, check)) = cut(window) {
                if let Some(found) = repair(identity, body, check) {
                    (mark, follows_ours) = (found, true);
                    length = body.len() + CHECK_LABEL.len() + check.len();
                    length += usize::from(window.get(length) == Some(&b'\r'));
                }
                repairs += 1;
                if repairs == MAX_REPAIRS {
                    return Ok(mark);
                }
            }
            at += length + 1;
        }
        offset += at as u64;
    }
}

/// Whether a field is `next` or the number after it. One changed byte leaves one of the two.
fn mentions(line: &[u8], next: u64) -> bool {
    [next, next.saturating_add(1)].iter().any(|number| {
        let field = format!("={number} ");
        line.windows(field.len()).any(|part| part == field.as_bytes())
    })
}

/// The body and check of the line that starts `window`. The changed byte may be in the label
/// between them, and may look like a line end.
fn cut(window: &[u8]) -> Option<(&[u8], &Check)> {
    let is_label = |part| differences(part, CHECK_LABEL.as_bytes()) <= 1;
    let (body, rest) = window.split_at(window.windows(CHECK_LABEL.len()).position(is_label)?);
    Some((body, rest[CHECK_LABEL.len()..].first_chunk()?))
}

/// The mark of the line of `identity` that is at most one byte away. A check has 64 bits, so no
/// other key's line passes by chance.
fn repair(identity: &Identity, body: &[u8], check: &Check) -> Option<Mark> {
    let read = |body: &[u8]| Mark::of_body(str::from_utf8(body).ok()?);
    if differences(&identity.check(body), check) <= 1 {
        return read(body);
    }
    let mut guess = body.to_vec();
    for position in 0..body.len() {
        for byte in b' '..=b'~' {
            guess[position] = byte;
            if identity.check(&guess) == *check {
                return read(&guess);
            }
        }
        guess[position] = body[position];
    }
    None
}

fn differences(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}
