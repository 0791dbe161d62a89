//! The promised bounds on stack and heap.

use tatu_perk::{Options, ParameterSet, VerifyingKey};
use tatu_testkit::heap::{Meter, peak_of};

use crate::{MESSAGE, signed};

#[global_allocator]
static METER: Meter = Meter;

#[test]
fn every_set_fits_its_stack_and_heap() {
    let run = || {
        // The versions differ in no size but the signature's, which is larger in v1.0.
        for set in ParameterSet::all()
            .filter(|set| set.version() == tatu_perk::Version::V1_0 || set.name() == "V-short3")
        {
            let ((key, signature), signing) = peak_of(|| signed(set, Options::new()));
            let (verdict, verifying) = peak_of(|| {
                VerifyingKey::from_bytes(set, key.verifying_key().as_bytes())?
                    .verify(MESSAGE, &signature)
            });
            assert_eq!(verdict, Ok(()));
            assert!(
                (set.signature_len()..=8 << 20).contains(&signing),
                "{set} signs in {signing} bytes"
            );
            assert!((1..=512 << 10).contains(&verifying), "{set} verifies in {verifying} bytes");
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}
