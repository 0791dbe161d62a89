//! The secret seeds are wiped, wherever a key has been.

use std::hint::black_box;

use tatu_testkit::TestRng;
use tatu_testkit::heap::Meter;
use tatu_testkit::stack::assert_stack_wiped;
use tatu_testkit::wiping::assert_wiped;
use tatu_xmss::file::FileStore;
use tatu_xmss::hazmat::{export_secret, import_foreign, import_secret, key_from_seeds, sign_at};
use tatu_xmss::{Options, SigningKey};

use crate::{SMALL, seeds, test_key};

#[global_allocator]
static METER: Meter = Meter;

/// `SK_SEED ‖ SK_PRF`.
fn secret() -> Vec<u8> {
    seeds(SMALL.parse().unwrap())[..64].to_vec()
}

#[test]
fn in_memory() {
    let (secret, options) = (secret(), Options::new());
    assert_wiped(&[&secret], || {
        let key = SigningKey::generate(SMALL.parse().unwrap(), &mut TestRng::new(SMALL), &options);
        let exported = export_secret(&key.unwrap());
        assert!(exported.ends_with(&secret));
        sign_at(&import_secret(&exported).unwrap(), 7, b"message", &options).unwrap();
    });
}

#[test]
fn from_the_stack() {
    for backend in tatu_testkit::backends() {
        let options = Options::new().backend(backend);
        for name in
            [SMALL, "XMSSMT-SHA2_20/4_512", "XMSSMT-SHAKE256_20/4_256", "XMSSMT-SHAKE_20/4_512"]
        {
            let (key, seeds) = (test_key(name, &options), seeds(name.parse().unwrap()));
            let make =
                || key_from_seeds(name.parse().unwrap(), &seeds, Default::default(), &options);
            assert_stack_wiped(&[&seeds[..64]], || drop(black_box(make())));
            assert_stack_wiped(&[&seeds[..64]], || drop(sign_at(&key, 7, b"m", &options).unwrap()));
        }
    }
}

#[test]
fn through_a_key_file() {
    let (folder, key) = (tempfile::tempdir().unwrap(), test_key(SMALL, &Options::new()));
    let path = folder.path().join("key");
    assert_wiped(&[&secret()], || {
        FileStore::create(&path, key, None).unwrap();
        let store = FileStore::open(&path).unwrap();
        store.advance(3, None).unwrap();
        store.signer(Options::new()).unwrap().sign(b"message").unwrap();
    });
}

#[test]
fn through_an_import() {
    let (secret, key) = (secret(), test_key(SMALL, &Options::new()));
    let (oid, root_and_seed) = key.verifying_key().as_bytes().split_at(4);
    let raw = [oid, &[0; 3], &secret, root_and_seed].concat();
    assert_wiped(&[&secret], || {
        black_box(import_foreign(&raw, None, &Options::new()).unwrap());
    });
}
