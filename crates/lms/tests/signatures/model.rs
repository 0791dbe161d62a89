//! RFC 8554 as it is written, one hash at a time, as the oracle of the lanes and the cache.

use proptest::prelude::*;
use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256};
use tatu_lms::hazmat::{key_from_seeds, sign_at};
use tatu_lms::{Error, Level, Options, ParameterSet, VerifyingKey};

use crate::seeds;

struct Tree {
    level: Level,
    id: Vec<u8>,
    seed: Vec<u8>,
}

impl Tree {
    fn hash(&self, number: u32, tag: u16, rest: &[&[u8]]) -> Vec<u8> {
        let input =
            [&self.id[..], &number.to_be_bytes(), &tag.to_be_bytes(), &rest.concat()].concat();
        let mut digest: [u8; 32] = Sha256::digest(&input).into();
        if self.level.lms_code() >= 15 {
            Shake256::digest_xof(&input, &mut digest);
        }
        digest[..self.level.hash_len()].to_vec()
    }

    fn derive(&self, q: u32, i: u16) -> Vec<u8> {
        self.hash(q, i, &[&[255], &self.seed])
    }

    fn digits(&self, digest: &[u8]) -> Vec<u32> {
        let w = self.level.width();
        let coef = |bytes: &[u8], i: u32| {
            u32::from(bytes[(i * w / 8) as usize]) >> (8 - w - i * w % 8) & ((1 << w) - 1)
        };
        let u = 8 * digest.len() as u32 / w;
        let v = ((u << w) - u).ilog2() / w + 1;
        let sum: u32 = (0..u).map(|i| (1 << w) - 1 - coef(digest, i)).sum();
        let with_checksum = [digest, &((sum << (16 - v * w)) as u16).to_be_bytes()].concat();
        (0..u + v).map(|i| coef(&with_checksum, i)).collect()
    }

    /// Each chain's value after so many steps.
    fn values(&self, q: u32, steps: impl Iterator<Item = u32>) -> Vec<u8> {
        let walk = |(i, steps)| {
            (0..steps).fold(self.derive(q, i), |x, j| self.hash(q, i, &[&[j as u8], &x]))
        };
        (0..).zip(steps).flat_map(walk).collect()
    }

    /// Node `r` is at place `r`.
    fn nodes(&self) -> Vec<Vec<u8>> {
        let (leaves, chains) = (1 << self.level.height(), self.digits(&self.derive(0, 0)).len());
        let mut nodes = vec![Vec::new(); 2 * leaves];
        for r in (1..2 * leaves).rev() {
            nodes[r] = if let Some(q) = r.checked_sub(leaves) {
                let ends = self
                    .values(q as u32, std::iter::repeat_n((1 << self.level.width()) - 1, chains));
                self.hash(r as u32, 0x8282, &[&self.hash(q as u32, 0x8080, &[&ends])])
            } else {
                self.hash(r as u32, 0x8383, &[&nodes[2 * r], &nodes[2 * r + 1]])
            };
        }
        nodes
    }
}

/// The HSS key and signature of `message`, made at these leaves of each level.
fn model(levels: &[(Level, u32)], seeds: &[u8], message: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let (seed, id) = seeds.split_at(seeds.len() - 16);
    let mut trees = vec![Tree { level: levels[0].0, id: id.into(), seed: seed.into() }];
    for &[(_, q), (level, _)] in levels.array_windows() {
        let above = &trees[trees.len() - 1];
        trees.push(Tree {
            level,
            id: above.derive(q, 0xffff)[..16].into(),
            seed: above.derive(q, 0xfffe),
        });
    }
    let (mut signed, mut signature) = (message.to_vec(), Vec::new());
    for (place, (tree, &(level, q))) in trees.iter().zip(levels).rev().enumerate() {
        let (nodes, c) = (tree.nodes(), tree.derive(q, 0xfffd));
        let (lms, ots) = (level.lms_code().to_be_bytes(), level.ots_code().to_be_bytes());
        let values = tree.values(q, tree.digits(&tree.hash(q, 0x8181, &[&c, &signed])).into_iter());
        let r = (1 << level.height()) + q as usize;
        let path =
            Vec::from_iter((0..level.height()).flat_map(|height| nodes[r >> height ^ 1].clone()));
        let lower_key = if place == 0 { &[][..] } else { &signed };
        signature =
            [&q.to_be_bytes()[..], &ots, &c, &values, &lms, &path, lower_key, &signature].concat();
        signed = [&lms[..], &ots, &tree.id, &nodes[1]].concat();
    }
    let count = levels.len() as u32;
    (
        [&count.to_be_bytes()[..], &signed].concat(),
        [&(count - 1).to_be_bytes()[..], &signature].concat(),
    )
}

fn agrees_with_model(name: &str, index: u64, message: &[u8], options: &[Options]) {
    let set: ParameterSet = name.parse().unwrap();
    let mut bits = set.height();
    let leaves = set.levels().iter().map(|&level| {
        bits -= level.height();
        (level, (index >> bits) as u32 % (1 << level.height()))
    });
    let (public, signature) = model(&Vec::from_iter(leaves), &seeds(set), message);
    for options in options {
        let key = key_from_seeds(set, &seeds(set), options).unwrap();
        assert_eq!(key.verifying_key().as_bytes(), public, "{name}, {options:?}");
        assert!(
            *sign_at(&key, index, message, options).unwrap() == signature,
            "{name}, {options:?}"
        );
    }
}

#[test]
fn every_hash_and_width_on_every_backend() {
    let options =
        Vec::from_iter(tatu_testkit::backends().into_iter().map(|it| Options::new().backend(it)));
    for name in ["SHA256_M32_H5_W1/H5_W4", "SHA256_M24_H5_W8", "SHAKE_M32_H5_W2", "SHAKE_M24_H5_W1"]
    {
        agrees_with_model(&format!("LMS-{name}"), 29, b"tatu", &options);
    }
}

#[test]
fn both_strategies_and_levels_of_unequal_height() {
    let options = [tatu_lms::Strategy::Ots, tatu_lms::Strategy::Winternitz]
        .map(|it| Options::new().parallel(it));
    agrees_with_model(
        "LMS-SHA256_M24_H5_W4/H10_W2/H5_W1",
        22 << 15 | 811 << 5 | 13,
        b"tatu",
        &options,
    );
}

/// RFC 8554 allows this, although SP 800-208 does not.
#[test]
fn levels_with_different_hashes_verify() {
    let level = |name: &str| name.parse::<ParameterSet>().unwrap().top();
    let levels = [(level("LMS-SHA256_M24_H5_W2"), 3), (level("LMS-SHAKE_M32_H5_W1"), 30)];
    let (public, signature) = model(&levels, &[7; 40], b"mixed");
    let key = VerifyingKey::from_bytes(&public).unwrap();
    assert_eq!(key.verify(b"mixed", &signature), Ok(()));
    assert_eq!(key.verify(b"mixeD", &signature), Err(Error::InvalidSignature));
    assert_eq!(key.verify_stream(&signature).unwrap().index(), Some(3 * 32 + 30));
    assert_eq!(ParameterSet::new(&levels.map(|it| it.0)), Err(Error::MixedHashes));
}

#[test]
#[ignore = "slow"]
fn a_key_too_tall_to_sign_with_verifies() {
    let level = "LMS-SHA256_M24_H10_W2".parse::<ParameterSet>().unwrap().top();
    for (top_leaf, index) in [(15, Some(15 << 60)), (16, None)] {
        let mut levels = [(level, 0); 7];
        levels[0].1 = top_leaf;
        let (public, signature) = model(&levels, &[7; 40], b"tall");
        let key = VerifyingKey::from_bytes(&public).unwrap();
        assert_eq!(key.verify(b"tall", &signature), Ok(()));
        assert_eq!(key.verify_stream(&signature).unwrap().index(), index);
    }
}

proptest! {
    #![proptest_config(tatu_testkit::seeded(8))]

    #[test]
    fn any_message_at_any_index(index in 0..1024u64, message in prop::collection::vec(any::<u8>(), 0..200)) {
        agrees_with_model("LMS-SHA256_M24_H5_W2/H5_W2", index, &message, &[Options::new()]);
    }
}
