//! Splits a stream of text into numbered lines, and hands them on as soon as they are complete.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};

use super::{bad_line, stdin_name};
use crate::report::{Failure, Result};
use crate::text::is_blank;

/// The most that is read at once, and the limit on a line. A fuzzer's inputs are far shorter.
const BUFFER_LEN: usize = if cfg!(fuzzing) { 1 << 14 } else { 1 << 20 };

pub(super) struct LineReader<R> {
    reader: R,
    buffer: Vec<u8>,
    /// Reads UTF-8, or UTF-16 with a byte-order mark. It is gone once the input has ended.
    decoder: Option<Decoder>,
    /// The text that has not been handed on yet.
    pending: String,
    next_number: u64,
    /// A line feed that comes next belongs to the carriage return before it.
    is_after_return: bool,
}

/// Whole lines in ASCII, which end in line feeds. Parsing bytes is much faster than parsing characters.
pub(super) struct Lines {
    text: String,
    first_number: u64,
}

impl Lines {
    pub(super) fn numbered(&self) -> impl Iterator<Item = (u64, &str)> {
        (self.first_number..).zip(self.text.lines())
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }
}

impl<R: Read> LineReader<R> {
    pub(super) fn new(reader: R) -> Self {
        let (buffer, decoder) = (vec![0; BUFFER_LEN], Some(UTF_8.new_decoder()));
        Self {
            reader,
            buffer,
            decoder,
            pending: String::new(),
            next_number: 1,
            is_after_return: false,
        }
    }

    /// Waits for at least one more line, and returns all that have arrived.
    pub(super) fn next_lines(&mut self) -> Result<Option<Lines>> {
        while let Some(decoder) = &mut self.decoder {
            // Reading no further than the limit makes a long line fail however it arrives.
            let space = BUFFER_LEN.saturating_sub(self.pending.len());
            if space == 0 {
                return Err(bad_line(self.next_number, "longer than 1 MiB")
                    .advise("Give text, with one key and one block in hex on each line."));
            }
            let count = match self.reader.read(&mut self.buffer[..space]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                count => count.map_err(|error| Failure::io(stdin_name(), "read", &error))?,
            };
            self.pending
                .reserve(decoder.max_utf8_buffer_length(count).expect("the count is small"));
            // With that much space, all of the bytes are decoded.
            let _ = decoder.decode_to_string(&self.buffer[..count], &mut self.pending, count == 0);
            if count == 0 {
                self.decoder = None;
                self.pending.push('\n');
            }
            if let Some(last) = self.pending.rfind(['\n', '\r']) {
                return Ok(Some(self.take(last + 1)));
            }
        }
        Ok(None)
    }

    fn take(&mut self, len: usize) -> Lines {
        let whole = &self.pending[..len];
        let text = whole.strip_prefix('\n').filter(|_| self.is_after_return).unwrap_or(whole);
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into()
        };
        let text = if text.is_ascii() { text } else { text.chars().map(to_ascii).collect() };
        self.is_after_return = whole.ends_with('\r');
        self.pending.drain(..len);
        let first_number = self.next_number;
        self.next_number += text.lines().count() as u64;
        Lines { text, first_number }
    }
}

fn to_ascii(c: char) -> char {
    match c {
        _ if c.is_ascii() => c,
        _ if is_blank(c) => ' ',
        _ => '?',
    }
}
