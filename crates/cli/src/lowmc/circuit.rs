//! `tatu lowmc circuit` writes the encryption of an instance as a Boolean circuit.

use std::io::{self, BufWriter, Write};

use tatu_lowmc::Instance;

use crate::output;
use crate::report::Result;

/// The text of a large instance would not fit in memory, so it is written as it is made.
pub(super) fn print(instance: &Instance) -> Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = write!(stdout, "{}", instance.bristol_fashion()).and_then(|()| stdout.flush());
    output::end_listing(written)
}
