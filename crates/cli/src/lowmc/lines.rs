//! A stream of text as numbered lines, handed on as soon as they are complete.

use std::io::{self, Read};

use zeroize::Zeroizing;

use super::{bad_line, stdin_name};
use crate::report::{Failure, Result};
use crate::text::{Bytes, Charset};

/// The most that is read at once, and so the limit on a line. A fuzzer's inputs are far shorter,
/// and it would spend its time on wiping.
const BUFFER_LEN: usize = if cfg!(fuzzing) { 1 << 14 } else { 1 << 20 };

pub(super) struct Lines<R> {
    reader: R,
    /// Never grows, so that no copy of a key is left unwiped.
    buffer: Bytes,
    filled: usize,
    has_ended: bool,
    charset: Option<Charset>,
    next_number: u64,
    /// A line feed that comes next belongs to the line end before it.
    is_after_return: bool,
}

/// Whole lines in ASCII, each ending in a line feed.
pub(super) struct Passage {
    text: Bytes,
    first_number: u64,
}

impl Passage {
    pub(super) fn lines(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let lines = self.text.split_inclusive(|&c| c == b'\n');
        (self.first_number..).zip(lines.map(|line| &line[..line.len() - 1]))
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: Zeroizing::new(vec![0; BUFFER_LEN]),
            filled: 0,
            has_ended: false,
            charset: None,
            next_number: 1,
            is_after_return: false,
        }
    }

    /// Waits for at least one more line, and returns all that have arrived.
    pub(super) fn next_passage(&mut self) -> Result<Option<Passage>> {
        while !self.has_ended {
            self.read_more()?;
            let arrived = &self.buffer[..self.filled];
            if self.charset.is_none() && (arrived.len() >= Charset::TELLING_LEN || self.has_ended) {
                self.charset = Some(Charset::detect(arrived));
            }
            let Some(charset) = self.charset else { continue };
            let len = if self.has_ended { arrived.len() } else { charset.whole_lines(arrived) };
            if len > 0 {
                return Ok(Some(self.take(charset, len)));
            }
        }
        Ok(None)
    }

    fn read_more(&mut self) -> Result<()> {
        if self.filled == BUFFER_LEN {
            return Err(bad_line(self.next_number, "longer than 1 MiB")
                .advise("Give text, with one key and one block in hex on each line."));
        }
        match self.reader.read(&mut self.buffer[self.filled..]) {
            Ok(0) => self.has_ended = true,
            Ok(count) => self.filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Failure::io(stdin_name(), "read", &error)),
        }
        Ok(())
    }

    fn take(&mut self, charset: Charset, len: usize) -> Passage {
        let decoded = charset.decode_lines(&self.buffer[..len]);
        self.buffer.copy_within(len..self.filled, 0);
        self.filled -= len;

        let first_number = self.next_number;
        let mut text = Zeroizing::new(Vec::with_capacity(decoded.len() + 1));
        for line in decoded.split_inclusive(|&c| c == b'\n' || c == b'\r') {
            if !(self.is_after_return && line == b"\n") {
                text.extend_from_slice(line.trim_ascii_end());
                text.push(b'\n');
                self.next_number += 1;
            }
            self.is_after_return = line.ends_with(b"\r");
        }
        Passage { text, first_number }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Delivers a few bytes at a time.
    struct Trickle<'a>(std::slice::Chunks<'a, u8>);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.next().unwrap_or_default().read(buffer)
        }
    }

    #[test]
    fn lines_do_not_depend_on_where_reads_end() {
        let text = "\u{feff}a\r\nb\u{a0}c\r\r\n\n\u{10a}\rlast";
        let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let utf32 = Vec::from_iter(text.chars().flat_map(|c| u32::from(c).to_be_bytes()));
        for bytes in [text.as_bytes(), &utf16, &utf32] {
            for step in 1..=bytes.len() {
                let mut input = Lines::new(Trickle(bytes.chunks(step)));
                let mut found = Vec::new();
                while let Some(passage) = input.next_passage().unwrap() {
                    let show =
                        |(number, line): (_, &[u8])| format!("{number}:{}", line.escape_ascii());
                    found.extend(passage.lines().map(show));
                }
                assert_eq!(found, ["1: a", "2:b c", "3:", "4:", "5:?", "6:last"], "{step}");
            }
        }
    }
}
