//! Bad parameters, lengths and padding are named, and leave the data as it was.

use tatu_lowmc::{Error, Instance, Keys, Options, Parameters};

use crate::{generate, inputs, on_every_backend, shared};

#[test]
fn each_limit_is_named() {
    for ([n, k, m, r], error, words) in [
        ([2, 1, 1, 1], Error::BlockBits, "from 3 to 1024"),
        ([1025, 1, 1, 1], Error::BlockBits, "from 3 to 1024"),
        ([3, 0, 1, 1], Error::KeyBits, "from 1 to 1024"),
        ([3, 1025, 1, 1], Error::KeyBits, "from 1 to 1024"),
        ([128, 1, 0, 1], Error::Sboxes { most: 42 }, "from 1 to 42"),
        ([128, 1, 43, 1], Error::Sboxes { most: 42 }, "from 1 to 42"),
        ([128, 1, usize::MAX / 3 + 1, 1], Error::Sboxes { most: 42 }, "from 1 to 42"),
        ([3, 1, 1, 0], Error::Rounds, "from 1 to 1024"),
        ([3, 1, 1, 1025], Error::Rounds, "from 1 to 1024"),
    ] {
        assert_eq!(Parameters::new(n, k, m, r), Err(error));
        assert_eq!(Parameters::from_name(&format!("{n}-{k}-{r}"), Some(m)), Err(error));
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(Parameters::new(1024, 1024, 341, 1024).is_ok());
}

#[test]
fn only_the_six_names_do_without_sboxes() {
    for parameters in Parameters::PICNIC {
        assert_eq!(parameters.to_string().parse(), Ok(parameters));
    }
    assert_eq!("128-80-12".parse::<Parameters>(), Err(Error::UnknownName));
    assert_eq!(Parameters::from_name("129-129-4", Some(7)), Parameters::new(129, 129, 7, 4));
    assert_eq!("99999999999999999999999-1-1".parse::<Parameters>(), Err(Error::BlockBits));
    for name in ["", "129-129", "129-129-4-", "129-129-43-4", "129--4", "+129-129-4", "é-1-1"] {
        assert_eq!(name.parse::<Parameters>(), Err(Error::MalformedName), "{name}");
    }
}

#[test]
fn every_name_reads_back_as_itself() {
    let others = [(128, 128, 20), (129, 129, 4), (256, 80, 12), (1024, 1, 1024)];
    for (n, k, r) in others {
        for m in 1..=n / 3 {
            let (parameters, other) = (Parameters::new(n, k, m, r), m % (n / 3) + 1);
            let name = parameters.unwrap().to_string();
            assert_eq!(name.parse(), parameters);
            assert_eq!(name.to_uppercase().parse(), parameters);
            assert_eq!(Parameters::from_name(&name, Some(m)), parameters);
            let long_name = format!("{n}-{k}-{r}-m{m}");
            assert_eq!(
                Parameters::from_name(&long_name, Some(other)),
                Err(Error::ConflictingSboxes)
            );
        }
    }
    assert_eq!(Parameters::new(128, 128, 31, 20).unwrap().to_string(), "128-128-20-m31");
    assert_eq!("128-128-20-m43".parse::<Parameters>(), Err(Error::Sboxes { most: 42 }));
    for name in ["9-9-4-m", "9-9-m1", "9-9-4-m1-m1", "9-9-4-m+1", "9-9-4m1"] {
        assert_eq!(name.parse::<Parameters>(), Err(Error::MalformedName), "{name}");
    }
}

#[track_caller]
fn assert_refused(instance: &Instance, keys: Keys<'_>, blocks: &[u8], error: Error) {
    let mut data = blocks.to_vec();
    for options in on_every_backend().chain([Options::new().parallel()]) {
        assert_eq!(instance.encrypt_with(keys, &mut data, options), Err(error));
        assert_eq!(instance.decrypt_with(keys, &mut data, options), Err(error));
        if let Keys::One(key) = keys {
            let cipher = || instance.cipher(key, options);
            assert_eq!(cipher().and_then(|cipher| cipher.encrypt(&mut data)), Err(error));
            assert_eq!(cipher().and_then(|cipher| cipher.decrypt(&mut data)), Err(error));
        }
        assert!(data == blocks, "{error}, but the data changed");
    }
}

#[test]
fn wrong_lengths() {
    let instance = generate([24, 16, 2, 2]);
    let key_length = |expected, found| Error::KeyLength { expected, found };
    let data_length = |found| Error::DataLength { block_len: 3, found };
    for (keys, len, error) in [
        (Keys::One(&[]), 0, key_length(2, 0)),
        (Keys::One(&[1]), 3, key_length(2, 1)),
        (Keys::One(&[1; 4]), 6, key_length(2, 4)),
        (Keys::PerBlock(&[1; 2]), 0, key_length(0, 2)),
        (Keys::PerBlock(&[1; 2]), 6, key_length(4, 2)),
        (Keys::PerBlock(&[1; 5]), 6, key_length(4, 5)),
        (Keys::One(&[1; 2]), 2, data_length(2)),
        (Keys::One(&[1; 2]), 601, data_length(601)),
        (Keys::PerBlock(&[1; 4]), 7, data_length(7)),
    ] {
        assert_refused(&instance, keys, &vec![7; len], error);
    }
}

#[test]
fn every_padding_bit_anywhere_in_a_batch() {
    for instance in [shared("129-129-4"), shared("255-255-4"), &generate([13, 2, 1, 1])] {
        let parameters = instance.parameters();
        let (key_len, block_len) = (parameters.key_len(), parameters.block_len());
        for (count, index) in [(1, 0), (8, 7), (16, 9), (200, 0), (200, 199)] {
            let [keys, blocks] = inputs("padding", parameters, count);
            for bit in 0..8 * key_len - parameters.key_bits() {
                let mut keys = keys.clone();
                keys[(index + 1) * key_len - 1] |= 1 << bit;
                let (all, one) = (Keys::PerBlock(&keys), &keys[index * key_len..][..key_len]);
                assert_refused(instance, all, &blocks, Error::KeyPadding { index });
                assert_refused(instance, Keys::One(one), &blocks, Error::KeyPadding { index: 0 });
            }
            for bit in 0..8 * block_len - parameters.block_bits() {
                let mut blocks = blocks.clone();
                blocks[(index + 1) * block_len - 1] |= 1 << bit;
                for keys in [Keys::PerBlock(&keys), Keys::One(&keys[..key_len])] {
                    assert_refused(instance, keys, &blocks, Error::BlockPadding { index });
                }
            }
        }
    }
}
