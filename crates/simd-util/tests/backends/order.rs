//! Comparisons against the standard library, and shuffles against their definitions.

use tatu_simd_util::order::Order;
use tatu_simd_util::{Kernel, Simd};
use tatu_testkit::{TestRng, backends};

/// Defines a test that runs `body` on every backend, with `V` as its vector of each size of `Word`.
/// `Number` is the type in whose order the words are compared.
macro_rules! on_every_backend {
    (fn $name:ident<$V:ident>($token:ident) $body:block) => {
        #[test]
        fn $name() {
            on_every_backend!(U32, u32, u32, $V, $token, $body);
            on_every_backend!(U64, u64, i64, $V, $token, $body);
        }
    };
    ($Vector:ident, $Word:ty, $Number:ty, $V:ident, $token:ident, $body:block) => {{
        type Word = $Word;
        #[allow(dead_code, reason = "only one test compares")]
        type Number = $Number;

        #[inline(always)]
        fn check<$V: Order<Word = Word>>($token: $V::Token) $body

        struct Check;

        impl Kernel for Check {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                check::<S::$Vector>(simd);
            }
        }
        backends().into_iter().for_each(|backend| backend.run(Check));
    }};
}

on_every_backend! {
    fn min_max_agrees_with_std<V>(token) {
        let mut rng = TestRng::new("min_max");
        let halves = [0u64, 1, (1 << 31) - 1, 1 << 31, (1 << 32) - 2, (1 << 32) - 1];
        let words = halves.map(|high| halves.map(|low| (high << 32 | low) as Word));
        let mut words = words.as_flattened().to_vec();
        words.resize_with(64, || rng.word() as Word);
        for &a in &words {
            for row in words.chunks(V::LANES) {
                let (min, max) = V::splat(token, a).min_max(V::load(token, row));
                for (lane, &b) in row.iter().enumerate() {
                    let found = [min.lanes()[lane], max.lanes()[lane]].map(|word| word as Number);
                    let (a, b) = (a as Number, b as Number);
                    assert_eq!(found, [a.min(b), a.max(b)], "{token:?}");
                }
            }
        }
    }
}

on_every_backend! {
    fn shuffles_move_the_lanes_that_they_say<V>(token) {
        let words = Vec::from_iter(0..2 * V::LANES as Word);
        let (a, b) = (V::load(token, &words), V::load(token, &words[V::LANES..]));
        let joined = |(a, b): (V, V)| [a.lanes(), b.lanes()].concat();
        assert!(a.reverse_lanes().lanes().iter().eq(a.lanes().iter().rev()), "{token:?}");

        let (mut interleaved, group) = (words.clone(), 16 / size_of::<Word>());
        if V::LANES >= group {
            for (i, word) in interleaved.iter_mut().enumerate() {
                let (vector, lane) = (i / V::LANES, i % V::LANES);
                let source = lane / group * group + (vector * group + lane % group) / 2;
                *word = words[lane % 2 * V::LANES + source];
            }
        }
        assert_eq!(joined(a.interleave_in_128(b)), interleaved, "{token:?}");

        for (group, found) in [(group, a.transpose_128(b)), (2 * group, a.transpose_256(b))] {
            let mut transposed = words.clone();
            for lane in (0..V::LANES).filter(|lane| lane & group != 0) {
                transposed.swap(lane, V::LANES + lane - group);
            }
            assert_eq!(joined(found), transposed, "{token:?}, groups of {group}");
        }
    }
}

on_every_backend! {
    fn rows_are_moved_only_if_all_fit<V>(token) {
        let (start, stride) = (3, V::LANES + 1);
        let end = start + 2 * stride + V::LANES;
        let words = Vec::from_iter(1..=end as Word);
        let mut rows = [V::splat(token, 0); 3];
        let mut copy = vec![0; end];

        let too_far =
            [(start + 1, stride), (start, stride + 1), (usize::MAX, 0), (0, usize::MAX / 2 + 1)];
        for (start, stride) in too_far {
            assert!(!V::load_rows(&mut rows, &words, start, stride));
            assert!(!V::store_rows(&[V::splat(token, 1); 3], &mut copy, start, stride));
        }
        assert!(V::as_words(&mut rows).iter().chain(&copy).all(|word| *word == 0));

        assert!(V::load_rows(&mut rows, &words, start, stride));
        assert!(V::store_rows(&rows, &mut copy, start, stride));
        let in_a_row = |i: &usize| *i >= start && (i - start) % stride < V::LANES;
        let moved = Vec::from_iter((0..end).filter(in_a_row).map(|i| words[i]));
        assert_eq!(V::as_words(&mut rows), moved);
        assert!((0..end).map(|i| if in_a_row(&i) { words[i] } else { 0 }).eq(copy));
    }
}
