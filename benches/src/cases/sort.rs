//! Sorting `i32`. A pass copies pseudo-random words into a buffer that starts on a cache line, and
//! sorts them there. A `-lanes` case sorts 16 arrays, each side in its own layout.

use std::hint::black_box;

use tatu_perk::sort::{LANES, sort_lanes_on, sort_on};

use crate::{Case, Work};

const LONGEST: usize = 8192;

#[repr(align(64))]
struct Buffer([i32; LONGEST]);

pub(super) fn cases() -> Vec<Case> {
    let arrays = [761, 1024, LONGEST].map(|len| {
        let case = Case::new(format!("sort/{len}"), move |backend| {
            sorting(random(len), len / 2, move |words| sort_on(backend, words))
        });
        with_peers(case, len, 1)
    });
    let lanes = [79, 150].map(|len| {
        let case = Case::new(format!("sort/{len}-lanes"), move |backend| {
            let arrays = random(len * LANES);
            let rows = (0..len * LANES).map(|i| arrays[i % LANES * len + i / LANES]).collect();
            let sort = move |words: &mut [i32]| sort_lanes_on(backend, words.as_chunks_mut().0);
            sorting(rows, len / 2 * LANES, sort)
        });
        with_peers(case.standing_for(LANES as u32), len, LANES)
    });
    arrays.into_iter().chain(lanes).collect()
}

fn with_peers(mut case: Case, len: usize, arrays: usize) -> Case {
    if cfg!(feature = "peers") {
        case.add_peer("sort_unstable", move || {
            sorting(random(len * arrays), len / 2, move |words| {
                words.chunks_mut(len).for_each(<[i32]>::sort_unstable);
            })
        });
    }
    case
}

/// The output is the first array's median, which ends up at `median_at`.
fn sorting(input: Vec<i32>, median_at: usize, sort: impl Fn(&mut [i32]) + Send + 'static) -> Work {
    let mut buffer = Box::new(Buffer([0; LONGEST]));
    Work::repeating(move || {
        let words = &mut buffer.0[..input.len()];
        words.copy_from_slice(black_box(&input));
        sort(words);
        black_box(words)[median_at].to_le_bytes()
    })
}

fn random(len: usize) -> Vec<i32> {
    let mut state = 1u64;
    let next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 32) as i32
    };
    std::iter::repeat_with(next).take(len).collect()
}
