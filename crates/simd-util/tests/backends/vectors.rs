//! Every vector operation of every backend, lane by lane against the portable one.

use tatu_simd_util::ct::Mask;
use tatu_simd_util::{Backend, BackendError, Kernel, Portable, Simd, Vector};
use tatu_testkit::{TestRng, backends};

/// A multiple of every backend's lane count.
const WORDS: usize = 256;

/// The result of each operation on three rows of inputs.
#[inline(always)]
fn apply_all<V: Vector>(token: V::Token, inputs: &[[V::Word; WORDS]; 3]) -> Vec<Vec<V::Word>> {
    let mut results = vec![Vec::new(); 16];
    for at in (0..WORDS).step_by(V::LANES) {
        let a = V::load(token, &inputs[0][at..]);
        let b = V::load(token, &inputs[1][at..]);
        let c = V::load(token, &inputs[2][at..]);
        let mut patched = a;
        patched.lanes_mut().copy_from_slice(b.lanes());
        let outputs = [
            a & b,
            a | b,
            a ^ V::splat(token, inputs[0][1]),
            a.wrapping_add(b),
            a.and_not(b),
            a.shift_left(5),
            a.shift_right(7),
            a.rotate_right(8),
            a.rotate_right(13),
            a.xor3(b, c),
            a.chi(b, c),
            a.choose(b, c),
            a.majority(b, c),
            a.xor_rotated_left_1(b),
            a.xor_then_rotate_right::<3>(b),
            patched,
        ];
        for (result, output) in results.iter_mut().zip(outputs) {
            result.resize(at + V::LANES, inputs[0][0]);
            output.store(&mut result[at..]);
        }
    }
    results
}

#[derive(Clone, Copy)]
struct ApplyAll([[u64; WORDS]; 3]);

impl Kernel for ApplyAll {
    type Output = (Vec<Vec<u32>>, Vec<Vec<u64>>);

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let narrow = self.0.map(|row| row.map(|word| (word >> 32) as u32));
        (apply_all::<S::U32>(simd, &narrow), apply_all::<S::U64>(simd, &self.0))
    }
}

#[test]
fn every_backend_agrees_with_portable() {
    let mut rng = TestRng::new("vectors");
    let extremes = [0, 1, u64::MAX, 1 << 63, u64::MAX >> 1];
    let word = |_| extremes.get(rng.below(20)).copied().unwrap_or_else(|| rng.word());
    let kernel = ApplyAll(*[(); 3 * WORDS].map(word).as_chunks().0.first_chunk().unwrap());
    for backend in backends() {
        assert_eq!(backend.run(kernel), kernel.run(Portable), "{backend}");
    }
}

#[test]
fn backends_are_found_by_name() {
    for backend in backends() {
        assert_eq!(backend.name().to_uppercase().parse(), Ok(backend));
    }
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert_eq!(foreign.parse::<Backend>(), Err(BackendError::Unsupported));
    assert_eq!("mmx".parse::<Backend>(), Err(BackendError::Unknown));
}

#[test]
fn masks_follow_their_conditions() {
    let words = [0, 1, 2, 1 << 63, (1 << 63) + 1, u64::MAX];
    for a in words {
        for b in words {
            let (equal, odd) = (Mask::equal(a, b), Mask::from_low_bit(a));
            assert_eq!(odd.select(a, b), if a % 2 == 1 { a } else { b });
            assert_eq!((equal & !odd).declassify(), a == b && a % 2 == 0);
            assert_eq!((equal | odd).declassify(), a == b || a % 2 == 1);
        }
    }
}

struct CheckAcrossTypes;

impl Kernel for CheckAcrossTypes {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let mut rng = TestRng::new("across types");
        let words = [(); 25].map(|()| rng.word());
        let pair = [S::U64::load(simd, &words), S::U64::load(simd, &words[S::U64::LANES..])];
        assert_eq!(simd.low_halves(pair).lanes(), &words.map(|word| word as u32)[..S::U32::LANES]);

        let (mut single, mut lanes) = (words, words.map(|word| Vector::splat(Portable, word)));
        simd.keccak_f_single(&mut single);
        Portable.keccak_f(&mut lanes);
        assert_eq!(single, lanes.map(|word| word.lanes()[0]));
    }
}

#[test]
fn narrowing_and_the_single_keccak_agree_with_portable() {
    backends().into_iter().for_each(|backend| backend.run(CheckAcrossTypes));
}
