//! The single-stream sponge, against RustCrypto's.

use sha3::Digest;
use shake::digest::ExtendableOutput;
use tatu_simd_util::Backend;
use tatu_simd_util::sponge::{Function, Sponge};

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
