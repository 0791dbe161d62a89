//! A naive PERK-I-fast3 as far as its second challenge, which depends on every party's output.

use proptest::prelude::*;
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use tatu_perk::hazmat::{key_from_seeds, sign_with_randomness};
use tatu_perk::{IFast3, Options};

const N: usize = 79;
const PARTIES: usize = 32;

type Vector = Vec<usize>;

fn hash(parts: &[&[u8]]) -> Vec<u8> {
    Sha3_256::digest(parts.concat()).to_vec()
}

fn stream(parts: &[&[u8]]) -> impl Iterator<Item = usize> + use<> {
    let (mut reader, mut pair) = (Shake128::default().chain(parts.concat()).finalize_xof(), [0; 2]);
    std::iter::repeat_with(move || {
        reader.read(&mut pair);
        u16::from_le_bytes(pair).into()
    })
}

/// Takes whole blocks of 84 candidates.
fn entries(stream: &mut impl Iterator<Item = usize>, count: usize) -> Vector {
    let mut entries = Vector::new();
    while entries.len() < count {
        entries.extend(stream.take(84).map(|word| word % 1024).filter(|&entry| entry < 1021));
    }
    entries[..count].to_vec()
}

fn permutation(mut stream: impl Iterator<Item = usize>) -> Vector {
    loop {
        let keys = Vector::from_iter(stream.by_ref().take(N));
        let mut order = Vector::from_iter(0..N);
        order.sort_by_key(|&i| keys[i]);
        if order.windows(2).all(|pair| keys[pair[0]] != keys[pair[1]]) {
            return order;
        }
    }
}

fn words(vector: &[usize]) -> Vec<u8> {
    vector.iter().flat_map(|&entry| (entry as u16).to_le_bytes()).collect()
}

fn party_step(mut input: Vector, (permutation, mask): &(Vector, Vector)) -> Vector {
    for (&position, entry) in permutation.iter().zip(input.clone()) {
        input[position] = (entry + mask[position]) % 1021;
    }
    input
}

fn challenges(seeds: &[u8], randomness: &[u8], message: &[u8], public_key: &[u8]) -> Vec<u8> {
    let (master_seed, salt) = randomness.split_at(16);
    let mut public = stream(&[&seeds[..16], &[4]]);
    let (matrix, inputs) = (entries(&mut public, 35 * N), entries(&mut public, 3 * N));
    let roots = words(&Vector::from_iter(stream(&[salt, master_seed, &[4]]).take(30 * 8)));
    let (mut first, mut rounds) = ([salt, message, public_key].concat(), Vec::new());
    let mut second = first.clone();
    for (round, root) in (0..).zip(roots.chunks(16)) {
        let mut tree = root.to_vec();
        for node in 0..PARTIES - 1 {
            tree.extend(hash(&[salt, &[node as u8], &tree[16 * node..][..16], &[3]]));
        }
        let leaves = Vec::from_iter(tree.chunks(16).skip(PARTIES - 1));
        let party = |seed: &&[u8]| {
            (permutation(stream(&[salt, seed, &[4]])), entries(&mut stream(&[salt, seed, &[5]]), N))
        };
        let mut parties = Vec::from_iter(leaves.iter().map(party));
        let mut rest = permutation(stream(&[&seeds[16..], &[4]]));
        for (party, seed) in leaves.iter().enumerate().skip(1).rev() {
            rest = rest
                .iter()
                .map(|value| parties[party].0.iter().position(|x| x == value).unwrap())
                .collect();
            first.extend(hash(&[salt, &[round, party as u8], seed, &[0]]));
        }
        first.extend(hash(&[
            salt,
            &[round, 0],
            &Vec::from_iter(rest.iter().map(|&x| x as u8)),
            leaves[0],
            &[0],
        ]));
        parties[0].0 = rest;
        let mask = parties.iter().fold(vec![0; N], party_step);
        let dot = |row: &[usize]| row.iter().zip(&mask).map(|(a, b)| a * b).sum::<usize>() % 1021;
        first.extend(hash(&[
            salt,
            &[round],
            &words(&Vector::from_iter(matrix.chunks(N).map(dot))),
            &[0],
        ]));
        rounds.push(parties);
    }
    let h1 = hash(&[&first, &[1]]);
    second.extend(&h1);
    for (parties, kappa) in
        rounds.iter().zip(entries(&mut stream(&[&h1[..16], &[4]]), 90).chunks(3))
    {
        let mut vector =
            Vector::from_iter((0..N).map(|i| (0..3).map(|j| kappa[j] * inputs[j * N + i]).sum()));
        for party in parties {
            vector = party_step(vector, party);
            second.extend(words(&vector));
        }
    }
    [salt, &h1, &hash(&[&second, &[2]])].concat()
}

proptest! {
    #![proptest_config(tatu_testkit::seeded(8))]

    #[test]
    fn both_challenges_match(seeds: [u8; 32], randomness: [u8; 48], message in prop::collection::vec(any::<u8>(), 0..400)) {
        let key = key_from_seeds(IFast3, &seeds, Options::new()).unwrap();
        let signature = sign_with_randomness(&key, &randomness, &message).unwrap();
        prop_assert_eq!(&signature[..96], challenges(&seeds, &randomness, &message, key.verifying_key().as_bytes()));
        prop_assert_eq!(key.verifying_key().verify(&message, &signature), Ok(()));
    }
}
