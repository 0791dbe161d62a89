//! Sorting `i32`. A pass copies pseudo-random words into a buffer and sorts them there. The buffer
//! starts on a cache line, or in an `-unaligned` case 16 bytes after one, as a `Vec` may. A `-lanes`
//! case has 16 arrays end to end, which tatu's side moves into lanes and back.

use tatu_perk::sort::{LANES, sort_lanes_on, sort_on};
use tatu_simd_util::Backend;

use crate::buffers::Buffers;
use crate::{Case, Work};

#[derive(Clone, Copy)]
struct Arrays {
    len: usize,
    count: usize,
    /// How many words after a cache line the first one starts.
    skew: usize,
}

pub(super) fn cases() -> Vec<Case> {
    let one = |len, skew| Arrays { len, count: 1, skew };
    let lanes = |len| Arrays { len, count: LANES, skew: 0 };
    vec![
        case("761", one(761, 0)),
        case("1024", one(1024, 0)),
        case("8192", one(8192, 0)),
        case("8192-unaligned", one(8192, 4)),
        case("79-lanes", lanes(79)),
        case("150-lanes", lanes(150)),
    ]
}

fn case(name: &str, arrays: Arrays) -> Case {
    let mut case = Case::new(format!("sort/{name}"), move |backend| match arrays.count {
        1 => sorting(arrays, move |words| sort_on(backend, words)),
        _ => {
            let mut rows = vec![[0; LANES]; arrays.len];
            sorting(arrays, move |words| through_lanes(backend, words, &mut rows))
        }
    });
    if cfg!(feature = "peers") {
        case.add_peer("sort_unstable", move || {
            sorting(arrays, move |words| {
                words.chunks_mut(arrays.len).for_each(<[i32]>::sort_unstable);
            })
        });
    }
    case.standing_for(arrays.count as u32)
}

/// With plain loops, as a caller would transpose.
fn through_lanes(backend: Backend, words: &mut [i32], rows: &mut [[i32; LANES]]) {
    for (lane, array) in (0..LANES).zip(words.chunks_exact(rows.len())) {
        rows.iter_mut().zip(array).for_each(|(row, word)| row[lane] = *word);
    }
    sort_lanes_on(backend, rows);
    for (lane, array) in (0..LANES).zip(words.chunks_exact_mut(rows.len())) {
        rows.iter().zip(array).for_each(|(row, word)| *word = row[lane]);
    }
}

fn sorting(arrays: Arrays, sort: impl FnMut(&mut [i32]) + Send + 'static) -> Work {
    let buffers = Buffers::new(&random(arrays.len * arrays.count), arrays.skew);
    Work::in_buffers(buffers, sort, |words| words.iter().flat_map(|w| w.to_le_bytes()).collect())
}

fn random(len: usize) -> Vec<i32> {
    let mut state = 1u64;
    let next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 32) as i32
    };
    std::iter::repeat_with(next).take(len).collect()
}
