//! Properties against RustCrypto's curves.

macro_rules! properties {
    ($($theirs:ident $ours:ident),+) => {$(
        mod $theirs {
            use ::$theirs::ecdsa::{Signature, SigningKey, VerifyingKey};
            use ::$theirs::{ProjectivePoint, PublicKey, SecretKey};
            use proptest::collection::vec;
            use proptest::prelude::*;
            use tatu_ecc::signature::{RandomizedSigner, Signer, Verifier};
            use tatu_ecc::{$ours, Point, Scalar, Table, ecdh, ecdsa};
            use tatu_testkit::{TestRng, backends, seeded};

            /// Of any length, with runs of zeros and ones, and as often near the order as near 0.
            fn scalars() -> impl Strategy<Value = Scalar<$ours>> {
                let bytes = vec(prop_oneof![Just(0), Just(0xff), any::<u8>()], 1..90);
                (bytes, any::<bool>()).prop_filter_map("0", |(bytes, is_negative)| {
                    let size = Scalar::reduce(&bytes);
                    (size != Scalar::ZERO).then(|| if is_negative { -size } else { size })
                })
            }

            fn their_key(scalar: &Scalar<$ours>) -> SecretKey {
                SecretKey::from_slice(&scalar.to_be_bytes()).unwrap()
            }

            fn their_point(point: &Point<$ours>) -> ProjectivePoint {
                match &point.to_uncompressed_bytes()[..] {
                    [0] => ProjectivePoint::IDENTITY,
                    bytes => PublicKey::from_sec1_bytes(bytes).unwrap().to_projective(),
                }
            }

            proptest! {
                #![proptest_config(seeded(16))]

                #[test]
                fn points_and_secrets_agree(a in scalars(), b in scalars()) {
                    let (theirs, factor) = (their_key(&a).public_key(), their_key(&b).to_nonzero_scalar());
                    let (base, product) = (theirs.to_projective(), theirs.to_projective() * *factor);
                    let shared = ::$theirs::ecdh::diffie_hellman(&factor, theirs.as_affine());
                    for backend in backends() {
                        let point = Table::generator().with_backend(backend).mul(&a);
                        prop_assert_eq!(their_point(&point), base);
                        prop_assert_eq!(their_point(&(&point * &b)), product);
                        prop_assert_eq!(their_point(&(&point * &b + &point)), product + base);

                        let compressed = point.to_compressed_bytes();
                        prop_assert_eq!(PublicKey::from_sec1_bytes(&compressed).unwrap(), theirs);
                        let key = ecdh::SecretKey::from_scalar(b.clone()).unwrap().with_backend(backend);
                        let ours = key.agree(&ecdh::PublicKey::from_sec1_bytes(&compressed).unwrap());
                        prop_assert_eq!(&ours.as_bytes()[..], &shared.raw_secret_bytes()[..]);
                    }
                }

                #[test]
                fn signatures_agree(d in scalars(), message in vec(any::<u8>(), 0..200)) {
                    let (theirs, mut rng) = (SigningKey::from(their_key(&d)), TestRng::new("hedge"));
                    let deterministic: Signature = theirs.sign(&message);
                    let random: Signature = theirs.sign_with_rng(&mut rng, &message);
                    let random = ecdsa::Signature::from_bytes(&random.to_bytes()).unwrap();
                    for backend in backends() {
                        let key = ecdsa::SigningKey::from_scalar(d.clone()).unwrap().with_backend(backend);
                        prop_assert_eq!(&ecdsa::Signature::to_bytes(&key.sign(&message))[..], &deterministic.to_bytes()[..]);
                        let hedged = ecdsa::Signature::to_bytes(&key.sign_with_rng(&mut rng, &message));
                        let hedged = Signature::from_slice(&hedged).unwrap();
                        prop_assert!(VerifyingKey::from(&theirs).verify(&message, &hedged).is_ok());
                        for public in [key.public_key().clone(), key.public_key().clone().prepared()] {
                            prop_assert!(public.verify(&message, &random).is_ok());
                        }
                    }
                }
            }
        }
    )+};
}

properties!(p256 P256, p384 P384, p521 P521);
