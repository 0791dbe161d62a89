//! Hedged nonces. Each is a hash of the protocol, the curve, a secret, the message and fresh
//! randomness. So even if the random generator repeats itself, a nonce repeats only when all the
//! other inputs are the same too.

use core::convert::Infallible;

use rand_core::TryCryptoRng;
use shake::Shake256;
use shake::digest::{ExtendableOutput, Update, XofReader};
use zeroize::Zeroizing;

use crate::{Curve, Error, Protocol, Scalar};

pub(crate) type Randomness = Zeroizing<[u8; 32]>;

pub(crate) fn randomness<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Randomness, Error> {
    let mut bytes = Randomness::default();
    rng.try_fill_bytes(&mut *bytes).map_err(|_| Error::Rng)?;
    Ok(bytes)
}

/// Calls `attempt` with one nonce after another, none of them 0, until it gives a result.
///
/// Each of `fields` is hashed after its length, which must be below 2^16. The parts of `message`
/// come last, joined.
pub(crate) fn hedged<C: Curve, P: Protocol, T>(
    fields: &[&[u8]],
    message: &[&[u8]],
    mut attempt: impl FnMut(&Scalar<C>) -> Option<T>,
) -> T {
    let mut sponge = Shake256::default();
    for field in [b"tatu nonce", P::NAME.as_bytes(), C::NAME.as_bytes()].iter().chain(fields) {
        sponge.update(&(field.len() as u16).to_be_bytes());
        sponge.update(field);
    }
    message.iter().for_each(|part| sponge.update(part));
    let mut stream = sponge.finalize_xof();
    loop {
        let Ok(nonce) = Scalar::from_wide(|bytes| {
            stream.read(bytes);
            Ok::<_, Infallible>(())
        });
        if let Some(result) = nonce.nonzero().ok().and_then(|nonce| attempt(&nonce)) {
            return result;
        }
    }
}
