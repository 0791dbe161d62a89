//! XMSS key generation.

#[cfg(feature = "std")]
pub(crate) mod signer;

use alloc::vec::Vec;

use tatu_xmss::hazmat::{Derivation, export_secret, key_from_seeds};
use tatu_xmss::{Options, ParameterSet, SigningKey};

use crate::controls::leak_by_branch;
use crate::marks::secret;
use crate::{backends, on_every_backend, publish};

/// Every hash function at every length, with the smallest trees there are.
const SETS: [&str; 7] = [
    "XMSSMT-SHA2_20/4_256",
    "XMSSMT-SHA2_20/4_192",
    "XMSSMT-SHA2_20/4_512",
    "XMSSMT-SHAKE_20/4_256",
    "XMSSMT-SHAKE_20/4_512",
    "XMSSMT-SHAKE256_20/4_256",
    "XMSSMT-SHAKE256_20/4_192",
];

/// The kernels that meet secrets here are those of signing, which has every set.
pub(crate) fn keygen() {
    check_keygen(SETS[0], Derivation::Sp800_208);
}

#[cfg(feature = "std")]
pub(crate) fn threads() {
    for strategy in [tatu_xmss::Strategy::Ots, tatu_xmss::Strategy::Winternitz] {
        on_every_backend(|backend| {
            let options = Options::new().backend(backend).parallel(strategy);
            secret_key(SETS[0], Derivation::Sp800_208, &options);
        });
    }
}

/// Leaks a key's secret, to show that the library's own declassification has left it marked.
pub(crate) fn control() {
    let options = Options::new().backend(backends::best());
    let secret = export_secret(&secret_key(SETS[0], Derivation::Sp800_208, &options));
    // The export ends with SK_SEED and SK_PRF, and this is SK_SEED.
    leak_by_branch(&secret[secret.len() - 64..][..32]);
}

fn check_keygen(set: &str, derivation: Derivation) {
    on_every_backend(|backend| {
        secret_key(set, derivation, &Options::new().backend(backend));
    });
}

fn secret_key(set: &str, derivation: Derivation, options: &Options) -> SigningKey {
    let set: ParameterSet = set.parse().expect("a standard name");
    let seeds = secret(Vec::from_iter((0..).take(3 * set.hash_len())));
    let key = key_from_seeds(set, &seeds, derivation, options).expect("three whole seeds");
    publish(key.verifying_key().as_bytes());
    key
}
