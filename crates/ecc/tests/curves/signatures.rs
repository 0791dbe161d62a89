//! ECDSA and ECSDSA at their edges.

use num_bigint::BigUint;
use tatu_ecc::sha2::{Digest, Sha256, Sha512};
use tatu_ecc::signature::{DigestSigner, DigestVerifier, MultipartSigner, Signer, Verifier};
use tatu_ecc::{Curve, Error, P256, P384, P521, Point, Scalar, ecdsa, ecsdsa, hazmat};
use tatu_testkit::TestRng;

use crate::kernels;
use crate::model::{Model, affine};
use crate::numbers::{first_point_from, key, number, padded, random, scalar, signed, x_of};

on_every_curve!(
    parts_of_0_or_n_are_refused,
    hashes_of_any_length_give_their_leftmost_bits,
    equal_and_opposite_points_inside_a_verification,
    schnorr_matches_its_definition,
);
on_two_curves!(
    nonces_that_make_a_part_0_are_refused,
    any_change_is_refused,
    parts_and_streams_sign_as_the_whole
);

/// A key on every kernel, plain and prepared.
struct Verifiers<C: Curve>(Vec<ecdsa::VerifyingKey<C>>);

impl<C: Curve> Verifiers<C> {
    fn new(point: &Point<C>) -> Self {
        let plain = ecdsa::VerifyingKey::from_point(point).unwrap();
        let both = [plain.clone().prepared(), plain];
        let on = |backend| both.clone().map(|key| key.with_backend(backend));
        Self(kernels().into_iter().flat_map(on).collect())
    }

    /// The verdict of them all, for the hash that is read as `e`.
    fn accept(&self, e: &Scalar<C>, r: &Scalar<C>, s: &Scalar<C>) -> bool {
        let signature =
            ecdsa::Signature::from_integers(r.to_be_bytes().as_ref(), s.to_be_bytes().as_ref());
        let (signature, hash) = (signature.unwrap(), hash_read_as(e));
        let verdicts: Vec<_> =
            self.0.iter().map(|key| key.verify_hash(&hash, &signature)).collect();
        assert!(verdicts.iter().all(|verdict| *verdict == verdicts[0]), "{verdicts:?}");
        verdicts[0].is_ok()
    }
}

fn hash_read_as<C: Curve>(e: &Scalar<C>) -> Vec<u8> {
    let spare_bits = 8 * size_of::<C::ScalarBytes>() as u64 - Model::of::<C>().n.bits();
    padded::<C::ScalarBytes>(&(number(e.to_be_bytes()) << spare_bits))
}

fn parts_of_0_or_n_are_refused<C: Curve>() {
    let (n, width) = (Model::of::<C>().n, size_of::<C::ScalarBytes>());
    let good = padded::<C::ScalarBytes>(&(&n - 1u8));
    let dsa = |bytes: &[u8]| ecdsa::Signature::<C>::from_bytes(bytes).err();
    let schnorr = |bytes: &[u8]| ecsdsa::Signature::<C, Sha256>::from_bytes(bytes).err();
    let refused = Some(Error::SignatureEncoding);
    for bad in [BigUint::ZERO, &n + 1u8, n].iter().map(padded::<C::ScalarBytes>) {
        assert_eq!(dsa(&[&bad[..], &good].concat()), refused);
        assert_eq!(dsa(&[&good[..], &bad].concat()), refused);
        assert_eq!(schnorr(&[&[1; 32], &bad[..]].concat()), refused);
    }
    assert_eq!(dsa(&good.repeat(2)), None);
    for len in 0..200 {
        assert_eq!(dsa(&vec![1; len]).is_none(), len == 2 * width);
        assert_eq!(schnorr(&vec![1; len]).is_none(), len == 32 + width);
    }
}

fn hashes_of_any_length_give_their_leftmost_bits<C: Curve>() {
    let (bits, mut rng) = (Model::of::<C>().n.bits(), TestRng::new("hashes"));
    let (key, k): (ecdsa::SigningKey<C>, _) = (key("d"), random("k"));
    let r = scalar::<C>(&x_of(&Point::mul_generator(&k)));
    let lens = [16, 20, 31, 32, 33, 47, 48, 49, 64, 65, 66, 67, 200];
    for hash in lens.into_iter().flat_map(|len| [rng.bytes(len), vec![0xff; len], vec![0; len]]) {
        let e = scalar(&(number(&hash) >> (8 * hash.len() as u64).saturating_sub(bits)));
        let s = (e + &r * random("d")) * k.invert().unwrap();
        let signature = hazmat::ecdsa_sign(&key, &k, &hash).unwrap();
        assert_eq!(signature.integers(), [r.to_be_bytes(), s.to_be_bytes()]);
        assert_eq!(key.public_key().verify_hash(&hash, &signature), Ok(()));
    }
    let signature = key.sign(b"");
    for hash in [&[][..], &[1; 15]] {
        assert_eq!(key.sign_hash_with_rng(&mut rng, hash), Err(Error::HashTooShort));
        assert_eq!(key.public_key().verify_hash(hash, &signature), Err(Error::HashTooShort));
    }
}

/// A verifier computes `u·G + v·Q`. With `Q = ±G` and related factors, its sum meets its own terms
/// and their opposites, at the start, on the way and at the end.
fn equal_and_opposite_points_inside_a_verification<C: Curve>() {
    let (k, high) = (random::<C>("k"), scalar::<C>(&(BigUint::from(1u8) << 200)));
    let small = [(0, 1), (1, 1), (1, -1), (2, 1), (3, 3), (33, 1), (-1, -1)];
    let mut factors = small.map(|(u, v)| (signed(u), signed(v))).to_vec();
    factors.extend([(&high + signed(5), high.clone()), (&high + signed(1), &high + signed(3))]);
    factors.extend([(k.clone(), k.clone()), (-&k, k.clone()), (&k + signed(1), k)]);
    for d in [signed::<C>(1), signed(-1)] {
        let verifiers = Verifiers::new(&Point::mul_generator(&d));
        for (u, v) in &factors {
            // If the sum is the identity, no `r` is right.
            let sum = affine(&Point::mul_generator(&(u + v * &d)));
            let r = sum.as_ref().map_or(Scalar::ONE, |[x, _]| scalar(x));
            let s = &r * v.invert().unwrap();
            assert_eq!(verifiers.accept(&(u * &s), &r, &s), sum.is_some());
        }
    }
}

/// Nobody can find the nonce of such a point, but the public key can be solved for. On SS-1536
/// every signature has an `x` above `n`.
#[test]
fn x_is_compared_modulo_n_and_not_modulo_p() {
    fn check<C: Curve>() {
        let (model, e, s) = (Model::of::<C>(), random::<C>("e"), random::<C>("s"));
        let is_accepted = |[x, y]: &[BigUint; 2], r: &BigUint| {
            let point = Point::from_coordinates(&x.to_bytes_be(), &y.to_bytes_be()).unwrap();
            let r = scalar::<C>(r);
            let public = (point * &s - Point::mul_generator(&e)) * r.invert().unwrap();
            Verifiers::new(&public).accept(&e, &r, &s)
        };
        for start in [&model.n + 1u8, &model.p - 20u8] {
            let above = first_point_from(&model, &start);
            assert!(is_accepted(&above, &(&above[0] - &model.n)));
            assert!(!is_accepted(&above, &(&above[0] - &model.n + 1u8)));
        }
        let low = first_point_from(&model, &1u8.into());
        assert!(is_accepted(&low, &low[0]));
        assert!(!is_accepted(&low, &(&low[0] + &model.p - &model.n)));
    }
    check::<P256>();
    check::<P384>();
    check::<P521>();
}

fn nonces_that_make_a_part_0_are_refused<C: Curve>() {
    let (dsa, k) = (key::<C, ecdsa::Ecdsa>("d"), random("k"));
    let cancelling = hash_read_as(&-(scalar::<C>(&x_of(&Point::mul_generator(&k))) * random("d")));
    assert_eq!(hazmat::ecdsa_sign(&dsa, &k, &cancelling), Err(Error::ScalarOutOfRange));
    assert_eq!(hazmat::ecdsa_sign(&dsa, &Scalar::ZERO, &[1; 32]), Err(Error::ScalarOutOfRange));

    let cancelling = -&k * Scalar::reduce(&challenge(&k, b"")).invert().unwrap();
    let schnorr = ecsdsa::SigningKey::from_scalar(cancelling).unwrap();
    for nonce in [k, Scalar::ZERO] {
        let signature = hazmat::ecsdsa_sign::<C, Sha512>(&schnorr, &nonce, b"");
        assert_eq!(signature, Err(Error::ScalarOutOfRange));
    }
}

fn challenge<C: Curve>(nonce: &Scalar<C>, message: &[u8]) -> Vec<u8> {
    let commitment = Point::mul_generator(nonce).to_uncompressed_bytes();
    Sha512::digest([&commitment[1..], message].concat()).to_vec()
}

/// SHA-512 is longer than most orders, and is reduced whole.
fn schnorr_matches_its_definition<C: Curve>() {
    let (k, d) = (random::<C>("k"), random::<C>("d"));
    let with = |hash: &[u8], response: Scalar<C>| {
        let bytes = [hash, response.to_be_bytes().as_ref()].concat();
        ecsdsa::Signature::<C, Sha512>::from_bytes(&bytes).unwrap()
    };
    let hash = challenge(&k, b"message");
    let product = Scalar::reduce(&hash) * &d;
    let expected = with(&hash, &k + &product);
    // The first commits to the identity, and the others have a challenge of 0 modulo `n`.
    let n = padded::<[u8; 66]>(&Model::of::<C>().n);
    let wrong = [with(&hash, product), with(&[0; 64], k.clone()), with(&n[2..], k.clone())];
    for backend in kernels() {
        let key = ecsdsa::SigningKey::from_scalar(d.clone()).unwrap().with_backend(backend);
        assert_eq!(hazmat::ecsdsa_sign(&key, &k, b"message").as_ref(), Ok(&expected));
        for public in [key.public_key().clone(), key.public_key().clone().prepared()] {
            assert!(public.verify(b"message", &expected).is_ok());
            assert!(wrong.iter().all(|signature| public.verify(b"message", signature).is_err()));
        }
    }
}

fn any_change_is_refused<C: Curve>() {
    fn check<S: for<'a> TryFrom<&'a [u8]>>(bytes: &[u8], [ours, other]: [&impl Verifier<S>; 2]) {
        let is_valid = |key: &dyn Verifier<S>, message: &[u8], bytes: &[u8]| {
            S::try_from(bytes).is_ok_and(|signature| key.verify(message, &signature).is_ok())
        };
        assert!(is_valid(ours, b"message", bytes));
        assert!(!is_valid(ours, b"massage", bytes) && !is_valid(other, b"message", bytes));
        for place in 0..bytes.len() {
            let mut changed = bytes.to_vec();
            changed[place] ^= 1 << (place % 8);
            assert!(!is_valid(ours, b"message", &changed), "byte {place}");
        }
    }
    let keys = ["d", "other"].map(key::<C, ecdsa::Ecdsa>);
    let bytes = ecdsa::Signature::to_bytes(&keys[0].sign(b"message"));
    check::<ecdsa::Signature<C>>(&bytes, keys.each_ref().map(|key| key.public_key()));
    let keys = ["d", "other"].map(key::<C, ecsdsa::Ecsdsa>);
    let bytes = ecsdsa::Signature::<C>::to_bytes(&keys[0].sign(b"message"));
    check::<ecsdsa::Signature<C>>(&bytes, keys.each_ref().map(|key| key.public_key()));
}

fn parts_and_streams_sign_as_the_whole<C: Curve>() {
    let parts: [&[u8]; 3] = [b"mess", b"", b"age"];
    let dsa = key::<C, ecdsa::Ecdsa>("d");
    assert_eq!(dsa.multipart_sign(&parts), dsa.sign(b"message"));
    let stream = |hash: &mut Sha512| parts.iter().for_each(|part| hash.update(part));
    let streamed = dsa.sign_digest(stream);
    assert_eq!(streamed, dsa.sign_hash::<Sha512>(&Sha512::digest(b"message")));
    let verdict = dsa.public_key().verify_digest(
        |hash| {
            stream(hash);
            Ok(())
        },
        &streamed,
    );
    assert!(verdict.is_ok());

    let schnorr = key::<C, ecsdsa::Ecsdsa>("d");
    let whole: ecsdsa::Signature<C> = schnorr.sign(b"message");
    assert_eq!(whole, schnorr.multipart_sign(&parts));
}
