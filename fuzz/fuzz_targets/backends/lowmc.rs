//! LowMC's kernels, against the portable one for single blocks.

use tatu_fuzz::Input;
use tatu_lowmc::{Backend, Instance, Keys, Options, Parameters};

pub(crate) fn check_picnic(mut input: Input) {
    check(Instance::shared(input.choose(&Parameters::PICNIC)).unwrap(), input);
}

/// The matrices are generated for each input, so only small instances have many rounds.
pub(crate) fn check_generated(mut input: Input) {
    let (most_bits, most_rounds) = input.choose(&[(20, 12), (40, 6), (70, 4), (140, 3), (270, 2)]);
    let (n, k) = (3 + input.below(most_bits), 1 + input.below(most_bits));
    let (m, r) = (1 + input.below(n / 3), 1 + input.below(most_rounds));
    check(&Instance::new(Parameters::new(n, k, m, r).unwrap()), input);
}

fn check(instance: &Instance, mut input: Input) {
    let parameters = instance.parameters();
    let (count, has_one_key) = (input.below(200), input.below(2) == 1);
    let key_bytes = strings(&input, parameters.key_bits(), if has_one_key { 1 } else { count });
    let keys = if has_one_key { Keys::One(&key_bytes) } else { Keys::PerBlock(&key_bytes) };
    input.up_to(parameters.key_len());
    let plaintexts = strings(&input, parameters.block_bits(), count);

    let mut expected = plaintexts.clone();
    let each_key = key_bytes.chunks(parameters.key_len()).cycle();
    for (block, key) in expected.chunks_mut(parameters.block_len()).zip(each_key) {
        let portable = Options::new().backend(Backend::Portable);
        instance.encrypt_with(Keys::One(key), block, portable).unwrap();
    }
    for backend in Backend::all() {
        let (options, mut blocks) = (Options::new().backend(backend), plaintexts.clone());
        instance.encrypt_with(keys, &mut blocks, options).unwrap();
        assert!(blocks == expected, "encrypting on {backend}, {parameters:?}");
        instance.decrypt_with(keys, &mut blocks, options).unwrap();
        assert!(blocks == plaintexts, "decrypting on {backend}, {parameters:?}");
    }
}

/// `count` strings of `bits` bits, end to end, with zero padding.
fn strings(input: &Input, bits: usize, count: usize) -> Vec<u8> {
    let length = bits.div_ceil(8);
    let mut bytes = input.repeated(count * length);
    for last in bytes.iter_mut().skip(length - 1).step_by(length) {
        *last &= 0xff << (8 * length - bits);
    }
    bytes
}
