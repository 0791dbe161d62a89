//! Making keys, and agreeing on secrets.

use alloc::vec;
use alloc::vec::Vec;
use core::borrow::Borrow;

use rand_core::TryCryptoRng;

use super::products::{self, Numbers};
use super::{FOR_ANY_CURVE, Options, for_each_chunk, key_of};
use crate::curve_group::Secrecy;
use crate::shared_secret::times_cofactor;
use crate::{Curve, Error, Protocol, Scalar, SecretKey, SharedSecret, ecdh};

/// Makes `count` keys: the same ones that as many calls of [`SecretKey::generate`] would make with
/// this generator. The [module's page](super) has an example.
pub fn generate<C: Curve, P: Protocol, R: TryCryptoRng + ?Sized>(
    count: usize,
    rng: &mut R,
    options: Options,
) -> Result<Vec<SecretKey<C, P>>, Error> {
    C::guarded(|| {
        if count == 1 {
            return Ok(vec![SecretKey::draw(rng)?.with_backend(options.backend)]);
        }
        let mut keys = Vec::with_capacity(count);
        for _ in 0..count {
            keys.push(SecretKey::without_public_key(Scalar::draw(rng)?, options.backend));
        }
        for_each_chunk(options, FOR_ANY_CURVE, &mut keys, |_, keys| {
            let scalars = Numbers::<C>::plain(keys.iter().map(|key| key.scalar.0));
            let points = products::of_generator(options.backend, Secrecy::Secret, &scalars);
            C::normalize_each(options.backend, &points, &mut |item, point| {
                keys[item].set_public_key(point)
            });
        });
        Ok(keys)
    })
}

/// The secret that each key shares with its peer, as by [`ecdh::SecretKey::agree`].
///
/// This fails only if there is neither one key nor one for each peer.
///
/// ```
/// use tatu_ecc::batch::{self, Options};
/// use tatu_ecc::{P384, ecdh};
///
/// let server = ecdh::SecretKey::<P384>::generate(&mut getrandom::SysRng)?;
/// let clients: Vec<ecdh::SecretKey<P384>> = batch::generate(8, &mut getrandom::SysRng, Options::new())?;
/// let hellos = Vec::from_iter(clients.iter().map(|client| client.public_key()));
///
/// let secrets = batch::agree(&[&server], &hellos, Options::new())?;
/// assert_eq!(secrets[5].as_bytes(), clients[5].agree(server.public_key()).as_bytes());
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
pub fn agree<C: Curve>(
    keys: &[impl Borrow<ecdh::SecretKey<C>> + Sync],
    peers: &[impl Borrow<ecdh::PublicKey<C>> + Sync],
    options: Options,
) -> Result<Vec<SharedSecret<C>>, Error> {
    let key = key_of::<ecdh::SecretKey<C>>(keys, peers.len())?;
    if let [peer] = peers {
        return Ok(C::guarded(|| vec![key(0).secret_shared_with(peer.borrow())]));
    }
    let mut secrets = Vec::from_iter(peers.iter().map(|_| SharedSecret::zeroed()));
    C::guarded(|| {
        for_each_chunk(options, FOR_ANY_CURVE, &mut secrets, |start, secrets| {
            let peer = |item: usize| peers[start + item].borrow();
            for items in products::by_kind(secrets.len(), peer) {
                let scalars = items.iter().map(|item| times_cofactor(&key(start + item).scalar).0);
                let (scalars, peers) =
                    (Numbers::<C>::plain(scalars), items.iter().map(|&item| peer(item)));
                let points = products::of_keys(options.backend, Secrecy::Secret, peers, &scalars);
                C::normalize_each(options.backend, &points, &mut |i, point| {
                    secrets[items[i]].set(point)
                });
            }
        });
    });
    Ok(secrets)
}
