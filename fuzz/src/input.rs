//! Choices and data from the fuzzer's bytes.

/// The unread part of an input. Past its end come zeros, so that every input means something.
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    /// The next `length` bytes, or as many as are left.
    pub fn up_to(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(length.min(self.0.len()));
        self.0 = rest;
        taken
    }

    /// The next `length` bytes.
    pub fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = self.up_to(length).to_vec();
        bytes.resize(length, 0);
        bytes
    }

    /// The next byte.
    pub fn byte(&mut self) -> u8 {
        self.up_to(1).first().copied().unwrap_or(0)
    }

    /// A number in `0..bound`, from one byte if that can hold them all, or else from two, low first.
    pub fn below(&mut self, bound: usize) -> usize {
        let (low, high) = (self.byte(), if bound > 256 { self.byte() } else { 0 });
        usize::from(u16::from_le_bytes([low, high])) % bound
    }

    /// One of `choices`.
    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// `length` bytes that repeat what is left, so that a short input can stand for a long one.
    pub fn repeated(&self, length: usize) -> Vec<u8> {
        let mut bytes = self.0.repeat(length.div_ceil(self.0.len().max(1)));
        bytes.resize(length, 0);
        bytes
    }

    /// A big-endian number of `length` bytes, in runs of equal limbs. Carries go wrong in long runs
    /// of zeros and ones.
    pub fn number(&mut self, length: usize) -> Vec<u8> {
        let (mut bytes, rounded) = (Vec::new(), length.next_multiple_of(8));
        while bytes.len() < rounded {
            let code = self.byte();
            let limb = match [u64::MAX, 0, 1, 1 << 63, u64::MAX - 1].get(usize::from(code % 8)) {
                Some(extreme) => extreme.to_be_bytes().to_vec(),
                None => self.bytes(8),
            };
            bytes.extend(limb.repeat(usize::from(code / 8).saturating_sub(15).max(1)));
        }
        bytes[rounded - length..rounded].to_vec()
    }

    /// Makes one change to `bytes`, so that a short input can stand for a long, nearly valid one.
    pub fn edit(&mut self, bytes: &mut Vec<u8>) {
        let (kind, value) = (self.below(8), self.byte());
        let mut place = || (self.below(1 << 16) * bytes.len()) >> 16;
        let (at, from) = (place(), place());
        let run = usize::from(value).min(bytes.len() - at.max(from));
        match kind {
            _ if bytes.is_empty() => bytes.push(value),
            0 => bytes[at] ^= 1 << (value % 8),
            1 => bytes[at] = value,
            // Padding bits are at the end.
            2 => *bytes.last_mut().unwrap() ^= value,
            3 => bytes.copy_within(from..from + run, at),
            4 => bytes[at..at + run].fill(if value % 2 == 0 { 0 } else { 0xff }),
            5 => drop(bytes.drain(at..at + run)),
            6 => bytes.insert(at, value),
            _ => bytes.push(value),
        }
    }
}
