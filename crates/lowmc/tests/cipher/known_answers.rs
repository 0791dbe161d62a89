//! Digests over the project's own inputs, fixed once the conformance tests passed.

use sha2::{Digest, Sha256};
use tatu_lowmc::{Instance, Keys, Parameters};

use crate::{inputs, on_every_backend};

/// The name, the S-boxes, and the start of the SHA-256 of 25 ciphertexts under 25 keys.
const ANSWERS: [(&str, usize, &str); 8] = [
    ("129-129-4", 43, "f43bf82eecabe3bf403c4347ef206107"),
    ("192-192-4", 64, "9d64bb74316d0706eb0abc1f41901bc8"),
    ("255-255-4", 85, "803665be536912b7c6fcdbc3d5855883"),
    ("128-128-20", 10, "4b5c8a25a02fdfccd0b75278bf0fd3cb"),
    ("192-192-30", 10, "ce772ba736fdf5f8c56ae980c580e467"),
    ("256-256-38", 10, "de7f2be354a83a79522e59108b89325c"),
    ("128-80-12", 31, "36600280785198200e2f9cd1bdac210a"),
    ("256-128-14", 63, "46d446f8812ce9d49735ae8a9d3bebbb"),
];

#[test]
fn ciphertexts_never_change() {
    for (name, sboxes, expected) in ANSWERS {
        let parameters = Parameters::from_name(name, Some(sboxes)).unwrap();
        let generated;
        let instance = match Instance::shared(parameters) {
            Some(instance) => instance,
            None => {
                generated = Instance::new(parameters);
                &generated
            }
        };
        for options in on_every_backend() {
            let [keys, mut blocks] = inputs(name, parameters, 25);
            instance.encrypt_with(Keys::PerBlock(&keys), &mut blocks, options).unwrap();
            assert_eq!(hex::encode(&Sha256::digest(blocks)[..16]), expected, "{name}, {options:?}");
        }
    }
}
