//! A file to sign, which must not change while it is read.
//!
//! If a file is rewritten during a reading, the reader gets a mix of two versions, and the signature
//! fits neither. Timestamps do not always show that: they are coarse, and a writer can set them or
//! write through a memory map. So a regular file is read twice, and the readings must agree.

use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use crate::input::Input;
use crate::report::{Failure, Result};

/// How much of a pipe is held in memory for a scheme that reads a message twice.
const HELD_LIMIT: usize = 64 << 20;

pub(crate) struct Message(pub(crate) Input);

/// A message that has been read once.
pub(crate) enum SecondReading {
    /// A regular file, with the checksum of the first reading.
    File(Input, u64),
    Held(Vec<u8>),
}

impl Message {
    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Hands the content to `update` piece by piece, for a scheme that needs it once.
    pub(crate) fn feed(self, update: impl FnMut(&[u8])) -> Result<()> {
        if self.0.can_be_read_again() {
            self.feed_first(update)?.feed(|_| ())
        } else {
            self.0.feed(update)
        }
    }

    /// Like [`Self::feed`], for a scheme that needs the content a second time.
    pub(crate) fn feed_first(self, mut update: impl FnMut(&[u8])) -> Result<SecondReading> {
        let Self(input) = self;
        if input.can_be_read_again() {
            return feed_with_checksum(&input, update).map(|sum| SecondReading::File(input, sum));
        }
        let mut held = Vec::new();
        input.try_feed(|chunk| {
            if held.len() + chunk.len() > HELD_LIMIT || held.try_reserve(chunk.len()).is_err() {
                let limit = HELD_LIMIT >> 20;
                let cause = format!("too long to hold for a second reading ({limit} MiB at most)");
                return Err(
                    Failure::at(input.path(), cause).advise("Save it to a file, and name that.")
                );
            }
            held.extend_from_slice(chunk);
            update(chunk);
            Ok(())
        })?;
        Ok(SecondReading::Held(held))
    }
}

impl SecondReading {
    /// Fails if the content is not that of the first reading.
    pub(crate) fn feed(self, mut update: impl FnMut(&[u8])) -> Result<()> {
        match self {
            Self::Held(content) => update(&content),
            Self::File(input, first) => {
                if feed_with_checksum(&input, update)? != first {
                    return Err(Failure::at(
                        input.path(),
                        "the file changed while it was being signed",
                    )
                    .advise("Sign it again, once nothing writes to it."));
                }
            }
        }
        Ok(())
    }
}

/// The checksum is fast and not cryptographic. It only has to catch accidents, since whoever can write
/// the file can have any content signed.
fn feed_with_checksum(input: &Input, mut update: impl FnMut(&[u8])) -> Result<u64> {
    let mut checksum = Xxh3Default::new();
    input.feed(|chunk| {
        checksum.update(chunk);
        update(chunk);
    })?;
    Ok(checksum.digest())
}
