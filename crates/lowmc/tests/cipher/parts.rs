//! The S-box, the product and the exported circuit, against the model.

use proptest::prelude::*;
use tatu_lowmc::{Error, Instance, Parameters, sbox};
use tatu_testkit::bristol::Circuit;
use tatu_testkit::seeded;

use crate::model::{Model, product, rows, xor};
use crate::{generate, inputs, shared};

#[test]
fn the_sbox_is_the_designers_table() {
    let entry = |value: u8| {
        let [c, b, a] = sbox([value & 1, value >> 1 & 1, value >> 2]);
        4 * a + 2 * b + c
    };
    assert_eq!([0, 1, 2, 3, 4, 5, 6, 7].map(entry), [0, 1, 3, 6, 7, 4, 5, 2]);
}

#[test]
fn a_wrong_input_is_refused_and_left_alone() {
    let instance = generate([13, 20, 2, 1]);
    let (parameters, matrix) = (instance.parameters(), &instance.key_matrices()[0]);
    assert_eq!(matrix.multiply(&[0; 2]), Err(Error::InputLength { expected: 3, found: 2 }));
    assert_eq!(matrix.multiply(&[0, 0, 8]), Err(Error::InputPadding));
    assert_eq!(
        parameters.substitute(&mut [0; 4]),
        Err(Error::InputLength { expected: 2, found: 4 })
    );
    let mut block = [0xff, 0xfc];
    assert_eq!(
        (parameters.substitute(&mut block), block),
        (Err(Error::InputPadding), [0xff, 0xfc])
    );
}

/// Encrypts through the public parts, and through the exported circuit, which it returns.
fn check(instance: &Instance) -> Circuit {
    let (parameters, model) = (instance.parameters(), Model::of(instance));
    let circuit = Circuit::parse(&instance.bristol_fashion().to_string());
    assert_eq!(circuit.count("AND"), 3 * parameters.sboxes() * parameters.rounds());
    let [keys, blocks] = inputs("parts", parameters, 3);
    for (key, block) in keys.chunks(parameters.key_len()).zip(blocks.chunks(parameters.block_len()))
    {
        let round_key = |round: usize| instance.key_matrices()[round].multiply(key).unwrap();
        assert_eq!(round_key(0), product(&rows(&instance.key_matrices()[0]), key));
        let mut state = xor(block, &round_key(0));
        for (round, linear) in instance.linear_layers().iter().enumerate() {
            parameters.substitute(&mut state).unwrap();
            state = xor(&linear.multiply(&state).unwrap(), &instance.round_constants().row(round));
            state = xor(&state, &round_key(round + 1));
        }
        assert_eq!(state, model.encrypt(key, block), "{parameters}");
        assert_eq!(circuit.evaluate(&[key, block]), state, "{parameters}");
    }
    circuit
}

/// With a gate for each entry of the matrices, they would have 334,000 and 74,000 XOR gates.
#[test]
fn the_circuits_are_reduced_where_that_helps() {
    for (name, most_xor_gates) in [("128-128-20", 61_000), ("129-129-4", 42_000)] {
        let xor_gates = check(shared(name)).count("XOR");
        assert!(xor_gates <= most_xor_gates, "{name}: {xor_gates}");
    }
}

#[test]
fn the_smallest_and_the_widest_instances() {
    for shape in [[3, 1, 1, 1], [4, 1, 1, 9], [5, 1024, 1, 2], [600, 3, 200, 1], [300, 77, 5, 6]] {
        check(&generate(shape));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_instance_has_its_parts(n in 3..90usize, k in 1..90usize, m in 1..30usize, r in 1..8usize) {
        check(&Instance::new(Parameters::new(n, k, 1 + m % (n / 3), r).unwrap()));
    }
}
