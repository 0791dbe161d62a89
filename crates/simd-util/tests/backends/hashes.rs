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
    piece_length: usize,
}

impl HashKernel for HashInPieces<'_> {
    type Output = Vec<Vec<u8>>;

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) -> Vec<Vec<u8>> {
        let (mut state, mut absorbed) = (hash.start(), 0);
        let ones = hash.splat(&vec![1; self.piece_length]);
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
        let mut outputs = vec![Vec::new(); H::LANES];
        let mut next = Some(hash.finish(&mut state, absorbed));
        for pieces in 1..=SHAKE_PIECES {
            let Some(piece) = next else { break };
            for (lane, output) in outputs.iter_mut().enumerate() {
                let mut bytes = vec![0; self.piece_length];
                hash.get_lane(&piece, lane, &mut bytes);
                output.extend(bytes);
            }
            next = hash.squeeze(&mut state, pieces);
        }
        outputs
    }
}

/// Enough output that a block ends at each word of a piece, with either rate.
const SHAKE_PIECES: usize = 22;

/// Checks every length to past three blocks.
fn check(ours: fn(Backend, HashInPieces) -> Vec<Vec<u8>>, oracle: fn(&[u8]) -> Vec<u8>) {
    let mut rng = TestRng::new("hashes");
    let piece_length = oracle(b"").len().min(64);
    for total in 0..520 {
        let messages = [(); 16].map(|()| rng.bytes(total));
        let expected = messages.each_ref().map(|message| oracle(message));
        let (mut lengths, mut left) = (Vec::new(), total);
        while left > 0 {
            let unit = [1, 4, 8][total % 3];
            let length = (unit * rng.below(2 * piece_length / unit)).min(piece_length).min(left);
            lengths.push(length);
            left -= length;
        }
        for backend in backends() {
            let kernel = HashInPieces { messages: &messages, lengths: &lengths, piece_length };
            for (output, expected) in ours(backend, kernel).iter().zip(&expected) {
                assert_eq!(output, expected, "{backend}, pieces {lengths:?}");
            }
        }
    }
}

fn squeeze<X: ExtendableOutput + Default>(message: &[u8]) -> Vec<u8> {
    let mut output = vec![0; 64 * SHAKE_PIECES];
    X::digest_xof(message, &mut output);
    output
}

#[test]
fn sha256() {
    check(|backend, kernel| backend.sha256(kernel), |message| Sha256::digest(message).to_vec());
}

#[test]
fn sha512() {
    check(|backend, kernel| backend.sha512(kernel), |message| Sha512::digest(message).to_vec());
}

#[test]
fn shake128() {
    check(|backend, kernel| backend.shake128(kernel), squeeze::<Shake128>);
}

#[test]
fn shake256() {
    check(|backend, kernel| backend.shake256(kernel), squeeze::<Shake256>);
}

/// Writes five bytes over seven in the last lane, and reads nine.
struct PartsOfWords;

impl HashKernel for PartsOfWords {
    type Output = [u8; 9];

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) -> [u8; 9] {
        let (mut piece, mut bytes) = (hash.splat(b"abcdefg"), [0xff; 9]);
        hash.set_lane(&mut piece, H::LANES - 1, b"12345");
        hash.get_lane(&piece, H::LANES - 1, &mut bytes);
        bytes
    }
}

#[test]
fn a_lane_keeps_the_rest_of_a_word() {
    for backend in backends() {
        assert_eq!(&backend.sha256(PartsOfWords), b"12345fg\0\0", "{backend}");
        assert_eq!(&backend.sha512(PartsOfWords), b"12345fg\0\0", "{backend}");
        assert_eq!(&backend.shake256(PartsOfWords), b"12345fg\0\0", "{backend}");
    }
}

/// Takes three steps, in three calls, from a prefix and a value that differ by lane.
struct Chains<'a, const N: usize>(&'a [[Vec<u8>; 2]; 16]);

impl<const N: usize> HashKernel for Chains<'_, N> {
    type Output = Vec<[u8; N]>;

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) -> Vec<[u8; N]> {
        let [mut prefix, mut value] = [hash.splat(&[]); 2];
        for lane in 0..H::LANES {
            hash.set_lane(&mut prefix, lane, &self.0[lane][0]);
            hash.set_lane(&mut value, lane, &self.0[lane][1]);
        }
        for steps in [1, 0, 2] {
            hash.chain::<N>(&mut prefix, &mut value, steps);
        }
        let mut ends = vec![[0; N]; H::LANES];
        for lane in 0..H::LANES {
            hash.get_lane(&value, lane, &mut ends[lane]);
        }
        ends
    }
}

#[test]
fn a_chain_ignores_what_follows_its_prefix_and_its_value() {
    fn check<const N: usize>() {
        let mut rng = TestRng::new("chains");
        let starts =
            [(); 16].map(|()| [[rng.bytes(22), vec![7], rng.bytes(9)].concat(), rng.bytes(32)]);
        let expected = starts.each_ref().map(|[prefix, value]| {
            let step = |value: Vec<u8>, step| {
                Sha256::digest([&prefix[..22], &[step], &value[..N]].concat()).to_vec()
            };
            (7..10).fold(value.clone(), step)
        });
        for backend in backends() {
            for (end, expected) in backend.sha256(Chains::<N>(&starts)).iter().zip(&expected) {
                assert_eq!(end, &expected[..N], "{backend}");
            }
        }
    }
    check::<24>();
    check::<32>();
}
