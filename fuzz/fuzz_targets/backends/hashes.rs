//! The multi-lane hash cores, against the `sha2` and `shake` crates.

use sha2::{Digest, Sha256, Sha512};
use shake::{ExtendableOutput, Shake128, Shake256};
use tatu_fuzz::Input;
use tatu_simd_util::Backend;
use tatu_simd_util::hash::{HashKernel, LaneHash};

const MOST_LANES: usize = 16;

type Core = fn(Backend, &Messages) -> Vec<Vec<u8>>;
type Oracle = fn(&[u8]) -> Vec<u8>;

const FUNCTIONS: [(Core, Oracle); 4] = [
    (|backend, messages| backend.sha256(messages), |bytes| Sha256::digest(bytes).to_vec()),
    (|backend, messages| backend.sha512(messages), |bytes| Sha512::digest(bytes).to_vec()),
    (|backend, messages| backend.shake128(messages), squeeze::<Shake128>),
    (|backend, messages| backend.shake256(messages), squeeze::<Shake256>),
];

pub(crate) fn check(mut input: Input) {
    let (core, oracle) = input.choose(&FUNCTIONS);
    let (width, count) = (oracle(b"").len(), input.below(12));
    let cuts = Vec::from_iter((0..count).map(|_| input.below(width + 1)));
    let length: usize = cuts.iter().sum();
    let bytes = input.repeated(MOST_LANES * length + width);
    let expected = Vec::from_iter((0..MOST_LANES).map(|i| oracle(&bytes[i * length..][..length])));
    let messages = Messages { bytes, length, cuts, width };
    for backend in Backend::all() {
        let digests = core(backend, &messages);
        assert!(!digests.is_empty() && expected.starts_with(&digests), "{backend}");
    }
}

fn squeeze<X: ExtendableOutput + Default>(message: &[u8]) -> Vec<u8> {
    let mut output = vec![0; 64];
    X::digest_xof(message, &mut output);
    output
}

/// One message of `length` bytes for each lane, end to end, absorbed in pieces of the lengths `cuts`.
struct Messages {
    bytes: Vec<u8>,
    length: usize,
    cuts: Vec<usize>,
    width: usize,
}

impl HashKernel for &Messages {
    type Output = Vec<Vec<u8>>;

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) -> Vec<Vec<u8>> {
        let (mut state, mut piece, mut offset) = (hash.start(), hash.splat(&[]), 0);
        for &cut in &self.cuts {
            // Each piece is filled to its width, and what lies past the cut must be ignored.
            for lane in 0..H::LANES {
                let start = lane * self.length + offset;
                hash.set_lane(&mut piece, lane, &self.bytes[start..start + self.width]);
            }
            state = hash.fork(&state, offset);
            hash.absorb(&mut state, offset, &piece, cut);
            offset += cut;
        }
        piece = hash.finish(&mut state, offset);
        let mut digests = vec![vec![0; self.width]; H::LANES];
        for (lane, digest) in digests.iter_mut().enumerate() {
            hash.get_lane(&piece, lane, digest);
        }
        digests
    }
}
