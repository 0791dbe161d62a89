//! ECDSA signing.

use alloc::vec;
use alloc::vec::Vec;
use core::borrow::Borrow;

use rand_core::TryCryptoRng;
use sha2::digest::{Digest, Output};
use zeroize::Zeroizing;

use super::products::{self, Numbers};
use super::{FOR_ANY_CURVE, Options, for_each_chunk, key_of};
use crate::curve_group::Secrecy;
use crate::ecdsa::{Signature, SigningKey, rfc6979, scalar_of_hash};
use crate::{Curve, Error, Scalar, Sha2};

/// How many items' randomness is drawn at once. Only the calling thread may use the generator.
const DRAWN_AT_ONCE: usize = 4096;

/// Signs each message with the curve's own hash and RFC 6979's nonce, as
/// [`Signer::sign`](signature::Signer::sign) does. The [module's page](super) has an example.
///
/// This fails only if there is neither one key nor one for each message.
pub fn sign<C: Curve>(
    keys: &[impl Borrow<SigningKey<C>> + Sync],
    messages: &[impl AsRef<[u8]> + Sync],
    options: Options,
) -> Result<Vec<Signature<C>>, Error> {
    let hash = |index: usize| scalar_of_digest::<C, C::Hash>(&C::Hash::digest(&messages[index]));
    deterministic::<C, C::Hash>(&key_of(keys, messages.len())?, &hash, messages.len(), options)
}

/// [`sign`] for hashes that `H` has made, as by [`SigningKey::sign_hash`].
///
/// ```
/// use tatu_ecc::batch::{self, Options};
/// use tatu_ecc::sha2::{Digest, Sha512};
/// use tatu_ecc::{P256, ecdsa::SigningKey};
///
/// let key = SigningKey::<P256>::generate(&mut getrandom::SysRng)?;
/// let hashes = ["one", "two"].map(Sha512::digest);
/// let signatures = batch::sign_hashes::<_, Sha512>(&[&key], &hashes, Options::new())?;
/// assert_eq!(signatures[1], key.sign_hash::<Sha512>(&hashes[1]));
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
pub fn sign_hashes<C: Curve, H: Sha2>(
    keys: &[impl Borrow<SigningKey<C>> + Sync],
    hashes: &[Output<H>],
    options: Options,
) -> Result<Vec<Signature<C>>, Error> {
    let hash = |index: usize| scalar_of_digest::<C, H>(&hashes[index]);
    deterministic::<C, H>(&key_of(keys, hashes.len())?, &hash, hashes.len(), options)
}

/// [`sign`] with hedged nonces, which is faster. Each message takes the next 32 bytes of `rng`, as a
/// single call does. If the generator fails, so does the whole batch.
///
/// ```
/// use tatu_ecc::batch::{self, Options};
/// use tatu_ecc::{P521, ecdsa::SigningKey};
///
/// let key = SigningKey::<P521>::generate(&mut getrandom::SysRng)?;
/// let signatures = batch::sign_with_rng(&[&key], &["one", "two"], &mut getrandom::SysRng, Options::new())?;
/// key.public_key().verify(b"two", &signatures[1])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sign_with_rng<C: Curve, R: TryCryptoRng + ?Sized>(
    keys: &[impl Borrow<SigningKey<C>> + Sync],
    messages: &[impl AsRef<[u8]> + Sync],
    rng: &mut R,
    options: Options,
) -> Result<Vec<Signature<C>>, Error> {
    let hash = |index: usize| scalar_of_digest::<C, C::Hash>(&C::Hash::digest(&messages[index]));
    let key = key_of(keys, messages.len())?;
    if let [message] = messages {
        return Ok(vec![key(0).sign_hash_with_rng(rng, &C::Hash::digest(message))?]);
    }
    let mut signatures = placeholders(messages.len());
    C::guarded(|| {
        for (number, signatures) in signatures.chunks_mut(DRAWN_AT_ONCE).enumerate() {
            let mut randomness = Zeroizing::new(vec![[0; 32]; signatures.len()]);
            rng.try_fill_bytes(randomness.as_flattened_mut()).map_err(|_| Error::Rng)?;
            let first = number * DRAWN_AT_ONCE;
            for_each_chunk(options, FOR_ANY_CURVE, signatures, |start, signatures| {
                let item = |item| (key(first + start + item), hash(first + start + item));
                let nonces: Nonces<'_, C> = &|item, key, e, attempt| {
                    key.hedged_nonces(e, &randomness[start + item], attempt)
                };
                sign_chunk(options, &item, nonces, signatures);
            });
        }
        Ok(signatures)
    })
}

fn scalar_of_digest<C: Curve, H: Sha2>(hash: &Output<H>) -> Scalar<C> {
    scalar_of_hash(hash).expect("SHA-2 is long enough")
}

fn deterministic<'a, C: Curve, H: Sha2>(
    key: &(dyn Fn(usize) -> &'a SigningKey<C> + Sync),
    hash: &(dyn Fn(usize) -> Scalar<C> + Sync),
    count: usize,
    options: Options,
) -> Result<Vec<Signature<C>>, Error> {
    if count == 1 {
        return Ok(vec![key(0).sign_deterministic::<H>(&hash(0))]);
    }
    let mut signatures = placeholders(count);
    C::guarded(|| {
        for_each_chunk(options, FOR_ANY_CURVE, &mut signatures, |start, signatures| {
            let item = |item| (key(start + item), hash(start + item));
            let nonces: Nonces<'_, C> =
                &|_, key, e, attempt| rfc6979::nonces::<C, H, _>(&key.scalar, e, attempt);
            sign_chunk(options, &item, nonces, signatures);
        });
    });
    Ok(signatures)
}

fn placeholders<C: Curve>(count: usize) -> Vec<Signature<C>> {
    vec![Signature { r: Scalar::ONE, s: Scalar::ONE }; count]
}

/// Given an item's number, key and scalar, calls the last argument with one nonce after another, until
/// that gives `Some`.
type Nonces<'a, C> =
    &'a dyn Fn(usize, &SigningKey<C>, &Scalar<C>, &mut dyn FnMut(&Scalar<C>) -> Option<()>);

/// `item` gives an item's key and the scalar that it signs.
fn sign_chunk<'a, C: Curve>(
    options: Options,
    item: &dyn Fn(usize) -> (&'a SigningKey<C>, Scalar<C>),
    nonces: Nonces<'_, C>,
    signatures: &mut [Signature<C>],
) {
    let items = Vec::from_iter((0..signatures.len()).map(item));
    let mut first_nonces = vec![Scalar::<C>::ZERO; items.len()];
    for (number, (key, e)) in items.iter().enumerate() {
        nonces(number, key, e, &mut |nonce| {
            first_nonces[number].0 = nonce.0;
            Some(())
        });
    }
    let scalars = Numbers::<C>::plain(first_nonces.iter().map(|nonce| nonce.0));
    let points = products::of_generator(options.backend, Secrecy::Secret, &scalars);
    let inverses = products::inverses(first_nonces.iter());
    C::normalize_each(options.backend, &points, &mut |number, point| {
        let ((key, e), place) = (&items[number], &mut signatures[number]);
        match key.finish_signature(point, &Scalar(inverses.0[number]), e) {
            Some(signature) => *place = signature,
            // Nobody can find a nonce that gives an `r` or `s` of 0. If one came, the next is tried.
            None => nonces(number, key, e, &mut |nonce| {
                key.sign_with(nonce, e).map(|made| *place = made)
            }),
        }
    });
}
