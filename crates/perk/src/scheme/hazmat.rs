//! The specification's algorithms, for test vectors. The caller supplies the random bytes.
//!
//! ```
//! use tatu_perk::{IFast3, Options, hazmat};
//!
//! let key = hazmat::key_from_seeds(IFast3, &[1; 32], Options::new())?;
//! let signature = hazmat::sign_with_randomness(&key, &[2; 48], b"once only")?;
//! key.verifying_key().verify(b"once only", &signature)?;
//! # Ok::<(), tatu_perk::Error>(())
//! ```

use tatu_common::guard;

use super::{Error, Options, Parameters, Signature, SigningKey};

/// The key of `seeds`, which are the public seed and then the secret one.
pub fn key_from_seeds<P: Parameters>(
    set: P,
    seeds: &[u8],
    options: Options,
) -> Result<SigningKey<P>, Error> {
    let seed_len = set.parameter_set().seed_len();
    check_length(seeds, 2 * seed_len)?;
    guard::PROOF
        .run(|| SigningKey::from_seeds(set, &seeds[..seed_len], &seeds[seed_len..], options))
}

/// Signs with `randomness`, which is the master seed and then the salt.
///
/// **Using the same bytes for a second message reveals the key**, and so does showing the seed.
pub fn sign_with_randomness<P: Parameters>(
    key: &SigningKey<P>,
    randomness: &[u8],
    message: &[u8],
) -> Result<Signature<P>, Error> {
    check_length(randomness, key.randomness_len())?;
    Ok(guard::PROOF.run(|| key.sign_with(randomness, &[message])))
}

fn check_length(bytes: &[u8], expected: usize) -> Result<(), Error> {
    (bytes.len() == expected)
        .then_some(())
        .ok_or(Error::SeedLength { expected, found: bytes.len() })
}
