//! FIPS 205 as it is written, one hash at a time, for the two sets of 128 bits and fast signing.

use hmac::{Hmac, KeyInit, Mac};
use proptest::prelude::*;
use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256};
use tatu_slh_dsa::hazmat::{key_from_seeds, sign_with_randomness};
use tatu_slh_dsa::{Message, Options, ParameterSet};
use tatu_testkit::seeded;

const N: usize = 16;
const LAYERS: u8 = 22;
const TREE_HEIGHT: u32 = 3;
const A: u32 = 6;
const K: u32 = 33;
pub(crate) const CHAINS: u32 = 35;

/// Layer and tree.
type Tree = (u8, u64);
pub(crate) const TOP: Tree = (LAYERS - 1, 0);

pub(crate) struct Model<'a> {
    pub(crate) set: ParameterSet,
    /// `SK.seed`, `SK.prf` and `PK.seed`.
    pub(crate) seeds: &'a [u8],
}

fn shake(input: &[&[u8]], length: usize) -> Vec<u8> {
    let mut output = vec![0; length];
    Shake256::digest_xof(input.concat(), &mut output);
    output
}

fn sha256(input: &[&[u8]]) -> Vec<u8> {
    Sha256::digest(input.concat()).to_vec()
}

impl Model<'_> {
    fn is_shake(&self) -> bool {
        self.set == ParameterSet::Shake128f
    }

    fn hash(&self, (layer, tree): Tree, kind: u8, words: [u32; 3], input: &[u8]) -> Vec<u8> {
        let (seed, tree) = (&self.seeds[2 * N..], &tree.to_be_bytes());
        let words = &words.map(u32::to_be_bytes).concat();
        if self.is_shake() {
            shake(&[seed, &[0, 0, 0, layer, 0, 0, 0, 0], tree, &[0, 0, 0, kind], words, input], N)
        } else {
            sha256(&[seed, &[0; 64 - N], &[layer], tree, &[kind], words, input])[..N].to_vec()
        }
    }

    pub(crate) fn chain(&self, tree: Tree, leaf: u32, chain: u32, steps: u32) -> Vec<u8> {
        let secret = self.hash(tree, 5, [leaf, chain, 0], &self.seeds[..N]);
        (0..steps).fold(secret, |value, step| self.hash(tree, 0, [leaf, chain, step], &value))
    }

    fn node(&self, tree: Tree, height: u32, at: u32) -> Vec<u8> {
        if height == 0 {
            let ends = (0..CHAINS).flat_map(|chain| self.chain(tree, at, chain, 15));
            return self.hash(tree, 1, [at, 0, 0], &Vec::from_iter(ends));
        }
        let children = [2 * at, 2 * at + 1].map(|child| self.node(tree, height - 1, child));
        self.hash(tree, 2, [0, height, at], &children.concat())
    }

    fn fors_secret(&self, tree: Tree, leaf: u32, at: u32) -> Vec<u8> {
        self.hash(tree, 6, [leaf, 0, at], &self.seeds[..N])
    }

    fn fors_node(&self, tree: Tree, leaf: u32, height: u32, at: u32) -> Vec<u8> {
        let input = match height {
            0 => self.fors_secret(tree, leaf, at),
            _ => [2 * at, 2 * at + 1].map(|at| self.fors_node(tree, leaf, height - 1, at)).concat(),
        };
        self.hash(tree, 3, [leaf, height, at], &input)
    }

    /// `R`, and the message's digest.
    fn digest(&self, randomness: &[u8], message: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let (key, seed) = self.seeds[N..].split_at(N);
        let root = &self.node(TOP, TREE_HEIGHT, 0);
        if self.is_shake() {
            let r = shake(&[key, randomness, message], N);
            let digest = shake(&[&r, seed, root, message], 34);
            return (r, digest);
        }
        let mac = Hmac::<Sha256>::new_from_slice(key).unwrap().chain_update(randomness);
        let r = mac.chain_update(message).finalize().as_bytes()[..N].to_vec();
        let inner = sha256(&[&r, seed, root, message]);
        let digest =
            [0, 1].map(|counter| sha256(&[&r, seed, &inner, &[0, 0, 0, counter]])).concat();
        (r, digest)
    }

    fn sign(&self, randomness: &[u8], message: &[u8]) -> Vec<u8> {
        let (mut signature, digest) = self.digest(randomness, message);
        let mut tree = (0, u64::from_be_bytes(digest[25..33].try_into().unwrap()) % (1 << 63));
        let mut leaf = u32::from(digest[33] % 8);
        let bit = |at: u32| u32::from(digest[at as usize / 8] >> (7 - at % 8) & 1);

        let mut roots = Vec::new();
        for i in 0..K {
            let at = (0..A).fold(i, |high, offset| 2 * high + bit(A * i + offset));
            signature.extend(self.fors_secret(tree, leaf, at));
            signature.extend((0..A).flat_map(|z| self.fors_node(tree, leaf, z, (at >> z) ^ 1)));
            roots.extend(self.fors_node(tree, leaf, A, i));
        }
        let mut signed = self.hash(tree, 4, [leaf, 0, 0], &roots);
        for layer in 1..=LAYERS {
            let mut digits =
                Vec::from_iter(signed.iter().flat_map(|x| [x / 16, x % 16]).map(u32::from));
            let checksum: u32 = digits.iter().map(|digit| 15 - digit).sum();
            digits.extend([checksum / 256, checksum / 16 % 16, checksum % 16]);
            signature
                .extend((0..).zip(digits).flat_map(|(i, steps)| self.chain(tree, leaf, i, steps)));
            signature.extend((0..TREE_HEIGHT).flat_map(|z| self.node(tree, z, (leaf >> z) ^ 1)));
            signed = self.node(tree, TREE_HEIGHT, 0);
            (tree, leaf) = ((layer, tree.1 / 8), (tree.1 % 8) as u32);
        }
        signature
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn signatures_equal_the_models(
        seeds: [[u8; N]; 3],
        randomness: [u8; N],
        context in prop::collection::vec(any::<u8>(), 0..=255),
        text: Vec<u8>,
    ) {
        for set in [ParameterSet::Sha2_128f, ParameterSet::Shake128f] {
            let seeds = seeds.as_flattened();
            let key = key_from_seeds(set, seeds, Options::new()).unwrap();
            let message = Message::new(&text).with_context(&context).unwrap();
            let signature = sign_with_randomness(&key, &randomness, message).unwrap();
            let prefixed = [&[0, context.len() as u8], &context[..], &text].concat();
            prop_assert!(signature[..] == Model { set, seeds }.sign(&randomness, &prefixed), "{set}");
        }
    }
}
