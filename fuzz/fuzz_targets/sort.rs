//! The sorting networks of every backend, against the standard library.

#![no_main]

use std::cmp::Ordering;

use libfuzzer_sys::fuzz_target;
use tatu_fuzz::{Input, noise, write_seeds};
use tatu_perk::sort::{
    Backend, LANES, Word, sort_chunks_on, sort_descending_on, sort_lanes_on, sort_on,
};

/// Words, or halves of words, at the ends of every order. The largest is also the networks' padding.
const EXTREMES: [u32; 7] = [0, 1, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, u32::MAX - 1, u32::MAX];

fuzz_target!(init: write_seeds(seeds), |bytes: &[u8]| {
    let mut input = Input(bytes);
    let (is_compact, number_type) = (input.below(2) == 1, input.below(6));
    let (start, chunk_len) = (input.below(LANES + 1), 1 + input.below(256));
    let word = |&byte| EXTREMES.get(usize::from(byte)).copied().unwrap_or(u32::from(byte) << 24);
    let bytes = match is_compact {
        true => input.0.iter().map(word).flat_map(u32::to_le_bytes).collect(),
        false => input.0.to_vec(),
    };
    macro_rules! check {
        ($Number:ident by $order:ident) => {{
            let values = bytes.as_chunks().0.iter().map(|&bytes| $Number::from_le_bytes(bytes));
            check(&Vec::from_iter(values), $Number::$order, start, chunk_len)
        }};
    }
    match number_type {
        0 => check!(i32 by cmp),
        1 => check!(u32 by cmp),
        2 => check!(f32 by total_cmp),
        3 => check!(i64 by cmp),
        4 => check!(u64 by cmp),
        _ => check!(f64 by total_cmp),
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let seed = |length, kind: u8| [&[kind % 2, kind / 2, 3, 20], &noise(length)[..]].concat();
    let of_every_kind = |length| (0..12).map(move |kind| seed(length, kind));
    [7, 70, 300, 1100, 4000].into_iter().flat_map(of_every_kind).collect()
}

/// Sorts from `start` on, which varies the alignment. Values outside must stay as they are.
fn check<T: Word + Copy>(values: &[T], order: fn(&T, &T) -> Ordering, start: usize, len: usize) {
    let start = start.min(values.len());
    let compare = |call: &str, model: &dyn Fn(&mut [T]), network: &dyn Fn(Backend, &mut [T])| {
        let mut expected = values.to_vec();
        model(&mut expected[start..]);
        for backend in Backend::all() {
            let mut found = values.to_vec();
            network(backend, &mut found[start..]);
            let agree = found.iter().zip(&expected).all(|(a, b)| order(a, b).is_eq());
            assert!(agree, "{call} on {backend}");
        }
    };
    let ascending = |values: &mut [T]| values.sort_unstable_by(order);
    let descending = |values: &mut [T]| values.sort_unstable_by(|a, b| order(b, a));
    let in_chunks = |values: &mut [T]| values.chunks_mut(len).for_each(ascending);
    let in_lanes = |values: &mut [T]| {
        let rows = values.as_chunks_mut::<LANES>().0;
        for lane in 0..LANES {
            let mut column = Vec::from_iter(rows.iter().map(|row| row[lane]));
            ascending(&mut column);
            rows.iter_mut().zip(column).for_each(|(row, value)| row[lane] = value);
        }
    };
    compare("sort", &ascending, &sort_on);
    compare("sort_descending", &descending, &sort_descending_on);
    compare("sort_chunks", &in_chunks, &|backend, values| sort_chunks_on(backend, values, len));
    compare("sort_lanes", &in_lanes, &|backend, values| {
        sort_lanes_on(backend, values.as_chunks_mut().0);
    });
}
