//! The specification's algorithms as test vectors and benchmarks need them, for all twelve sets.
//!
//! **A picnic3 signature reveals its signing key.** Never sign with a picnic3 key that matters.
//!
//! ```
//! use tatu_picnic::{Options, Picnic3L1, hazmat};
//!
//! let key = hazmat::key_from_seeds(Picnic3L1, &[1; 34], Options::new())?;
//! let signature = hazmat::sign_deterministic(&key, b"for tests only");
//! key.verifying_key().verify_message(b"for tests only", &signature)?;
//! # Ok::<(), tatu_picnic::Error>(())
//! ```

use tatu_common::guard;

use crate::lanes::number;
use crate::statement::Statement;
use crate::{Error, Options, Parameters, Signature, SigningKey};

/// The key of `seeds`, which are the LowMC key and then the plaintext. Their padding bits are
/// ignored. A picnic3 key signs only through [`sign_deterministic`].
pub fn key_from_seeds<P: Parameters>(
    set: P,
    seeds: &[u8],
    options: Options,
) -> Result<SigningKey<P>, Error> {
    let len = set.parameter_set().shape().block_len();
    if seeds.len() != 2 * len {
        return Err(Error::SeedLength { expected: 2 * len, found: seeds.len() });
    }
    Ok(guard::PROOF.run(|| SigningKey::from_parts(set, &seeds[..len], &seeds[len..], options)))
}

/// Like [`SigningKey::from_bytes_with`], but it takes picnic3 keys too.
pub fn key_from_bytes<P: Parameters>(
    set: P,
    bytes: &[u8],
    options: Options,
) -> Result<SigningKey<P>, Error> {
    guard::PROOF.run(|| SigningKey::decode(set, bytes, options))
}

/// Signs with randomness from the key and the message alone.
///
/// **That leaves out the set**, so one message signed with the same key in an FS and a UR set
/// reveals the key.
pub fn sign_deterministic<P: Parameters>(key: &SigningKey<P>, message: &[u8]) -> Signature<P> {
    let statement = key.verifying_key().statement();
    let Statement { shape, ciphertext, plaintext, .. } = statement;
    guard::PROOF.run(|| {
        let input = [&key.key, message, ciphertext, plaintext, &number(shape.lowmc.block_bits())];
        key.sign_from(statement.shake().start(&input).finish(), &[message])
    })
}
