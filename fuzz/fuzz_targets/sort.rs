//! The sorting networks of every backend, against `sort_unstable`.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tatu_fuzz::{Input, noise, write_seeds};
use tatu_perk::sort::{Backend, LANES, Word, sort_lanes_on, sort_on};

/// The ends of both orders. The largest word is also the networks' padding.
const EXTREMES: [u32; 7] = [0, 1, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, u32::MAX - 1, u32::MAX];

fuzz_target!(init: write_seeds(seeds), |bytes: &[u8]| {
    let mut input = Input(bytes);
    let (is_compact, start) = (input.below(2) == 1, input.below(LANES + 1));
    let words: Vec<u32> = if is_compact {
        let word = |&byte| EXTREMES.get(usize::from(byte)).copied().unwrap_or(u32::from(byte) << 24);
        input.0.iter().map(word).collect()
    } else {
        input.0.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()
    };
    let start = start.min(words.len());
    check(&words, start);
    check(&Vec::from_iter(words.iter().map(|word| word.cast_signed())), start);
});

fn seeds() -> Vec<Vec<u8>> {
    let seed = |length, kind| [&[kind, 3], &noise(length)[..]].concat();
    [7, 70, 300, 1100, 4000].iter().flat_map(|&length| [seed(length, 0), seed(length, 1)]).collect()
}

/// Sorts from `start` on, which varies the alignment. Words outside must stay as they are.
fn check<T: Word + Ord + Copy>(words: &[T], start: usize) {
    let mut as_array = words.to_vec();
    as_array[start..].sort_unstable();

    let mut as_lanes = words.to_vec();
    let rows = as_lanes[start..].as_chunks_mut::<LANES>().0;
    for lane in 0..LANES {
        let mut column = Vec::from_iter(rows.iter().map(|row| row[lane]));
        column.sort_unstable();
        rows.iter_mut().zip(column).for_each(|(row, word)| row[lane] = word);
    }

    for backend in Backend::all() {
        let mut found = words.to_vec();
        sort_on(backend, &mut found[start..]);
        assert!(found == as_array, "one array on {backend}");
        found.copy_from_slice(words);
        sort_lanes_on(backend, found[start..].as_chunks_mut().0);
        assert!(found == as_lanes, "lanes on {backend}");
    }
}
