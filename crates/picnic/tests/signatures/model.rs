//! ZKB++ at level 1 as the specification reads: one repetition at a time, and a byte for each bit.

use std::array::from_fn;

use proptest::prelude::*;
use shake::{ExtendableOutput, Shake128};
use tatu_lowmc::{Instance, Matrix};
use tatu_picnic::hazmat::{key_from_seeds, sign_deterministic};
use tatu_picnic::{Options, ParameterSet};
use tatu_testkit::seeded;

const REPETITIONS: usize = 219;

type Bits = Vec<u8>;

fn xof(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut output = vec![0; len];
    Shake128::digest_xof(parts.concat(), &mut output);
    output
}

fn hash(prefix: u8, parts: &[&[u8]]) -> Vec<u8> {
    xof(&[&[prefix], &parts.concat()], 32)
}

fn number(value: usize) -> [u8; 2] {
    u16::try_from(value).unwrap().to_le_bytes()
}

fn unpack(bytes: &[u8], bits: usize) -> Bits {
    (0..bits).map(|i| bytes[i / 8] >> (7 - i % 8) & 1).collect()
}

fn pack(bits: &[u8]) -> Vec<u8> {
    bits.chunks(8)
        .map(|bits| bits.iter().zip((0..8).rev()).map(|(bit, at)| bit << at).sum())
        .collect()
}

fn xor(x: &[u8], y: &[u8]) -> Bits {
    x.iter().zip(y).map(|(x, y)| x ^ y).collect()
}

fn product(matrix: &Matrix, bits: &[u8]) -> Bits {
    unpack(&matrix.multiply(&pack(bits)).unwrap(), matrix.rows())
}

/// The three parties' views and outputs.
fn simulate(
    lowmc: &Instance,
    plaintext: &[u8],
    keys: &[Bits; 3],
    random: &[Bits; 3],
) -> [[Bits; 3]; 2] {
    let n = lowmc.parameters().block_bits();
    let (mut x, mut views) = (
        keys.each_ref().map(|key| product(&lowmc.key_matrices()[0], key)),
        [const { Vec::new() }; 3],
    );
    x[0] = xor(&x[0], &unpack(plaintext, n));
    for (round, linear) in lowmc.linear_layers().iter().enumerate() {
        let old = x.clone();
        for (c, j) in (0..lowmc.parameters().sboxes()).flat_map(|i| [0, 1, 2].map(|j| (3 * i, j))) {
            let (b, a, own, next) = (c + 1, c + 2, &old[j], &old[(j + 1) % 3]);
            let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(u, v)| {
                let masks = random[j][views[j].len()] ^ random[(j + 1) % 3][views[j].len()];
                let z = (own[u] & own[v]) ^ (own[u] & next[v]) ^ (next[u] & own[v]) ^ masks;
                views[j].push(z);
                z
            });
            (x[j][c], x[j][b], x[j][a]) =
                (own[a] ^ own[b] ^ own[c] ^ ab, own[a] ^ own[b] ^ ca, own[a] ^ bc);
        }
        x = from_fn(|j| {
            xor(&product(linear, &x[j]), &product(&lowmc.key_matrices()[round + 1], &keys[j]))
        });
        x[0] = xor(&x[0], &unpack(&lowmc.round_constants().row(round), n));
    }
    [views, x]
}

/// `stream` gives the seeds and the salt.
fn sign(set: ParameterSet, secret: &[u8], stream: &[u8], message: &[u8]) -> Vec<u8> {
    let name = if set == ParameterSet::L1Full { "129-129-4" } else { "128-128-20" };
    let lowmc = Instance::shared(name.parse().unwrap()).unwrap();
    let (n, len) = (lowmc.parameters().block_bits(), lowmc.parameters().block_len());
    let gates = 3 * lowmc.parameters().sboxes() * lowmc.parameters().rounds();
    let [key, ciphertext, plaintext] = from_fn(|i| &secret[1 + i * len..][..len]);
    let (seeds, salt) = stream.split_at(3 * REPETITIONS * 16);

    let (mut hashed, mut responses) = ([const { Vec::new() }; 3], Vec::new());
    for (t, seeds) in seeds.as_chunks::<16>().0.chunks(3).enumerate() {
        let tapes: [_; 3] = from_fn(|j| {
            let len = gates.div_ceil(8) + if j == 2 { 0 } else { len };
            xof(&[&hash(2, &[&seeds[j]]), salt, &number(t), &number(j), &number(len)], len)
        });
        let mut keys = from_fn(|j| unpack(&tapes[j], n));
        keys[2] = xor(&unpack(key, n), &xor(&keys[0], &keys[1]));
        let random = tapes.map(|tape| unpack(&tape[tape.len() - gates.div_ceil(8)..], gates));
        let [views, outputs] = simulate(lowmc, plaintext, &keys, &random);
        let [keys, views, outputs] = [keys, views, outputs].map(|all| all.map(|bits| pack(&bits)));
        let last_key = |is_shown| if is_shown { &keys[2][..] } else { &[] };
        let commitments: [_; 3] =
            from_fn(|j| hash(0, &[&hash(4, &[&seeds[j]]), &keys[j], &views[j], &outputs[j]]));
        let unruh: [_; 3] = from_fn(|j| {
            let len = if set == ParameterSet::L1Ur {
                16 + last_key(j == 2).len() + views[j].len()
            } else {
                0
            };
            xof(&[&hash(5, &[&seeds[j]]), last_key(j == 2), &views[j], &number(len)], len)
        });
        responses.push([0, 1, 2].map(|e| {
            let (next, hidden) = ((e + 1) % 3, (e + 2) % 3);
            [
                &commitments[hidden],
                &unruh[hidden],
                &views[next],
                &seeds[e][..],
                &seeds[next],
                last_key(e != 0),
            ]
            .concat()
        }));
        hashed
            .iter_mut()
            .zip([outputs, commitments, unruh])
            .for_each(|(all, new)| all.extend(new.concat()));
    }

    let first = hash(1, &[&hashed.concat(), ciphertext, plaintext, salt, message]);
    let bytes = std::iter::successors(Some(first), |last| Some(hash(1, &[last]))).flatten();
    let pairs = bytes.flat_map(|byte| [byte >> 6, byte >> 4 & 3, byte >> 2 & 3, byte & 3]);
    let challenge = Vec::from_iter(pairs.filter(|&e| e != 3).take(REPETITIONS));
    let mut signature = pack(&Vec::from_iter(challenge.iter().flat_map(|e| [e & 1, e >> 1])));
    signature.extend(salt);
    signature
        .extend(challenge.iter().zip(&responses).flat_map(|(&e, three)| &three[usize::from(e)]));
    signature
}

/// The specification's randomness: all seeds, and then the salt.
pub(crate) fn stream(secret: &[u8], message: &[u8]) -> Vec<u8> {
    let len = secret.len() / 3;
    let bits = if len == 17 { 129 } else { 128 };
    xof(
        &[&secret[1..][..len], message, &secret[1 + len..], &number(bits)],
        3 * REPETITIONS * 16 + 32,
    )
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn zkbpp_equals_the_model(seeds: [[u8; 17]; 2], message in prop::collection::vec(any::<u8>(), 0..400)) {
        for set in [ParameterSet::L1Fs, ParameterSet::L1Ur, ParameterSet::L1Full] {
            let seeds = &seeds.as_flattened()[..2 * crate::block_len(set)];
            let key = key_from_seeds(set, seeds, Options::new()).unwrap();
            let expected = sign(set, &key.to_bytes(), &stream(&key.to_bytes(), &message), &message);
            assert!(*sign_deterministic(&key, &message) == expected, "{set}");
        }
    }
}
