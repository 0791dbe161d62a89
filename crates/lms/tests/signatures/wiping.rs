//! The secret seed is wiped, wherever a key has been.

use std::hint::black_box;

use tatu_lms::file::FileStore;
use tatu_lms::hazmat::{export_secret, import_secret, key_from_seeds, sign_at};
use tatu_lms::{Options, SigningKey, Strategy};
use tatu_testkit::TestRng;
use tatu_testkit::heap::Meter;
use tatu_testkit::pool::assert_helper_wiped;
use tatu_testkit::stack::assert_stack_wiped;
use tatu_testkit::wiping::assert_wiped;

use crate::{SMALL, seeds, test_key};

#[global_allocator]
static METER: Meter = Meter;

#[test]
fn from_the_heap() {
    let (set, folder) = (SMALL.parse().unwrap(), tempfile::tempdir().unwrap());
    let (seed, path) = (&seeds(set)[..24], folder.path().join("key"));
    let options = Options::new().parallel(Strategy::Winternitz);
    assert_wiped(&[seed], || {
        let exported =
            export_secret(&SigningKey::generate(set, &mut TestRng::new(SMALL), &options).unwrap());
        assert!(exported.ends_with(seed));
        FileStore::create(&path, import_secret(&exported).unwrap(), None).unwrap();
        FileStore::open(&path).unwrap().signer(Options::new()).unwrap().sign(b"m").unwrap();
    });
}

#[test]
fn from_the_stack_on_every_backend() {
    for backend in tatu_testkit::backends() {
        let options = Options::new().backend(backend);
        for name in [SMALL, "LMS-SHAKE_M32_H5_W1"] {
            let (key, set) = (test_key(name, &options), name.parse().unwrap());
            let seeds = seeds(set);
            let seed = &seeds[..seeds.len() - 16];
            assert_stack_wiped(&[seed], || drop(black_box(key_from_seeds(set, &seeds, &options))));
            assert_stack_wiped(&[seed], || drop(sign_at(&key, 7, b"m", &options).unwrap()));
        }
    }
}

#[test]
fn from_the_stack_of_a_pools_thread() {
    let set = "LMS-SHAKE_M32_H5_W4".parse().unwrap();
    for strategy in [Strategy::Ots, Strategy::Winternitz] {
        let (seeds, options) = (seeds(set), Options::new().parallel(strategy));
        assert_helper_wiped(&[&seeds[..32]], || drop(key_from_seeds(set, &seeds, &options)));
    }
}
