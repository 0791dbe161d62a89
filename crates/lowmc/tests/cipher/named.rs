//! The six types, and their `cipher` traits.

use tatu_lowmc::cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use tatu_lowmc::{
    Error, Lowmc128_128_20, Lowmc129_129_4, Lowmc192_192_4, Lowmc192_192_30, Lowmc255_255_4,
    Lowmc256_256_38,
};

use crate::model::Model;
use crate::{inputs, shared};

/// A key, `count` plaintexts and the model's ciphertexts.
fn sample(name: &str, count: usize) -> [Vec<u8>; 3] {
    let instance = shared(name);
    let [mut key, plaintexts] = inputs("named", instance.parameters(), count);
    key.truncate(instance.parameters().key_len());
    let ciphertexts = Model::of(instance).encrypt(&key, &plaintexts);
    [key, plaintexts, ciphertexts]
}

macro_rules! check_methods {
    ($($type:ident $name:literal),*) => {$({
        let [key, plaintexts, ciphertexts] = sample($name, 1 + 8 + 16 + 35);
        let cipher = $type::with_key(key.as_slice().try_into().unwrap()).unwrap();
        let mut data = plaintexts.clone();
        let (one, rest) = data.as_chunks_mut().0.split_first_mut().unwrap();
        let (eight, rest) = rest.split_first_chunk_mut().unwrap();
        let (sixteen, rest) = rest.split_first_chunk_mut().unwrap();
        cipher.encrypt_one(one).unwrap();
        cipher.encrypt_8(eight).unwrap();
        cipher.encrypt_16(sixteen).unwrap();
        cipher.encrypt_slice(rest).unwrap();
        let parts = [&one[..], eight.as_flattened(), sixteen.as_flattened(), rest.as_flattened()];
        assert!(parts.concat() == ciphertexts, $name);
        cipher.decrypt_one(one).unwrap();
        cipher.decrypt_8(eight).unwrap();
        cipher.decrypt_16(sixteen).unwrap();
        cipher.decrypt_slice(rest).unwrap();
        assert!(data == plaintexts, $name);

        let other = $type::with_key(&[0; _]).unwrap();
        assert_eq!(format!("{cipher:?}"), format!("{other:?}"), "Debug shows the key");
    })*};
}

#[test]
fn each_method_equals_the_model() {
    check_methods!(
        Lowmc129_129_4 "129-129-4", Lowmc192_192_4 "192-192-4", Lowmc255_255_4 "255-255-4",
        Lowmc128_128_20 "128-128-20", Lowmc192_192_30 "192-192-30", Lowmc256_256_38 "256-256-38"
    );
}

#[test]
fn padding_is_refused() {
    assert_eq!(Lowmc129_129_4::with_key(&[0x40; 17]).err(), Some(Error::KeyPadding { index: 0 }));
    let cipher = Lowmc255_255_4::with_key(&[0xfe; 32]).unwrap();
    let mut blocks = [[0; 32], [1; 32]];
    assert_eq!(cipher.encrypt_slice(&mut blocks), Err(Error::BlockPadding { index: 1 }));
    assert_eq!(blocks, [[0; 32], [1; 32]]);
}

fn check_traits<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt>(name: &str) {
    let [key, plaintexts, ciphertexts] = sample(name, 150);
    assert!(C::new_from_slice(&key[1..]).is_err(), "{name}");
    let cipher = C::new_from_slice(&key).unwrap();
    let mut data = vec![0; plaintexts.len()];
    let input = Array::slice_as_chunks(&plaintexts).0;
    cipher.encrypt_blocks_b2b(input, Array::slice_as_chunks_mut(&mut data).0).unwrap();
    assert!(data == ciphertexts, "{name}");

    let (first, rest) = Array::slice_as_chunks_mut(&mut data).0.split_first_mut().unwrap();
    cipher.decrypt_block(first);
    cipher.decrypt_blocks(rest);
    assert!(data == plaintexts, "{name}");

    let (first, rest) = Array::slice_as_chunks_mut(&mut data).0.split_first_mut().unwrap();
    cipher.encrypt_block(first);
    cipher.encrypt_blocks(rest);
    assert!(data == ciphertexts, "{name}");
}

#[test]
fn the_cipher_traits_equal_the_model() {
    check_traits::<Lowmc192_192_4>("192-192-4");
    check_traits::<Lowmc128_128_20>("128-128-20");
    check_traits::<Lowmc192_192_30>("192-192-30");
    check_traits::<Lowmc256_256_38>("256-256-38");
}
