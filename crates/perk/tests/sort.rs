//! The sorting networks of every backend, against the standard library and the zero-one principle.

use std::cmp::Ordering;
use std::fmt::Debug;

use tatu_perk::sort::{
    Backend, LANES, Word, sort, sort_chunks, sort_chunks_on, sort_descending, sort_descending_on,
    sort_lanes, sort_lanes_on, sort_on,
};
use tatu_testkit::{TestRng, backends};

/// Halves of words. They make the ends of every order, both zeros, the infinities, and quiet and
/// signalling NaNs of both signs. The largest word of an order is also the networks' padding.
const EXTREMES: [u32; 12] = [
    0,
    1,
    0x7f80_0000,
    0x7f80_0001,
    0x7ff0_0000,
    0x7fff_ffff,
    0x8000_0000,
    0x8000_0001,
    0xff80_0000,
    0xfff0_0000,
    0xffff_fffe,
    0xffff_ffff,
];

trait Number: Word + Copy + Debug {
    /// A number with the low bits of `word`.
    fn from_word(word: u64) -> Self;
    /// Two numbers are equal in this order only if all their bits are.
    fn order(&self, other: &Self) -> Ordering;
}

macro_rules! numbers {
    ($($Number:ident by $order:ident),+) => {$(
        impl Number for $Number {
            fn from_word(word: u64) -> Self {
                Self::from_le_bytes(*word.to_le_bytes().first_chunk().unwrap())
            }

            fn order(&self, other: &Self) -> Ordering {
                self.$order(other)
            }
        }
    )+};
}

numbers!(i32 by cmp, u32 by cmp, f32 by total_cmp, i64 by cmp, u64 by cmp, f64 by total_cmp);

fn random(rng: &mut TestRng, len: usize) -> Vec<u64> {
    Vec::from_iter((0..len).map(|_| rng.word()))
}

fn extreme(rng: &mut TestRng, len: usize) -> Vec<u64> {
    let mut half = || u64::from(EXTREMES[rng.below(EXTREMES.len())]);
    Vec::from_iter((0..len).map(|_| half() << 32 | half()))
}

/// Checks that `network` does on every backend what `model` does.
#[track_caller]
fn check<T: Number>(
    backends: &[Backend],
    words: &[u64],
    model: impl Fn(&mut [T]),
    network: impl Fn(Backend, &mut [T]),
) {
    let input = Vec::from_iter(words.iter().map(|&word| T::from_word(word)));
    let mut expected = input.clone();
    model(&mut expected);
    for &backend in backends {
        let mut values = input.clone();
        network(backend, &mut values);
        let agree = values.iter().zip(&expected).all(|(a, b)| a.order(b).is_eq());
        assert!(agree, "{backend}, {} of {}: {input:?}", input.len(), std::any::type_name::<T>());
    }
}

fn ascending<T: Number>(values: &mut [T]) {
    values.sort_unstable_by(T::order);
}

fn check_array<T: Number>(backends: &[Backend], words: &[u64]) {
    check::<T>(backends, words, ascending, sort_on);
}

fn check_descending<T: Number>(backends: &[Backend], words: &[u64]) {
    let model = |values: &mut [T]| {
        ascending(values);
        values.reverse();
    };
    check(backends, words, model, sort_descending_on);
}

fn check_chunks<T: Number>(backends: &[Backend], words: &[u64], len: usize) {
    let model = |values: &mut [T]| values.chunks_mut(len).for_each(ascending);
    check(backends, words, model, |backend, values| sort_chunks_on(backend, values, len));
}

fn check_lanes<T: Number>(backends: &[Backend], words: &[u64]) {
    let model = |values: &mut [T]| {
        let rows = values.as_chunks_mut::<LANES>().0;
        for lane in 0..LANES {
            let mut array = Vec::from_iter(rows.iter().map(|row| row[lane]));
            ascending(&mut array);
            rows.iter_mut().zip(array).for_each(|(row, value)| row[lane] = value);
        }
    };
    check(backends, words, model, |backend, values| {
        sort_lanes_on(backend, values.as_chunks_mut().0);
    });
}

#[test]
fn arrays_of_every_length_to_1100_and_some_long_ones() {
    let (backends, mut rng) = (backends(), TestRng::new("arrays"));
    for len in (0..=1100).chain([2049, 4095, 8192, 8193, 20_011, 70_001]) {
        let words = random(&mut rng, len);
        check_array::<i32>(&backends, &words);
        check_array::<u64>(&backends, &words);
        check_descending::<f32>(&backends, &words);
        check_descending::<f64>(&backends, &words);
    }
}

#[test]
fn lanes_of_every_length_to_300_and_some_long_ones() {
    let (backends, mut rng) = (backends(), TestRng::new("lanes"));
    for len in (0..=300).chain([513, 761, 1024, 1100, 4099]) {
        let words = random(&mut rng, len * LANES);
        check_lanes::<i32>(&backends, &words);
        check_lanes::<u64>(&backends, &words);
    }
}

/// There are up to two groups of the widest vector's lanes, then whole arrays, then a short one.
#[test]
fn chunks_of_every_length_to_260() {
    let (backends, mut rng) = (backends(), TestRng::new("chunks"));
    for len in 1..=260 {
        let count = len * LANES + rng.below(len * (LANES + 3));
        let words = random(&mut rng, count);
        check_chunks::<i32>(&backends, &words, len);
        check_chunks::<u64>(&backends, &words, len);
    }
}

#[test]
fn a_chunk_may_be_longer_than_the_values() {
    for count in [0, 1, 40] {
        let words = random(&mut TestRng::new("long chunks"), count);
        for len in [41, usize::MAX] {
            check_chunks::<u32>(&backends(), &words, len);
        }
    }
}

#[test]
#[should_panic = "the length of a chunk must not be zero"]
fn a_chunk_may_not_be_empty() {
    sort_chunks(&mut [1], 0);
}

/// Emulators run this, so it has few lengths. They reach every kind of pass at every vector width.
#[test]
fn extreme_values() {
    fn in_every_call<T: Number>() {
        let (backends, mut rng) = (backends(), TestRng::new("extremes"));
        for len in (0..=20).chain([31, 33, 64, 79, 127, 150, 300, 761, 1024, 2500]) {
            let words = extreme(&mut rng, len);
            check_array::<T>(&backends, &words);
            check_descending::<T>(&backends, &words);
        }
        for len in [1, 3, 8, 21, 79, 150] {
            let words = extreme(&mut rng, len * (LANES + 1) + 2);
            check_lanes::<T>(&backends, &words);
            check_chunks::<T>(&backends, &words, len);
        }
    }
    in_every_call::<i32>();
    in_every_call::<u32>();
    in_every_call::<f32>();
    in_every_call::<i64>();
    in_every_call::<u64>();
    in_every_call::<f64>();
}

/// A network that sorts every input of zeros and ones sorts every input.
#[test]
fn all_short_inputs_of_zeros_and_ones() {
    let backends = backends();
    for len in 1..=14 {
        for bits in 0..1u64 << len {
            let words = Vec::from_iter((0..len).map(|i| bits >> i & 1));
            check_array::<u32>(&backends, &words);
            check_array::<i64>(&backends, &words);
        }
    }
    // One more than a block of rows, so that a merge is included.
    for len in 1..=17 {
        for first in (0..1 << len).step_by(LANES) {
            let bit = |i: usize| ((first + i % LANES) >> (i / LANES) & 1) as u64;
            check_lanes::<u32>(&backends, &Vec::from_iter((0..len * LANES).map(bit)));
        }
    }
}

#[test]
fn a_slice_at_any_alignment_leaves_its_neighbours_alone() {
    fn check_from<T: Number>(start: usize) {
        let words = random(&mut TestRng::new("neighbours"), 400);
        let model = |values: &mut [T]| ascending(&mut values[start..333]);
        check(&backends(), &words, model, |backend, all| sort_on(backend, &mut all[start..333]));
    }
    (0..=LANES).for_each(check_from::<u32>);
    (0..=LANES / 2).for_each(check_from::<u64>);
}

#[test]
fn the_detected_backend_sorts() {
    let mut values = [2, -3, 1];
    let mut rows = values.map(|value| [value; LANES]);
    sort(&mut values);
    sort_lanes(&mut rows);
    assert_eq!(values, [-3, 1, 2]);
    assert_eq!(rows, values.map(|value| [value; LANES]));
    sort_descending(&mut values);
    assert_eq!(values, [2, 1, -3]);
    sort_chunks(&mut values, 2);
    assert_eq!(values, [1, 2, -3]);
}
