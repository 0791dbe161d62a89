//! Sorting `i32`, and in the cases `sort64` sorting `i64`. A pass copies pseudo-random words into a
//! buffer and sorts them there. The buffer starts on a cache line, or in an `-unaligned` case 16 bytes
//! after one, as a `Vec` may. A `-lanes` case has 16 arrays end to end, which tatu sorts in one call.

use tatu_perk::sort::{LANES, sort_chunks_on, sort_on};

use crate::buffers::Buffers;
use crate::{Case, Work};

#[derive(Clone, Copy)]
struct Arrays {
    len: usize,
    count: usize,
    /// How many words after a cache line the first one starts.
    skew: usize,
}

/// A case on the given integers, with its peers. The third argument is tatu's call.
macro_rules! case {
    ($name:expr, $arrays:expr, |$backend:ident, $words:ident: [$Integer:ty]| $ours:expr) => {{
        fn sorting(arrays: Arrays, sort: impl FnMut(&mut [$Integer]) + Send + 'static) -> Work {
            let top_bits = |word| (word >> (64 - <$Integer>::BITS)) as $Integer;
            let input = Vec::from_iter(random().map(top_bits).take(arrays.len * arrays.count));
            Work::in_buffers(Buffers::new(&input, arrays.skew), sort, |words| {
                words.iter().flat_map(|word| word.to_le_bytes()).collect()
            })
        }

        let arrays: Arrays = $arrays;
        #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
        let mut case = Case::new($name, move |$backend| sorting(arrays, move |$words| $ours));
        #[cfg(feature = "peers")]
        {
            let one_by_one = move |sort: fn(&mut [$Integer])| {
                move || sorting(arrays, move |words| words.chunks_mut(arrays.len).for_each(sort))
            };
            let by_crate = |words: &mut [$Integer]| djbsort::sort(words, djbsort::Order::Asc);
            case.add_peer("djbsort-crate", one_by_one(by_crate));
            case.add_peer("sort_unstable", one_by_one(<[$Integer]>::sort_unstable));
        }
        case.standing_for(arrays.count as u32)
    }};
}

pub(super) fn cases() -> Vec<Case> {
    let one = |(len, skew)| {
        let name = format!("sort/{len}{}", if skew == 0 { "" } else { "-unaligned" });
        case!(name, Arrays { len, count: 1, skew }, |backend, words: [i32]| sort_on(backend, words))
    };
    let many = |len| {
        let (name, arrays) = (format!("sort/{len}-lanes"), Arrays { len, count: LANES, skew: 0 });
        case!(name, arrays, |backend, words: [i32]| sort_chunks_on(backend, words, len))
    };
    let wide = |len| {
        let (name, arrays) = (format!("sort64/{len}"), Arrays { len, count: 1, skew: 0 });
        case!(name, arrays, |backend, words: [i64]| sort_on(backend, words))
    };
    let mut cases = Vec::from([(761, 0), (1024, 0), (8192, 0), (8192, 4)].map(one));
    cases.extend([79, 150].map(many));
    cases.extend([256, 1024, 8192].map(wide));
    cases
}

fn random() -> impl Iterator<Item = u64> {
    let mut state = 1u64;
    std::iter::repeat_with(move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state
    })
}
