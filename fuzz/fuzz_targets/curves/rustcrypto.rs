//! The NIST curves, both as named and as custom ones, against RustCrypto's.

use p256::ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
use p256::elliptic_curve::PrimeField;
use p256::elliptic_curve::sec1::ToSec1Point;
use sha2::Digest;
use tatu_ecc::tatu_modmul::{Dynamic, Montgomery};
use tatu_ecc::{Backend, Curve, P256, P384, P521, Point, Scalar, custom, ecdh, ecdsa};
use tatu_fuzz::Input;

use crate::Check;

pub(crate) const CHECKS: [[Check; 4]; 3] = [on_p256::CHECKS, on_p384::CHECKS, on_p521::CHECKS];

macro_rules! checks {
    ($module:ident: $theirs:ident, $ours:ident, top byte $top:literal) => {
        mod $module {
            use $theirs::{ProjectivePoint, PublicKey};

            use super::*;

            pub(super) const CHECKS: [Check; 4] = [scalars, points, signing, verifying];

            const WIDTH: usize = size_of::<<$ours as Curve>::FieldBytes>();

            fn scalars(mut input: Input, _: Backend) {
                let ((a, x), (b, y)) = (scalar(&mut input), scalar(&mut input));
                assert_eq!(their_scalar(&(&a + &b)), x + y);
                assert_eq!(their_scalar(&(&a - &b)), x - y);
                assert_eq!(their_scalar(&(&a * &b)), x * y);
                assert_eq!(a.invert().as_ref().map(their_scalar), x.invert().into_option());
                let horner = |high, &byte: &u8| high * small(256) + small(byte.into());
                assert_eq!(
                    their_scalar(&Scalar::reduce(input.0)),
                    input.0.iter().fold(small(0), horner)
                );
            }

            fn points(mut input: Input, backend: Backend) {
                let is_custom = input.below(4) == 0;
                let ((a, p), (b, q)) = (point(&mut input, backend), point(&mut input, backend));
                let (k, factor) = scalar(&mut input);
                assert_eq!(*(&a + &b).to_uncompressed_bytes(), *encode(p + q));
                assert_eq!(*(&a - &b).to_uncompressed_bytes(), *encode(p - q));
                assert_eq!(a == b, p == q);
                let product = encode(p * factor);
                assert_eq!(*(&a * &k).to_uncompressed_bytes(), *product);
                if let (Ok(key), Ok(peer)) =
                    (ecdh::SecretKey::from_scalar(k.clone()), ecdh::PublicKey::from_point(&a))
                {
                    assert_eq!(
                        key.with_backend(backend).agree(&peer).as_bytes()[..],
                        product[1..=WIDTH]
                    );
                }
                if is_custom {
                    let prime = custom::prime_of::<$ours, Dynamic>().unwrap().with_backend(backend);
                    let field = Montgomery::new(prime).unwrap();
                    let curve = custom::Curve::named::<$ours>(&field).unwrap();
                    let [a, b] = [a, b].map(|point| {
                        curve.point_from_sec1_bytes(&point.to_compressed_bytes()).unwrap()
                    });
                    assert_eq!((&a + b).to_uncompressed_bytes(), encode(p + q));
                    assert_eq!(
                        (a * curve.scalar(&k.to_be_bytes()).unwrap()).to_uncompressed_bytes(),
                        product
                    );
                }
            }

            fn signing(mut input: Input, backend: Backend) {
                let Ok(key) = ecdsa::SigningKey::<$ours>::from_scalar(scalar(&mut input).0) else {
                    return;
                };
                let theirs = $theirs::ecdsa::SigningKey::from_slice(&key.to_bytes()[..]).unwrap();
                let public = theirs.verifying_key().to_sec1_point(false);
                assert_eq!(*key.public_key().to_uncompressed_bytes(), *public.as_bytes());
                let length = <$ours as Curve>::Hash::output_size();
                let hash = input.number(length);
                let expected: $theirs::ecdsa::Signature = theirs.sign_prehash(&hash).unwrap();
                let found = key
                    .with_backend(backend)
                    .sign_hash::<<$ours as Curve>::Hash>(hash[..].try_into().unwrap());
                assert_eq!(*found.to_bytes(), *expected.to_vec());
            }

            /// The key is solved for, so that any commitment, `s` and hash make a valid signature.
            fn verifying(mut input: Input, backend: Backend) {
                let (is_prepared, is_spoilt) = (input.byte() == 255, input.below(4) == 0);
                let (commitment, s) = (point(&mut input, backend).0, scalar(&mut input).0);
                let Some([x, _]) = commitment.coordinates() else { return };
                let mut hash = input.number(WIDTH.min(64));
                let (r, e) = (Scalar::<$ours>::reduce(&x), Scalar::reduce(&hash));
                let Ok(signature) =
                    ecdsa::Signature::from_integers(&r.to_be_bytes(), &s.to_be_bytes())
                else {
                    return;
                };
                let solved = (commitment * s - Point::mul_generator(&e)) * r.invert().unwrap();
                let Ok(key) = ecdsa::VerifyingKey::from_point(&solved) else { return };
                let key = if is_prepared { key.prepared() } else { key };
                if is_spoilt {
                    hash = input.number(WIDTH + 8);
                }
                let theirs =
                    $theirs::ecdsa::VerifyingKey::from_sec1_bytes(&key.to_uncompressed_bytes())
                        .unwrap();
                let their_signature =
                    $theirs::ecdsa::Signature::from_slice(&signature.to_bytes()).unwrap();
                let is_valid = theirs.verify_prehash(&hash, &their_signature).is_ok();
                assert!(is_valid || is_spoilt);
                assert_eq!(key.verify_hash(&hash, &signature).is_ok(), is_valid);
            }

            /// As often near the order as near 0.
            fn scalar(input: &mut Input) -> (Scalar<$ours>, $theirs::Scalar) {
                let (is_negative, size) =
                    (input.below(2) == 1, Scalar::reduce(&input.number(WIDTH)));
                let theirs = their_scalar(&size);
                if is_negative { (-size, -theirs) } else { (size, theirs) }
            }

            /// One whose `x` is near a chosen number, or the identity, or plus or minus the generator.
            fn point(input: &mut Input, backend: Backend) -> (Point<$ours>, ProjectivePoint) {
                let kind = input.below(16);
                let generator = ProjectivePoint::GENERATOR;
                if let Some(&special) = [generator, -generator, ProjectivePoint::IDENTITY].get(kind)
                {
                    return (
                        Point::from_sec1_bytes(&encode(special)).unwrap().with_backend(backend),
                        special,
                    );
                }
                let mut bytes = [vec![2 + kind as u8 % 2], input.number(WIDTH)].concat();
                bytes[1] &= $top;
                for _ in 0..4 {
                    let (ours, theirs) =
                        (Point::from_sec1_bytes(&bytes), PublicKey::from_sec1_bytes(&bytes));
                    assert_eq!(ours.is_ok(), theirs.is_ok());
                    if let (Ok(ours), Ok(theirs)) = (ours, theirs) {
                        return (ours.with_backend(backend), theirs.to_projective());
                    }
                    bytes[WIDTH] = bytes[WIDTH].wrapping_sub(1);
                }
                (Point::generator().with_backend(backend), generator)
            }

            fn small(number: u64) -> $theirs::Scalar {
                number.into()
            }

            fn their_scalar(ours: &Scalar<$ours>) -> $theirs::Scalar {
                $theirs::Scalar::from_repr(ours.to_be_bytes().into()).unwrap()
            }

            fn encode(point: ProjectivePoint) -> Vec<u8> {
                point.to_affine().to_sec1_point(false).as_bytes().to_vec()
            }
        }
    };
}

checks!(on_p256: p256, P256, top byte 0xff);
checks!(on_p384: p384, P384, top byte 0xff);
checks!(on_p521: p521, P521, top byte 1);
