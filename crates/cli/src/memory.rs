//! Asks the system for memory before work that needs much of it.

use crate::report::{Failure, Result};

/// Refuses work whose memory the system would not give. The work itself would abort the process.
pub(crate) fn check_available(bytes: usize, work: &str) -> Result<()> {
    // The trial bypasses the allocator, which would touch every page to wipe it.
    memmap2::MmapMut::map_anon(bytes).map(drop).map_err(|_| {
        let needed = bytes.div_ceil(1 << 20);
        Failure::new(format_args!("{work} needs {needed} MiB of memory, which the system refuses"))
            .advise("Raise the limit on memory.")
    })
}
