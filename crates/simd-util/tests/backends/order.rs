//! Comparisons against the portable backend, and shuffles against their definitions.

use tatu_simd_util::order::Order;
use tatu_simd_util::{Kernel, Portable, Simd, Vector};
use tatu_testkit::{TestRng, backends};

type Scalar = <Portable as Simd>::U32;

/// Defines a test that runs `body` on every backend, with `V` as its vector.
macro_rules! on_every_backend {
    (fn $name:ident<$V:ident>($token:ident) $body:block) => {
        #[test]
        fn $name() {
            #[inline(always)]
            fn check<$V: Order>($token: $V::Token) $body

            struct Check;

            impl Kernel for Check {
                type Output = ();

                #[inline(always)]
                fn run<S: Simd>(self, simd: S) {
                    check::<S::U32>(simd);
                }
            }
            backends().into_iter().for_each(|backend| backend.run(Check));
        }
    };
}

on_every_backend! {
    fn min_max_agrees_with_portable_and_with_std<V>(token) {
        let mut rng = TestRng::new("min_max");
        let mut words = vec![0, 1, (1 << 31) - 1, 1 << 31, u32::MAX - 1, u32::MAX];
        words.resize_with(64, || rng.word() as u32);
        for &a in &words {
            for row in words.chunks(V::LANES) {
                let (min, max) = V::splat(token, a).min_max(V::load(token, row));
                for (lane, &b) in row.iter().enumerate() {
                    let found = [min.lanes()[lane], max.lanes()[lane]];
                    let portable = Scalar::splat(Portable, a).min_max(Scalar::splat(Portable, b));
                    assert_eq!(found, [portable.0.lanes()[0], portable.1.lanes()[0]], "{token:?}");
                    assert_eq!(found, [a.min(b), a.max(b)], "{token:?}");
                }
            }
        }
    }
}

on_every_backend! {
    fn shuffles_move_the_lanes_that_they_say<V>(token) {
        let words = Vec::from_iter(0..2 * V::LANES as u32);
        let (a, b) = (V::load(token, &words), V::load(token, &words[V::LANES..]));
        let joined = |(a, b): (V, V)| [a.lanes(), b.lanes()].concat();
        assert!(a.reverse_lanes().lanes().iter().eq(a.lanes().iter().rev()), "{token:?}");

        let mut interleaved = words.clone();
        if V::LANES >= 4 {
            for (i, word) in interleaved.iter_mut().enumerate() {
                let (vector, lane) = (i / V::LANES, i % V::LANES);
                *word = words[lane % 2 * V::LANES + lane / 4 * 4 + 2 * vector + lane % 4 / 2];
            }
        }
        assert_eq!(joined(a.interleave_quads(b)), interleaved, "{token:?}");

        for (group, found) in [(4, a.transpose_quads(b)), (8, a.transpose_octets(b))] {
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
        let words = Vec::from_iter(1..=end as u32);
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
