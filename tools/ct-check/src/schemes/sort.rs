//! The sorting networks.

use alloc::vec;

use tatu_perk::sort::{LANES, sort_lanes_on, sort_on};

use crate::controls::leak_by_branch;
use crate::marks::secret;
use crate::{backends, on_every_backend};

/// PERK's lengths, and enough others to reach every kind of pass with whole and partial blocks.
const LENGTHS: [usize; 14] = [2, 7, 17, 64, 79, 83, 112, 116, 146, 150, 300, 761, 1024, 2100];

pub(crate) fn networks() {
    on_every_backend(|backend| {
        for len in LENGTHS {
            sort_on(backend, &mut secret(vec![1i32; len]));
            sort_on(backend, &mut secret(vec![1u32; len]));
            sort_lanes_on(backend, &mut secret(vec![[1i32; LANES]; len]));
            sort_lanes_on(backend, &mut secret(vec![[1u32; LANES]; len]));
        }
    });
}

/// Leaks a sorted word, to show that the marks survive the network.
pub(crate) fn control() {
    let mut words = secret(vec![1u32; 79]);
    sort_on(backends::best(), &mut words);
    leak_by_branch(&words[0].to_le_bytes());
}
