//! The contract that every signature family keeps.

use tatu_lms::hazmat::{MemoryStore, key_from_seeds};
use tatu_lms::{Options, Signature, Signer};
use tatu_testkit::contract::{check, written};

use crate::{SMALL, seeds};

#[test]
fn the_traits_and_streams_work_as_in_every_family() {
    for set in [SMALL, "LMS-SHA256_M24_H5_W2"].map(|name| name.parse().unwrap()) {
        let (seeds, message) = (seeds(set), b"a message in parts");
        let [signer, other] = [&seeds[..], &[7; 40]].map(|seeds| {
            let key = key_from_seeds(set, seeds, &Options::new()).unwrap();
            Signer::new(key, MemoryStore::new(0..9), Options::new())
        });
        check::<_, Signature>([&signer, &other], &seeds[..24]);

        let signature = written(signer.sign_stream().unwrap(), message).finish().unwrap();
        let verification = signer.verifying_key().verify_stream(&signature).unwrap();
        assert_eq!(verification.index(), Some(3));
        written(verification, message).finish().unwrap();
    }
}
