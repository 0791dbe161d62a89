//! The multi-lane hashes against the `sha2` and `shake` crates.

use sha2::{Digest, Sha256, Sha512};
use shake::{ExtendableOutput, Shake128, Shake256};
use tatu_simd_util::Backend;
use tatu_simd_util::hash::{HashKernel, LaneHash};
use tatu_testkit::{TestRng, backends};

/// Hashes one message per lane, in pieces of the given lengths, forking between pieces.
struct HashInPieces<'a> {
    messages: &'a [Vec<u8>],
    lengths: &'a [usize],
    digest_length: usize,
}

impl HashKernel for HashInPieces<'_> {
    type Output = Vec<Vec<u8>>;

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) -> Vec<Vec<u8>> {
        let (mut state, mut absorbed) = (hash.start(), 0);
        let ones = hash.splat(&vec![1; self.digest_length]);
        for &length in self.lengths {
            // Ones beyond `length` must be ignored. The low bits arrive through `add` and `xor`.
            let (mut high, mut low) = (hash.splat(&[]), hash.splat(&[]));
            for lane in 0..H::LANES {
                let bytes = &self.messages[lane][absorbed..][..length];
                hash.set_lane(&mut high, lane, &Vec::from_iter(bytes.iter().map(|x| x & 0xf0)));
                hash.set_lane(&mut low, lane, &Vec::from_iter(bytes.iter().map(|x| (x & 15) ^ 1)));
            }
            hash.absorb(&mut state, absorbed, &hash.add(&high, &hash.xor(&low, &ones)), length);
            absorbed += length;
            state = hash.fork(&state, absorbed);
        }
        let digests = hash.finish(&mut state, absorbed);
        let mut lanes = vec![vec![0; self.digest_length]; H::LANES];
        for (lane, digest) in lanes.iter_mut().enumerate() {
            hash.get_lane(&digests, lane, digest);
        }
        lanes
    }
}

/// Checks every length that is a multiple of `unit`, to past three blocks.
fn check(
    unit: usize,
    ours: fn(Backend, HashInPieces) -> Vec<Vec<u8>>,
    oracle: fn(&[u8]) -> Vec<u8>,
) {
    let mut rng = TestRng::new("hashes");
    let digest_length = oracle(b"").len();
    for total in (0..520).step_by(unit) {
        let messages = [(); 16].map(|()| rng.bytes(total));
        let (mut lengths, mut left) = (Vec::new(), total);
        while left > 0 {
            let length = (unit * rng.below(2 * digest_length / unit)).min(digest_length).min(left);
            lengths.push(length);
            left -= length;
        }
        for backend in backends() {
            let kernel = HashInPieces { messages: &messages, lengths: &lengths, digest_length };
            for (digest, message) in ours(backend, kernel).iter().zip(&messages) {
                assert_eq!(*digest, oracle(message), "{backend}, pieces {lengths:?}");
            }
        }
    }
}

fn squeeze<X: ExtendableOutput + Default>(message: &[u8]) -> Vec<u8> {
    let mut output = vec![0; 64];
    X::digest_xof(message, &mut output);
    output
}

#[test]
fn sha256() {
    check(4, |backend, kernel| backend.sha256(kernel), |message| Sha256::digest(message).to_vec());
}

#[test]
fn sha512() {
    check(8, |backend, kernel| backend.sha512(kernel), |message| Sha512::digest(message).to_vec());
}

#[test]
fn shake128() {
    check(4, |backend, kernel| backend.shake128(kernel), squeeze::<Shake128>);
}

#[test]
fn shake256() {
    check(4, |backend, kernel| backend.shake256(kernel), squeeze::<Shake256>);
}
