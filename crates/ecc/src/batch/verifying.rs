//! ECDSA verifying. Every signature is checked by itself, and all data here is public.

use alloc::vec;
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::Deref;

use sha2::digest::Digest;
use tatu_common::guard;
use tatu_modmul::fields::Element;

use super::products::{self, Numbers};
use super::{Options, for_each_chunk, key_of, same_length};
use crate::curve_group::Secrecy;
use crate::ecdsa::{Signature, VerifyingKey, has_x_vartime, scalar_of_hash};
use crate::{Curve, Error, Point, Scalar};

/// From this many items on, a batch with one key gains more from the key's table than the table costs.
const FEWEST_TO_PREPARE: usize = 32;

/// The verdict on each item of a batch, in order. It dereferences to a slice of them.
///
/// The [module's page](super) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a batch that has run may still hold invalid signatures"]
pub struct Verdicts(Vec<Result<(), Error>>);

impl Verdicts {
    /// `Ok` if every signature is valid, and otherwise the first error.
    pub fn all(&self) -> Result<(), Error> {
        self.0.iter().copied().collect()
    }
}

impl Deref for Verdicts {
    type Target = [Result<(), Error>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// Verifies each signature on its message, with the curve's own hash, as [`VerifyingKey::verify`]
/// does. The [module's page](super) has an example.
///
/// **The outer `Ok` says only that the lengths fit.** Each item's verdict is in the [`Verdicts`].
pub fn verify<C: Curve>(
    keys: &[impl Borrow<VerifyingKey<C>> + Sync],
    messages: &[impl AsRef<[u8]> + Sync],
    signatures: &[impl Borrow<Signature<C>> + Sync],
    options: Options,
) -> Result<Verdicts, Error> {
    same_length(messages.len(), signatures.len())?;
    verify_all(keys, |index| C::Hash::digest(&messages[index]), signatures, options)
}

/// [`verify`] for hashes of 16 bytes or more, as by [`VerifyingKey::verify_hash`]. Compute them
/// yourself: for a "hash" of their choice, anyone can make a signature.
///
/// ```
/// use tatu_ecc::batch::{self, Options};
/// use tatu_ecc::sha2::{Digest, Sha256};
/// use tatu_ecc::{Error, P256, ecdsa::SigningKey};
///
/// let key = SigningKey::<P256>::generate(&mut getrandom::SysRng)?;
/// let hash = Sha256::digest("record");
/// let signature = key.sign_hash::<Sha256>(&hash);
/// let signatures = [&signature; 2];
/// let verdicts = batch::verify_hashes(&[key.public_key()], &[&hash[..], b"short"], &signatures, Options::new())?;
/// assert_eq!(*verdicts, [Ok(()), Err(Error::HashTooShort)]);
/// # Ok::<(), Error>(())
/// ```
pub fn verify_hashes<C: Curve>(
    keys: &[impl Borrow<VerifyingKey<C>> + Sync],
    hashes: &[impl AsRef<[u8]> + Sync],
    signatures: &[impl Borrow<Signature<C>> + Sync],
    options: Options,
) -> Result<Verdicts, Error> {
    same_length(hashes.len(), signatures.len())?;
    verify_all(keys, |index| &hashes[index], signatures, options)
}

fn verify_all<C: Curve, Hash: AsRef<[u8]>>(
    keys: &[impl Borrow<VerifyingKey<C>> + Sync],
    hash: impl Fn(usize) -> Hash + Sync,
    signatures: &[impl Borrow<Signature<C>> + Sync],
    options: Options,
) -> Result<Verdicts, Error> {
    let key = key_of::<VerifyingKey<C>>(keys, signatures.len())?;
    if let [signature] = signatures {
        return Ok(Verdicts(vec![key(0).verify_hash(hash(0).as_ref(), signature.borrow())]));
    }
    let needs_table =
        keys.len() == 1 && signatures.len() >= FEWEST_TO_PREPARE && key(0).table().is_empty();
    let prepared = needs_table.then(|| key(0).clone().with_backend(options.backend).prepared());
    let mut verdicts = vec![Err(Error::InvalidSignature); signatures.len()];
    for_each_chunk(options, guard::PUBLIC, &mut verdicts, |start, verdicts| {
        let item = |item: usize| Item {
            key: prepared.as_ref().unwrap_or_else(|| key(start + item)),
            e: scalar_of_hash(hash(start + item).as_ref()),
            signature: signatures[start + item].borrow(),
        };
        verify_chunk(options, &Vec::from_iter((0..verdicts.len()).map(item)), verdicts);
    });
    Ok(Verdicts(verdicts))
}

struct Item<'a, C: Curve> {
    key: &'a VerifyingKey<C>,
    e: Result<Scalar<C>, Error>,
    signature: &'a Signature<C>,
}

fn verify_chunk<C: Curve>(
    options: Options,
    items: &[Item<'_, C>],
    verdicts: &mut [Result<(), Error>],
) {
    let backend = options.backend;
    let inverses = products::inverses(items.iter().map(|item| &item.signature.s));
    // An item with a bad hash goes along with 0 in the hash's place.
    let u1 = |&number: &usize| {
        items[number].e.as_ref().map_or(Element::ZERO, |e| e.0) * inverses.0[number]
    };
    let u2 = |&number: &usize| items[number].signature.r.0 * inverses.0[number];
    let mut judge = |number: usize, projective| {
        let Item { e, signature, .. } = &items[number];
        let is_valid = has_x_vartime(&Point { projective, backend }, &signature.r);
        let outcome = is_valid.then_some(()).ok_or(Error::InvalidSignature);
        verdicts[number] = e.as_ref().map_err(|error| *error).and(outcome);
    };
    for numbers in products::by_kind(items.len(), |number| items[number].key) {
        let (in_lanes, rest) = numbers.split_at(C::share_of_lanes(backend, numbers.len()));
        let [u1s, u2s] =
            [Numbers::<C>::plain(in_lanes.iter().map(u1)), Numbers::plain(in_lanes.iter().map(u2))];
        let of_generator = products::of_generator(backend, Secrecy::Public, &u1s);
        let keys = in_lanes.iter().map(|&number| items[number].key);
        let of_keys = products::of_keys(backend, Secrecy::Public, keys, &u2s);
        for ((&number, first), second) in in_lanes.iter().zip(&*of_generator).zip(&*of_keys) {
            // A signer can make the two products equal or opposite, so this addition is the complete one.
            judge(number, C::add(backend, first, second));
        }
        for number in rest {
            let (key, scalars) =
                (items[*number].key, [&u1(number).to_plain(), &u2(number).to_plain()]);
            judge(
                *number,
                match key.table() {
                    [] => C::combine_vartime(backend, key.affine(), scalars),
                    table => C::combine_tables_vartime(
                        backend,
                        [(C::generator_table(), scalars[0]), (table, scalars[1])],
                    ),
                },
            );
        }
    }
}
