//! Tests the compact hashes against RustCrypto's, at every length from zero to more than two blocks.

use sha2::Digest;
use shake::ExtendableOutput;

use super::{Update, compact_sha2, compact_shake};

macro_rules! agrees {
    ($name:ident, $Compact:ty, $len:literal, $expected:expr) => {
        #[test]
        fn $name() {
            let bytes: [u8; 340] = core::array::from_fn(|i| (i * 7 + 1) as u8);
            for length in 0..=bytes.len() {
                for piece in [1, 23, 200] {
                    let (mut hash, mut digest) = (<$Compact>::default(), [0; $len]);
                    bytes[..length].chunks(piece).for_each(|piece| hash.update(piece));
                    hash.finish_into(&mut digest);
                    assert_eq!(digest[..], $expected(&bytes[..length])[..], "{length} by {piece}");
                }
            }
        }
    };
}

fn squeezed<X: ExtendableOutput + Default>(message: &[u8]) -> [u8; 64] {
    let mut digest = [0; 64];
    X::digest_xof(message, &mut digest);
    digest
}

agrees!(compact_sha256, compact_sha2::Sha256, 32, sha2::Sha256::digest);
agrees!(compact_sha512, compact_sha2::Sha512, 64, sha2::Sha512::digest);
agrees!(compact_shake128, compact_shake::Shake128, 64, squeezed::<shake::Shake128>);
agrees!(compact_shake256, compact_shake::Shake256, 64, squeezed::<shake::Shake256>);
