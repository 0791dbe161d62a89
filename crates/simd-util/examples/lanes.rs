//! One generic kernel, run on every backend that this CPU has.
//!
//! `cargo run -p tatu-simd-util --example lanes`

use tatu_simd_util::{Backend, Kernel, Simd, Vector};

/// XORs each word with itself rotated, and says how many it took at a time.
struct Mix<'a>(&'a mut [u32; 64]);

impl Kernel for Mix<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        for words in self.0.chunks_exact_mut(S::U32::LANES) {
            let vector = S::U32::load(simd, words);
            (vector ^ vector.rotate_right(8)).store(words);
        }
        S::U32::LANES
    }
}

fn main() {
    let input: [u32; 64] = std::array::from_fn(|i| 0x0123_4567_u32.wrapping_mul(i as u32));
    for backend in Backend::all() {
        let mut words = input;
        let lanes = backend.run(Mix(&mut words));
        assert_eq!(words, input.map(|word| word ^ word.rotate_right(8)));
        println!("{backend:<12} {lanes:>2} words at a time");
    }
}
