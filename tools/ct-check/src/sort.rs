//! The sorting networks.

use tatu_perk::sort::{LANES, sort_lanes_on, sort_on};
use tatu_simd_util::valgrind::mark_secret;

use crate::{on_every_backend, publish};

/// PERK's lengths, and enough others to reach every kind of pass with whole and partial blocks.
const LENGTHS: [usize; 14] = [2, 7, 17, 64, 79, 83, 112, 116, 146, 150, 300, 761, 1024, 2100];

pub(crate) fn networks() {
    on_every_backend("sort and sort_lanes", |backend| {
        for len in LENGTHS {
            sort_on(backend, &mut secret(len, 1i32));
            sort_on(backend, &mut secret(len, 1u32));
            sort_lanes_on(backend, &mut secret(len, [1i32; LANES]));
            sort_lanes_on(backend, &mut secret(len, [1u32; LANES]));
        }
    });
}

/// Leaks a sorted word, to show that the marks survive the network.
pub(crate) fn control() {
    let mut words = secret(79, 1u32);
    tatu_perk::sort::sort(&mut words);
    publish(&words[0].to_le_bytes());
}

/// The values do not matter: valgrind follows the marks.
fn secret<T: Clone>(len: usize, value: T) -> Vec<T> {
    let mut values = vec![value; len];
    mark_secret(values.as_mut_slice());
    values
}
