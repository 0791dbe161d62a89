//! A naive XMSS, one hash call at a time, and the comparison of every backend with it.

use sha2::{Digest, Sha256, Sha512};
use shake::{ExtendableOutput, Shake128, Shake256};
use tatu_testkit::backends;
use tatu_xmss::hazmat::{Derivation, key_from_seeds, sign_at};
use tatu_xmss::{Options, ParameterSet, Strategy};

use crate::{SMALL, seeds};

type Value = Vec<u8>;

fn be(value: u64, length: usize) -> Value {
    (0..length).rev().map(|i| if i < 8 { (value >> (8 * i)) as u8 } else { 0 }).collect()
}

/// The top tree of a key, which is tree 0 of its layer.
struct TopTree {
    name: String,
    n: usize,
    layer: u64,
    seeds: Value,
    derivation: Derivation,
}

impl TopTree {
    fn hash(&self, tag: u64, parts: &[&[u8]]) -> Value {
        let input = [be(tag, if self.n == 24 { 4 } else { self.n }), parts.concat()].concat();
        let mut output = vec![0; self.n];
        match (self.name.split(['-', '_']).nth(1).unwrap(), self.n) {
            ("SHA2", 64) => output.copy_from_slice(&Sha512::digest(input)),
            ("SHA2", n) => output.copy_from_slice(&Sha256::digest(input)[..n]),
            ("SHAKE", 32) => Shake128::digest_xof(input, &mut output),
            _ => Shake256::digest_xof(input, &mut output),
        }
        output
    }

    fn address(&self, words: [u64; 4], key_and_mask: u64) -> Value {
        [self.layer, 0, 0]
            .iter()
            .chain(&words)
            .chain([&key_and_mask])
            .flat_map(|&w| be(w, 4))
            .collect()
    }

    /// F of one input, or H of two.
    fn masked(&self, words: [u64; 4], inputs: &[Value]) -> Value {
        let prf = |which| self.hash(3, &[&self.seeds[2 * self.n..], &self.address(words, which)]);
        let mask = |(which, input): (u64, &Value)| {
            Vec::from_iter(prf(which).iter().zip(input).map(|(a, b)| a ^ b))
        };
        self.hash(
            inputs.len() as u64 - 1,
            &[&prf(0), &Vec::from_iter((1..).zip(inputs).flat_map(mask))],
        )
    }

    fn chain_end(&self, leaf: u64, chain: u64) -> Value {
        let (sk_seed, public_seed) = (&self.seeds[..self.n], &self.seeds[2 * self.n..]);
        let start = if self.derivation == Derivation::Legacy {
            self.hash(
                3,
                &[&self.hash(3, &[sk_seed, &self.address([0, leaf, 0, 0], 0)]), &be(chain, 32)],
            )
        } else {
            self.hash(4, &[sk_seed, public_seed, &self.address([0, leaf, chain, 0], 0)])
        };
        (0..15).fold(start, |value, step| self.masked([0, leaf, chain, step], &[value]))
    }

    fn reduce(&self, kind: u64, leaf: u64, mut row: Vec<Value>) -> Value {
        for height in 0..row.len().next_power_of_two().ilog2().into() {
            let parent = |(position, pair): (u64, &[Value])| match pair {
                [alone] => alone.clone(),
                _ => self.masked([kind, leaf, height, position], pair),
            };
            row = (0..).zip(row.chunks(2)).map(parent).collect();
        }
        row.remove(0)
    }

    fn root(&self, height: u32) -> Value {
        let ends =
            |leaf| (0..2 * self.n as u64 + 3).map(|chain| self.chain_end(leaf, chain)).collect();
        self.reduce(2, 0, (0..1 << height).map(|leaf| self.reduce(1, leaf, ends(leaf))).collect())
    }
}

fn compare(set: ParameterSet, derivation: Derivation, variants: impl Iterator<Item = Options>) {
    let (n, layer) = (set.hash_len(), u64::from(set.layers() - 1));
    let model = TopTree { name: set.to_string(), n, layer, seeds: seeds(set), derivation };
    let root = model.root(set.height() / set.layers());
    // The lower trees are built once; each variant then makes and verifies its own bottom layer.
    let signer = key_from_seeds(set, &model.seeds, derivation, &Options::new()).unwrap();
    let signature = sign_at(&signer, 777_777, b"model", &Options::new()).unwrap();
    for options in variants {
        let key = key_from_seeds(set, &model.seeds, derivation, &options).unwrap();
        assert_eq!(key.verifying_key().as_bytes()[4..4 + n], root, "{set}, {options:?}");
        assert_eq!(sign_at(&signer, 777_777, b"model", &options).as_ref(), Ok(&signature));
    }
}

fn every_backend() -> impl Iterator<Item = Options> {
    backends().into_iter().map(|backend| Options::new().backend(backend))
}

#[test]
#[ignore = "slow"]
fn every_hash_family_on_every_backend() {
    let sets =
        Vec::from_iter(ParameterSet::all().filter(|set| (set.height(), set.layers()) == (20, 4)));
    assert_eq!(sets.len(), 7);
    for set in sets {
        compare(set, Derivation::Sp800_208, every_backend());
    }
}

#[test]
fn legacy_derivation_on_every_backend() {
    compare(SMALL.parse().unwrap(), Derivation::Legacy, every_backend());
}

#[test]
fn both_strategies_on_any_number_of_threads() {
    for threads in [1, 2, 3] {
        let variants =
            [Strategy::Ots, Strategy::Winternitz].map(|strategy| Options::new().parallel(strategy));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            compare(SMALL.parse().unwrap(), Derivation::Sp800_208, variants.into_iter())
        });
    }
}
