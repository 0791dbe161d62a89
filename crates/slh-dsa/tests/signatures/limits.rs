//! The promised bounds on stack and heap.

use tatu_slh_dsa::ParameterSet::{Sha2_128s, Sha2_192s, Sha2_256f, Sha2_256s};
use tatu_slh_dsa::signature::Verifier;
use tatu_slh_dsa::{Options, ParameterSet, VerifyingKey};
use tatu_testkit::heap::{Meter, peak_of};

use crate::{TEXT, key, signed};

#[global_allocator]
static METER: Meter = Meter;

#[test]
#[ignore = "slow"]
fn every_set_fits_its_stack_and_heap() {
    let run = || {
        for set in ParameterSet::all() {
            let ((key, signature), signing) = peak_of(|| signed(set, Options::new()));
            assert!((set.signature_len()..=1 << 20).contains(&signing), "{set}: {signing} bytes");
            let (is_valid, verifying) = peak_of(|| {
                let public = VerifyingKey::from_bytes(set, key.verifying_key().as_bytes()).unwrap();
                public.verify(TEXT, &signature).is_ok()
            });
            assert_eq!((is_valid, verifying), (true, 0), "{set}");
        }
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_kept_tree_takes_the_stated_memory() {
    for (set, kib) in [(Sha2_128s, 17), (Sha2_192s, 25), (Sha2_256s, 17), (Sha2_256f, 2)] {
        let held = |options| {
            let key = key(set, options);
            peak_of(|| key.clone()).1
        };
        let tree = held(Options::new().keep_top_tree()) - held(Options::new());
        assert_eq!(tree.div_ceil(1 << 10), kib, "{set}");
    }
}
