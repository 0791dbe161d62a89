//! The sorting networks.

use alloc::vec;

use tatu_perk::sort::{
    Backend, LANES, Word, sort_chunks_on, sort_descending_on, sort_lanes_on, sort_on,
};

use crate::controls::leak_by_branch;
use crate::marks::{Plain, secret};
use crate::{backends, on_every_backend};

/// PERK's lengths, and enough others to reach every kind of pass with whole and partial blocks.
const LENGTHS: [usize; 14] = [2, 7, 17, 64, 79, 83, 112, 116, 146, 150, 300, 761, 1024, 2100];

/// The networks of both word sizes. Other types add only flips of bits, which `types` covers.
pub(crate) fn networks() {
    on_every_backend(|backend| {
        for len in LENGTHS {
            sort_on(backend, &mut secret(vec![1i32; len]));
            sort_on(backend, &mut secret(vec![1u64; len]));
            sort_lanes_on(backend, &mut secret(vec![[1i32; LANES]; len]));
        }
        for len in [2, 17, 79, 300] {
            sort_lanes_on(backend, &mut secret(vec![[1u64; LANES]; len]));
        }
        for len in [3, 21, 150] {
            sort_chunks_on(backend, &mut secret(vec![1i32; len * LANES + 2]), len);
            sort_chunks_on(backend, &mut secret(vec![1u64; len * LANES + 2]), len);
        }
    });
}

/// Every type in every call, at a length that ends within a vector.
pub(crate) fn types() {
    fn every_call<T: Word + Plain>(backend: Backend, value: T) {
        sort_on(backend, &mut secret(vec![value; 79]));
        sort_descending_on(backend, &mut secret(vec![value; 79]));
        sort_lanes_on(backend, &mut secret(vec![[value; LANES]; 5]));
        sort_chunks_on(backend, &mut secret(vec![value; 5 * LANES + 2]), 5);
    }
    on_every_backend(|backend| {
        every_call(backend, 1i32);
        every_call(backend, 1u32);
        every_call(backend, -1f32);
        every_call(backend, 1i64);
        every_call(backend, 1u64);
        every_call(backend, -1f64);
    });
}

/// Leaks a sorted word, to show that the marks survive the network.
pub(crate) fn control() {
    let mut words = secret(vec![1u32; 79]);
    sort_on(backends::best(), &mut words);
    leak_by_branch(&words[0].to_le_bytes());
}
