//! Every byte operation of every backend that has them, against plain loops.

use tatu_simd_util::bytes::{Affine, AffineKernel, Bytes, Shuffle, ShuffleKernel, TABLE_LEN};
use tatu_testkit::{TestRng, backends};

struct Check<'a>(&'a mut TestRng);

#[inline(always)]
fn to_vec<B: Bytes>(vectors: &[B]) -> Vec<u8> {
    let mut bytes = vec![0; vectors.len() * B::LEN];
    for (i, vector) in vectors.iter().enumerate() {
        vector.store(&mut bytes[i * B::LEN..]);
    }
    bytes
}

fn wordwise(a: &[u8], b: &[u8], operation: fn(u16, u16) -> u16) -> Vec<u8> {
    let pairs = a.as_chunks().0.iter().zip(b.as_chunks().0);
    pairs
        .flat_map(|(a, b)| operation(u16::from_le_bytes(*a), u16::from_le_bytes(*b)).to_le_bytes())
        .collect()
}

impl ShuffleKernel for Check<'_> {
    /// Whether the bit matrices ran.
    type Output = bool;

    #[inline(always)]
    fn run<S: Shuffle>(self, simd: S) -> bool {
        let length = S::Bytes::LEN;
        assert_eq!(<S::Narrow as Shuffle>::Bytes::LEN, length.min(32));
        for entries in 1..=TABLE_LEN {
            let both = self.0.bytes(2 * length);
            let (x, y) = both.split_at(length);
            let (a, b) = (S::Bytes::load(simd, x), S::Bytes::load(simd, y));
            assert_eq!(to_vec(&[S::Bytes::splat_u16(simd, 0x0201)]), [1, 2].repeat(length / 2));
            assert_eq!(to_vec(&[a.add_u16(b)]), wordwise(x, y, u16::wrapping_add));
            assert_eq!(to_vec(&[a.sub_u16(b)]), wordwise(x, y, u16::wrapping_sub));
            assert_eq!(to_vec(&[a.min_u16(b)]), wordwise(x, y, u16::min));
            assert_eq!(to_vec(&[a & b]), wordwise(x, y, |a, b| a & b));
            assert_eq!(to_vec(&[a | b]), wordwise(x, y, |a, b| a | b));
            assert_eq!(to_vec(&[a ^ b]), wordwise(x, y, |a, b| a ^ b));
            assert_eq!(to_vec(&[a.shift_left_u16(3)]), wordwise(x, y, |a, _| a << 3));
            assert_eq!(to_vec(&[a.shift_right_u16(7)]), wordwise(x, y, |a, _| a >> 7));
            let lane = x.first_chunk().unwrap();
            assert_eq!(to_vec(&[S::Bytes::splat_lane(simd, lane)]), lane.repeat(length / 16));
            assert_eq!(
                a.top_bits(),
                x.iter().rfold(0, |bits, byte| bits << 1 | u64::from(byte >> 7))
            );
            let picked = (0..length)
                .map(|i| if y[i] < 128 { x[i / 16 * 16 + usize::from(y[i] % 16)] } else { 0 });
            assert!(picked.eq(to_vec(&[a.shuffle(b & S::Bytes::splat(simd, 0x8f))])));

            let [even, odd] = a.unzip(b);
            assert!(to_vec(&[even]).iter().eq(both.iter().step_by(2)));
            assert!(to_vec(&[odd]).iter().eq(both[1..].iter().step_by(2)));
            assert_eq!(to_vec(&even.zip(odd)), both);

            let halves = |first| {
                let places = (0..length / 2).map(move |i| first + i / 8 * 16 + i % 8);
                places.flat_map(|i| [x[i], y[i]])
            };
            assert!(halves(0).chain(halves(8)).eq(to_vec(&a.interleave(b))));

            let stride = entries % 33;
            let places = Vec::from_iter((0..length).map(|i| i / 16 * stride + i % 16));
            let lanes = S::Bytes::load_lanes(simd, &both, stride);
            assert!(places.iter().map(|&i| both[i]).eq(to_vec(&[lanes])));
            let (mut stored, mut expected) = (both.clone(), both.clone());
            b.store_lanes(&mut stored, stride);
            places.iter().zip(y).for_each(|(&i, &byte)| expected[i] = byte);
            assert_eq!(stored, expected);

            let tables: [[u8; TABLE_LEN]; 2] =
                [(); 2].map(|()| self.0.bytes(TABLE_LEN).try_into().unwrap());
            let indices = Vec::from_iter((0..length).map(|_| self.0.below(entries) as u8));
            let expected =
                tables.iter().flat_map(|table| indices.iter().map(|&i| table[usize::from(i)]));
            assert!(expected.eq(to_vec(&S::Bytes::load(simd, &indices).lookup(&tables, entries))));
        }
        false
    }
}

impl AffineKernel for Check<'_> {
    #[inline(always)]
    fn run_affine<S: Affine>(self, simd: S) -> bool {
        Check(self.0).run(simd.plain());
        let (matrices, group) = (self.0.bytes(S::Bytes::LEN), self.0.word().to_le_bytes());
        let product = simd.multiply(S::Bytes::load(simd, &matrices), simd.splat_group(group));
        let times = |rows: &[u8], byte: u8| {
            rows.iter().fold(0, |bits, row| bits << 1 | (row & byte).count_ones() as u8 & 1)
        };
        assert!(
            matrices
                .chunks(8)
                .flat_map(|rows| group.map(|byte| times(rows, byte)))
                .eq(to_vec(&[product]))
        );
        true
    }
}

#[test]
fn every_backend_agrees_with_plain_loops() {
    for backend in backends() {
        let has_shuffles = backend.run_shuffles(Check(&mut TestRng::new("bytes"))).is_ok();
        assert_eq!(has_shuffles, !["portable", "sse2"].contains(&backend.name()));
        let has_matrices = backend.run_affine(Check(&mut TestRng::new("affine"))).ok();
        assert_eq!(has_matrices, has_shuffles.then_some(backend.name() == "avx512-gfni"));
    }
}
