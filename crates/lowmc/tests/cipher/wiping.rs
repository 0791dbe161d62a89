//! Round keys and work space are wiped.

use tatu_lowmc::{Keys, Lowmc128_128_20, Parameters};
use tatu_testkit::heap::{Meter, freed_by};

use crate::{generate, inputs, on_every_backend, shared};

#[global_allocator]
static METER: Meter = Meter;

/// Kernels keep their secrets transposed, so nothing but zeros may be freed. The first run makes
/// the public tables.
#[track_caller]
fn assert_frees_only_zeros(mut work: impl FnMut()) {
    work();
    assert!(freed_by(work).iter().all(|&byte| byte == 0));
}

#[test]
fn every_kernel_wipes_its_round_keys_and_work_space() {
    for instance in [shared("129-129-4"), shared("128-128-20"), &generate([300, 77, 5, 3])] {
        for count in [1, 8, 16, 131] {
            let [keys, mut blocks] = inputs("wiping", instance.parameters(), count);
            let key = &keys[..instance.parameters().key_len()];
            for options in on_every_backend() {
                assert_frees_only_zeros(|| {
                    instance.encrypt_with(Keys::PerBlock(&keys), &mut blocks, options).unwrap();
                    instance.decrypt_with(Keys::One(key), &mut blocks, options).unwrap();
                    instance.cipher(key, options).unwrap().clone().encrypt(&mut blocks).unwrap();
                });
            }
        }
    }
}

#[test]
fn a_named_cipher_wipes_its_round_keys() {
    let [key, _] = inputs("wiping", Parameters::PICNIC[3], 1);
    let key = key.try_into().unwrap();
    assert_frees_only_zeros(|| {
        Lowmc128_128_20::with_key(&key).unwrap().encrypt_one(&mut [0; 16]).unwrap();
    });
}
