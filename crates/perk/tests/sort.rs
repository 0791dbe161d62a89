//! The sorting networks of every backend, against `sort_unstable` and the zero-one principle.

use std::fmt::Debug;

use tatu_perk::sort::{Backend, LANES, Word, sort, sort_lanes, sort_lanes_on, sort_on};
use tatu_testkit::{TestRng, backends};

const EXTREMES: [u32; 7] = [0, 1, (1 << 31) - 1, 1 << 31, (1 << 31) + 1, u32::MAX - 1, u32::MAX];

fn random(rng: &mut TestRng, len: usize) -> Vec<u32> {
    rng.bytes(4 * len).as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect()
}

fn signed(words: &[u32]) -> Vec<i32> {
    words.iter().map(|word| word.cast_signed()).collect()
}

fn check_array<T: Word + Ord + Copy + Debug>(backends: &[Backend], input: &[T]) {
    let mut expected = input.to_vec();
    expected.sort_unstable();
    for &backend in backends {
        let mut values = input.to_vec();
        sort_on(backend, &mut values);
        assert!(values == expected, "{backend}, length {}: {input:?}", input.len());
    }
}

fn check_lanes<T: Word + Ord + Copy + Debug>(backends: &[Backend], input: &[T]) {
    let input = input.as_chunks::<LANES>().0;
    let mut expected = input.to_vec();
    for lane in 0..LANES {
        let mut array: Vec<_> = input.iter().map(|row| row[lane]).collect();
        array.sort_unstable();
        expected.iter_mut().zip(array).for_each(|(row, value)| row[lane] = value);
    }
    for &backend in backends {
        let mut rows = input.to_vec();
        sort_lanes_on(backend, &mut rows);
        assert!(rows == expected, "{backend}, {} rows: {input:?}", input.len());
    }
}

#[test]
fn arrays_of_every_length_to_1100_and_some_long_ones() {
    let (backends, mut rng) = (backends(), TestRng::new("arrays"));
    for len in (0..=1100).chain([2049, 4095, 8192, 8193, 20_011, 70_001]) {
        let words = random(&mut rng, len);
        check_array(&backends, &words);
        check_array(&backends, &signed(&words));
    }
}

#[test]
fn lanes_of_every_length_to_300_and_some_long_ones() {
    let (backends, mut rng) = (backends(), TestRng::new("lanes"));
    for len in (0..=300).chain([513, 761, 1024, 1100, 4099]) {
        let words = random(&mut rng, len * LANES);
        check_lanes(&backends, &words);
        check_lanes(&backends, &signed(&words));
    }
}

/// The largest word is also the networks' padding.
#[test]
fn extreme_values() {
    let (backends, mut rng) = (backends(), TestRng::new("extremes"));
    for len in (0..=300).chain([761, 1024, 2500]) {
        let words: Vec<_> = (0..len).map(|_| EXTREMES[rng.below(EXTREMES.len())]).collect();
        check_array(&backends, &words);
        check_array(&backends, &signed(&words));
        check_lanes(&backends, &words);
        check_lanes(&backends, &signed(&words));
    }
}

/// A network that sorts every input of zeros and ones sorts every input.
#[test]
fn all_short_inputs_of_zeros_and_ones() {
    let backends = backends();
    for len in 1..=14 {
        for bits in 0..1u32 << len {
            check_array(&backends, &Vec::from_iter((0..len).map(|i| bits >> i & 1)));
        }
    }
    // One more than a block of rows, so that a merge is included.
    for len in 1..=17 {
        for first in (0..1 << len).step_by(LANES) {
            let bit = |i: usize| ((first + i % LANES) >> (i / LANES) & 1) as u32;
            check_lanes(&backends, &Vec::from_iter((0..len * LANES).map(bit)));
        }
    }
}

#[test]
fn a_slice_at_any_alignment_leaves_its_neighbours_alone() {
    let input = random(&mut TestRng::new("neighbours"), 400);
    for backend in backends() {
        for start in 0..=LANES {
            let (mut words, mut expected) = (input.clone(), input.clone());
            sort_on(backend, &mut words[start..333]);
            expected[start..333].sort_unstable();
            assert_eq!(words, expected, "{backend}, from {start}");
        }
    }
}

#[test]
fn the_detected_backend_sorts() {
    let mut values = [2, -3, 1];
    let mut rows = values.map(|value| [value; LANES]);
    sort(&mut values);
    sort_lanes(&mut rows);
    assert_eq!(values, [-3, 1, 2]);
    assert_eq!(rows, values.map(|value| [value; LANES]));
}
