//! Every item of a batch gets the single call's result, whatever its neighbours are.

use std::ops::Deref;

use num_bigint::BigUint;
use tatu_ecc::batch::{self, Options};
use tatu_ecc::ecdsa::{Signature, SigningKey, VerifyingKey};
use tatu_ecc::rand_core::TryRng;
use tatu_ecc::sha2::{Digest, Sha512};
use tatu_ecc::signature::{RandomizedSigner, Signer};
use tatu_ecc::{Backend, Curve, Error, P256, P521, Point, Scalar, ecdh};
use tatu_testkit::heap::peak_of;
use tatu_testkit::{BrokenRng, TestRng};

use crate::multipliers;
use crate::numbers::{key, number, random};

on_nist_curves!(equals_the_single_calls, edge_scalars_agree, steered_signatures_get_their_verdict);

fn on(backend: Backend) -> Options {
    Options::new().backend(backend)
}

fn messages(count: usize) -> Vec<Vec<u8>> {
    (0..count).map(|item| vec![item as u8; item % 70]).collect()
}

fn check_against_single_calls<C: Curve>(count: usize, options: Options) {
    let (rng, messages) = (|name| TestRng::new(name), messages(count));
    let keys: Vec<SigningKey<C>> = batch::generate(count, &mut rng("keys"), options).unwrap();
    let signatures = batch::sign(&keys, &messages, options).unwrap();
    let hedged = batch::sign_with_rng(&keys, &messages, &mut rng("hedge"), options).unwrap();
    let public = Vec::from_iter(keys.iter().map(SigningKey::public_key));
    let verdicts = batch::verify::<C>(&public, &messages, &hedged, options).unwrap();
    assert_eq!((verdicts.len(), verdicts.all()), (count, Ok(())));

    let own: Vec<ecdh::SecretKey<C>> = batch::generate(count, &mut rng("own"), options).unwrap();
    let peer = |key: &&VerifyingKey<C>| ecdh::PublicKey::from_point(&key.to_point()).unwrap();
    let peers = Vec::from_iter(public.iter().map(peer));
    let secrets = batch::agree(&own, &peers, options).unwrap();

    let (mut key_rng, mut hedge) = (rng("keys"), rng("hedge"));
    for (item, message) in messages.iter().enumerate() {
        let key = SigningKey::<C>::generate(&mut key_rng).unwrap();
        assert_eq!((key.to_bytes(), key.public_key()), (keys[item].to_bytes(), public[item]));
        assert_eq!(signatures[item], key.sign(message));
        assert_eq!(hedged[item], key.try_sign_with_rng(&mut hedge, message).unwrap());
        assert_eq!(secrets[item].as_bytes(), own[item].agree(&peers[item]).as_bytes());
    }
}

/// Full vectors, a last one that is nearly full, and a rest that goes one by one.
fn equals_the_single_calls<C: Curve>() {
    for backend in multipliers() {
        [7, 9].into_iter().for_each(|count| check_against_single_calls::<C>(count, on(backend)));
    }
}

#[test]
fn any_length_and_any_number_of_threads_give_the_same() {
    (0..=6).for_each(|count| check_against_single_calls::<P256>(count, Options::new()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| check_against_single_calls::<P256>(70, Options::new().parallel()));
    check_against_single_calls::<P256>(131, Options::new());
}

/// The results are all that grows with the number of items. P-521 needs the most space.
#[test]
fn work_space_is_bounded() {
    let (signing, agreeing) = (key::<P521, _>("key"), key::<P521, ecdh::Ecdh>("key"));
    let (options, messages, peers) = (Options::new(), [""; 130], [agreeing.public_key(); 130]);
    let signatures = batch::sign::<P521>(&[&signing], &messages, options).unwrap();
    let [one_chunk, three_chunks] = [64, 130].map(|count| {
        let (keys, messages) = ([signing.public_key()], &messages[..count]);
        [
            beside_results(|| batch::sign::<P521>(&[&signing], messages, options)),
            beside_results(|| batch::agree::<P521>(&[&agreeing], &peers[..count], options)),
            beside_results(|| {
                batch::verify::<P521>(&keys, messages, &signatures[..count], options)
            }),
        ]
    });
    assert_eq!(three_chunks, one_chunk);
    assert!(one_chunk.iter().all(|&bytes| bytes < 1 << 20), "{one_chunk:?}");

    let hedged = |count: usize| {
        let (messages, rng) = (vec![""; count], &mut TestRng::new(""));
        // Each item also has 32 bytes of randomness, up to a limit.
        beside_results(|| batch::sign_with_rng::<P521, _>(&[&signing], &messages, rng, options))
            - 32 * count
    };
    assert!(hedged(200) <= hedged(64) && hedged(64) < 256 << 10);
}

/// Randomness is drawn for 4096 items at a time.
#[test]
fn a_hedged_batch_draws_its_randomness_in_parts() {
    let (key, messages) = (key::<P256, _>("key"), messages(4100));
    let sign = |count: usize| {
        let (rng, options) = (&mut TestRng::new("hedge"), Options::new());
        peak_of(|| {
            batch::sign_with_rng::<P256, _>(&[&key], &messages[..count], rng, options).unwrap()
        })
    };
    let ((_, peak_of_one_part), (signatures, peak)) = (sign(4096), sign(4100));
    assert_eq!(peak - peak_of_one_part, size_of_val(&signatures[4096..]));
    let rng = &mut TestRng::new("hedge");
    let Ok(()) = rng.try_fill_bytes(&mut vec![0; 32 * 4094]);
    for item in 4094..4100 {
        assert_eq!(signatures[item], key.try_sign_with_rng(rng, &messages[item]).unwrap());
    }
}

/// The most heap that `work` holds, less that of the results that it returns.
fn beside_results<T, R: Deref<Target = [T]>>(work: impl FnOnce() -> Result<R, Error>) -> usize {
    let (results, peak) = peak_of(work);
    peak - size_of_val(&*results.unwrap())
}

#[test]
fn a_curve_without_lanes_has_batches_too() {
    check_against_single_calls::<tatu_ecc::K233>(5, Options::new());
}

/// Small scalars and their negatives, those whose last addition is a doubling (38 on P-384), and those
/// with long runs of equal bits, whose digits are zeros or the greatest there are.
fn edge_scalars_agree<C: Curve>() {
    let mut scalars = Vec::from([1, 2, 15, 16, 30, 32, 38, 46, 64, 128].map(Scalar::<C>::from));
    let length = size_of::<C::ScalarBytes>();
    scalars.extend([0xff, 0x80, 0x84].map(|byte| Scalar::reduce(&vec![byte; length - 1])));
    scalars.push(Scalar::reduce(&(BigUint::from(1u8) << (8 * length - 8)).to_bytes_be()));
    let scalars = scalars.iter().flat_map(|scalar| [scalar.clone(), -scalar]);
    let keys = Vec::from_iter(scalars.map(|k| ecdh::SecretKey::from_scalar(k).unwrap()));
    let plain = key::<C, ecdh::Ecdh>("peer").public_key().clone();
    let expected = Vec::from_iter(keys.iter().map(|key| *key.agree(&plain).as_bytes()));
    let prepared = plain.clone().prepared();
    let mixed = Vec::from_iter((0..keys.len()).map(|item| [&plain, &prepared][item % 3 % 2]));
    for backend in multipliers() {
        for peers in [vec![&plain; keys.len()], vec![&prepared; keys.len()], mixed.clone()] {
            let secrets = batch::agree::<C>(&keys, &peers, on(backend)).unwrap();
            assert!(secrets.iter().map(|secret| secret.as_bytes()).eq(&expected), "{backend:?}");
        }
    }
}

/// A key, hash and signature whose verification computes `u1·G + u2·key`, and compares with `r`.
type Case<C> = (VerifyingKey<C>, Vec<u8>, Signature<C>);

fn steered<C: Curve>(key: &Point<C>, [u1, u2]: [&Scalar<C>; 2], r: Scalar<C>) -> Case<C> {
    let s = &r * u2.invert().unwrap();
    // P-521 takes the leftmost 521 bits of a hash of 66 bytes.
    let (length, e) = (size_of::<C::ScalarBytes>(), number((u1 * &s).to_be_bytes()));
    let hash = (e * if length == 66 { 128u8 } else { 1 }).to_bytes_be();
    let signature = Signature::from_integers(r.to_be_bytes().as_ref(), s.to_be_bytes().as_ref());
    let hash = [vec![0; length - hash.len()], hash].concat();
    (VerifyingKey::from_point(key).unwrap(), hash, signature.unwrap())
}

fn steered_signatures_get_their_verdict<C: Curve>() {
    let (secret, u2) = (random::<C>("key"), random::<C>("u2"));
    let (key, u1) = (Point::mul_generator(&secret), &secret * &u2);
    let r_of = |point: Point<C>| Scalar::<C>::reduce(point.coordinates().unwrap()[0].as_ref());
    // A point whose `x` is the order plus `r`, and a key that makes it the sum.
    let order = number((-Scalar::<C>::ONE).to_be_bytes()) + 1u8;
    let above = (1u64..).find_map(|r| {
        let x = (&order + r).to_bytes_be();
        Some((Scalar::from(r), Point::<C>::from_sec1_bytes(&[&[2], &x[..]].concat()).ok()?))
    });
    let (small_r, sum) = above.unwrap();
    let key_for_sum = (sum - Point::mul_generator(&u1)) * u2.invert().unwrap();
    let short = (
        VerifyingKey::from_point(&key).unwrap(),
        vec![1; 15],
        steered(&key, [&u1, &u2], Scalar::ONE).2,
    );
    let cases = [
        // The two products are equal; they are opposite; the first is the identity.
        (steered(&key, [&u1, &u2], r_of(Point::mul_generator(&(&u1 + &u1)))), Ok(())),
        (steered(&key, [&-&u1, &u2], r_of(key.clone())), Err(Error::InvalidSignature)),
        (steered(&key, [&Scalar::ZERO, &u2], r_of(&key * &u2)), Ok(())),
        (steered(&key_for_sum, [&u1, &u2], small_r.clone()), Ok(())),
        (steered(&key_for_sum, [&u1, &u2], small_r + Scalar::ONE), Err(Error::InvalidSignature)),
        (short, Err(Error::HashTooShort)),
        (
            steered(
                &key,
                [&u2, &Scalar::from(38)],
                r_of(Point::mul_generator(&u2) + &key * Scalar::from(38)),
            ),
            Ok(()),
        ),
    ];
    for ((key, hash, signature), verdict) in &cases {
        assert_eq!(key.verify_hash(hash, signature), *verdict);
    }
    // Seven cases in turn put each of them in each of eight lanes.
    let items = || cases.iter().cycle().take(if C::NAME == "P-256" { 57 } else { 8 });
    let hashes = Vec::from_iter(items().map(|((_, hash, _), _)| hash));
    let signatures = Vec::from_iter(items().map(|((.., signature), _)| signature));
    let plain = Vec::from_iter(items().map(|((key, ..), _)| key));
    let with_tables = cases.each_ref().map(|((key, ..), _)| key.clone().prepared());
    let prepared = Vec::from_iter(with_tables.iter().cycle().take(plain.len()));
    for backend in multipliers() {
        for keys in [&plain, &prepared] {
            let verdicts =
                batch::verify_hashes::<C>(keys, &hashes, &signatures, on(backend)).unwrap();
            assert!(
                verdicts.iter().eq(items().map(|(_, verdict)| verdict)),
                "{backend:?} {verdicts:?}"
            );
        }
    }
}

#[test]
fn one_key_serves_all_items_and_other_lengths_are_refused() {
    let (key, options) = (key::<P256, _>("key"), Options::new());
    let hashes = Vec::from_iter(messages(40).iter().map(Sha512::digest));
    let mut signatures = batch::sign_hashes::<P256, Sha512>(&[&key], &hashes, options).unwrap();
    assert_eq!(signatures[39], key.sign_hash::<Sha512>(&hashes[39]));
    signatures[17] = signatures[16].clone();
    let verdicts =
        batch::verify_hashes::<P256>(&[key.public_key()], &hashes, &signatures, options).unwrap();
    assert_eq!(Vec::from_iter((0..40).filter(|&item| verdicts[item].is_err())), [17]);

    for keys in [&[][..], &[&key; 2]] {
        let refusal = batch::sign::<P256>(keys, &["a", "b", "c"], options).unwrap_err();
        assert!(matches!(refusal, Error::BatchLengths { right: 3, .. }));
    }
    let refusal =
        batch::verify::<P256>(&[key.public_key()], &["a"], &signatures, options).unwrap_err();
    assert!(matches!(refusal, Error::BatchLengths { left: 1, right: 40, .. }));
    let failed = batch::sign_with_rng::<P256, _>(&[&key], &["a"], &mut BrokenRng, options);
    assert_eq!(failed.unwrap_err(), Error::Rng);
}
