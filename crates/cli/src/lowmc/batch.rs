//! Parses the keys and blocks on some lines, up to the first bad line, and formats the answers.

use tatu_lowmc::{Error, Parameters};
use zeroize::Zeroizing;

use super::bad_line;
use super::lines::Lines;
use crate::report::{Failure, Result};
use crate::text::{self, Bytes};

pub(super) struct Batch {
    parameters: Parameters,
    keys: Bytes,
    blocks: Bytes,
    /// The line of each key and block.
    numbers: Vec<u64>,
    /// What is wrong with the line after the last of those.
    failure: Option<Failure>,
}

impl Batch {
    pub(super) fn parse(lines: &Lines, parameters: Parameters) -> Self {
        let buffer = || Zeroizing::new(Vec::with_capacity(lines.len() / 2));
        let mut batch =
            Self { parameters, keys: buffer(), blocks: buffer(), numbers: vec![], failure: None };
        for (number, line) in lines.numbered() {
            if let Err(cause) = batch.add(number, line) {
                batch.stop_at(batch.numbers.len(), number, &cause);
                break;
            }
        }
        batch
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Runs `cipher` on the keys and blocks, ending the batch before any that it refuses.
    pub(super) fn apply(
        &mut self,
        cipher: impl Fn(&[u8], &mut [u8]) -> std::result::Result<(), Error>,
    ) -> Result<()> {
        loop {
            let (index, what, bits) = match cipher(&self.keys, &mut self.blocks) {
                Ok(()) => return Ok(()),
                Err(Error::KeyPadding { index }) => (index, "key", self.parameters.key_bits()),
                Err(Error::BlockPadding { index }) => {
                    (index, "block", self.parameters.block_bits())
                }
                Err(error) => return Err(Failure::new(error)),
            };
            let mask = 0xffu8 >> (bits % 8);
            let cause = format!(
                "the {what} has padding that is not zero: after its {bits} bits, the bits \
                 {mask:#04x} of the last byte must be clear"
            );
            self.stop_at(index, self.numbers[index], &cause);
        }
    }

    pub(super) fn to_hex_lines(&self) -> Bytes {
        let len = self.parameters.block_len();
        let mut text = Zeroizing::new(vec![b'\n'; self.numbers.len() * (2 * len + 1)]);
        for (block, line) in self.blocks.chunks(len).zip(text.chunks_mut(2 * len + 1)) {
            base16ct::lower::encode(block, line).expect("a line has room for its block");
        }
        text
    }

    /// The complaint about the bad line, if there was one.
    pub(super) fn finish(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Like the rest of the parser, this asks only what has the same answer for every hex digit.
    fn add(&mut self, number: u64, line: &str) -> std::result::Result<(), String> {
        let content = line.split('#').next().unwrap_or_default().as_bytes();
        let is_separator = |&c: &u8| (c <= b' ') | (c == b',') | (c == b';') | (c == b'>');
        let mut fields = content.split(is_separator).filter(|field| !field.is_empty());
        match (fields.next(), fields.next(), fields.count()) {
            (None, ..) => return Ok(()),
            (Some(key), Some(block), 0) => {
                append(&mut self.keys, "key", key, self.parameters.key_len())?;
                append(&mut self.blocks, "block", block, self.parameters.block_len())?;
            }
            (Some(_), None, _) => {
                return Err("expected a key and a block, but found one field".into());
            }
            (.., more) => {
                return Err(format!("expected a key and a block, but found {} fields", 2 + more));
            }
        }
        self.numbers.push(number);
        Ok(())
    }

    fn stop_at(&mut self, count: usize, number: u64, cause: &str) {
        let (key_len, block_len) = (self.parameters.key_len(), self.parameters.block_len());
        self.keys.truncate(count * key_len);
        self.blocks.truncate(count * block_len);
        self.numbers.truncate(count);
        self.failure = Some(bad_line(number, cause).advise(format_args!(
            "For {}, a line is a key of {} hex digits, a space, and a block of {}.\n\
             Only the lines before this one were answered.",
            self.parameters,
            2 * key_len,
            2 * block_len,
        )));
    }
}

fn append(
    bytes: &mut Vec<u8>,
    what: &str,
    field: &[u8],
    len: usize,
) -> std::result::Result<(), String> {
    let field =
        field.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(field);
    let digits = text::hex_digits(field);
    let found = digits.len();
    if found != 2 * len {
        return Err(format!("the {what} has {found} characters, not {}", 2 * len));
    }
    let start = bytes.len();
    bytes.resize(start + len, 0);
    match base16ct::mixed::decode(&digits, &mut bytes[start..]) {
        Ok(_) => Ok(()),
        Err(_) => Err(format!("the {what} is not hex")),
    }
}
