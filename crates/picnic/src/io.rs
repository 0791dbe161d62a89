//! Streams as writers.

use std::io::{Result, Write};

use crate::{FirstPass, Parameters, SecondPass, Verification};

macro_rules! write_by_update {
    ($($Stream:ident $(<$P:ident>)?),+) => {$(
        impl$(<$P: Parameters>)? Write for $Stream<'_ $(, $P)?> {
            fn write(&mut self, part: &[u8]) -> Result<usize> {
                self.update(part);
                Ok(part.len())
            }

            fn flush(&mut self) -> Result<()> {
                Ok(())
            }
        }
    )+};
}

write_by_update!(FirstPass<P>, SecondPass<P>, Verification);
