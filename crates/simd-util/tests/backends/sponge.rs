//! The sponges, against RustCrypto's.

use sha3::Digest;
use shake::digest::ExtendableOutput;
use tatu_simd_util::sponge::{Function, Sponge, Sponges};
use tatu_simd_util::{Backend, Kernel, Simd, Vector};

fn message(length: usize) -> Vec<u8> {
    (0..length).map(|i| (i * i + 7 * i) as u8).collect()
}

#[test]
fn input_and_output_may_be_cut_anywhere() {
    const LENGTH: usize = 341;
    let input = message(LENGTH);
    let mut expected = [[0; LENGTH]; 2];
    shake::Shake128::digest_xof(&input, &mut expected[0]);
    shake::Shake256::digest_xof(&input, &mut expected[1]);
    for (function, expected) in [Function::SHAKE128, Function::SHAKE256].into_iter().zip(expected) {
        for cut in 0..LENGTH - 2 {
            let sponge = Sponge::new(Backend::detect(), function);
            let mut stream = sponge.chain(&input[..cut]).chain(&input[cut..]).finish();
            let mut output = [0; LENGTH];
            stream.read(&mut output[..cut]);
            output[cut..][..2].copy_from_slice(&stream.next_u16().to_le_bytes());
            stream.read(&mut output[cut + 2..]);
            assert_eq!(output, expected, "{function:?}, cut at {cut}");
        }
    }
}

#[test]
fn sha3_is_padded_at_every_length_on_every_backend() {
    for backend in tatu_testkit::backends() {
        for input in (0..=140).map(message) {
            let digests = [
                &sha3::Sha3_256::digest(&input)[..],
                &sha3::Sha3_384::digest(&input),
                &sha3::Sha3_512::digest(&input),
            ];
            for expected in digests {
                let mut digest = vec![0; expected.len()];
                let sponge = Sponge::new(backend, Function::sha3(expected.len()));
                sponge.chain(&input).finish().read(&mut digest);
                assert_eq!(digest, expected, "{backend}, {} bytes", input.len());
            }
        }
    }
}

/// Hashes a common start of this length, and then 21 bytes that are each lane's own.
struct InLanes(usize);

impl Kernel for InLanes {
    type Output = Vec<[u8; 8]>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let mut state = [S::U64::splat(simd, u64::MAX); 25];
        let mut sponges = Sponges::new(simd, Function::SHAKE256, &mut state);
        sponges.absorb_same(&message(self.0));
        for len in [8, 0, 5, 8] {
            let mut word = S::U64::splat(simd, 0);
            for (lane, word) in (1..).zip(word.lanes_mut()) {
                *word = (0..len).fold(0, |word, _| word << 8 | lane);
            }
            sponges.absorb(word, len);
        }
        sponges.finish();
        state[0].lanes().iter().map(|word| word.to_le_bytes()).collect()
    }
}

#[test]
fn words_in_lanes_may_straddle_words_and_blocks() {
    for backend in tatu_testkit::backends() {
        for length in (0..9).chain(110..140) {
            for (lane, found) in (1..).zip(backend.run(InLanes(length))) {
                let mut expected = [0; 8];
                shake::Shake256::digest_xof(
                    [message(length), vec![lane; 21]].concat(),
                    &mut expected,
                );
                assert_eq!(found, expected, "{backend}, {length} bytes, lane {lane}");
            }
        }
    }
}
