//! The standard's internal functions, for test vectors. The caller supplies the random bytes.
//!
//! ```
//! use tatu_slh_dsa::{Options, Sha2_128f, hazmat};
//!
//! let key = hazmat::key_from_seeds(Sha2_128f, &[1; 48], Options::new())?;
//! let message = hazmat::internal_message(b"no prefix");
//! let signature = hazmat::sign_with_randomness(&key, &[2; 16], message)?;
//! key.verifying_key().verify_message(message, &signature)?;
//! # Ok::<(), tatu_slh_dsa::Error>(())
//! ```

use crate::{Error, Message, Options, Parameters, Signature, SigningKey};

/// The key of `seeds`, which are `SK.seed`, `SK.prf` and `PK.seed`: algorithm 18.
pub fn key_from_seeds<P: Parameters>(
    set: P,
    seeds: &[u8],
    options: Options,
) -> Result<SigningKey<P>, Error> {
    check_length(seeds, 3 * set.parameter_set().seed_len())?;
    SigningKey::from_seeds(set, seeds, options)
}

/// A message that is taken as the `M'` of algorithms 19 and 20, with no prefix. It has no context, and
/// ignores any that it is given. A key that is restricted to a [`Mode`](crate::Mode) refuses it.
///
/// **Whoever chooses these bytes gets a signature in any context and mode.**
pub const fn internal_message(bytes: &[u8]) -> Message<'_> {
    Message::internal(bytes)
}

/// Signs with `randomness` as the standard's `addrnd`.
pub fn sign_with_randomness<P: Parameters>(
    key: &SigningKey<P>,
    randomness: &[u8],
    message: Message<'_>,
) -> Result<Signature<P>, Error> {
    check_length(randomness, key.verifying_key().parameter_set().seed_len())?;
    key.sign_parts(randomness, message, &[])
}

fn check_length(bytes: &[u8], expected: usize) -> Result<(), Error> {
    let found = bytes.len();
    if found == expected { Ok(()) } else { Err(Error::SeedLength { expected, found }) }
}
