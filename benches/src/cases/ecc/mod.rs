//! Elliptic curves. Points are uncompressed SEC1, and signatures have a fixed width. Secret keys are
//! loaded beforehand on every side.

#[cfg(feature = "peers")]
mod crates;
#[cfg(feature = "peers")]
mod openssl;
mod ours;
mod sums;

use std::hint::black_box;

use sha2::{Digest, Sha512};
use tatu_ecc::signature::{Signer, Verifier};
use tatu_ecc::{
    B233, B283, Backend, Curve, K233, K283, P256, P384, P521, Point, Scalar, Ss1536, ecdsa,
};

use crate::{Case, Work};

/// A pass verifies this many different signatures, since the time depends on the signature.
const SIGNATURES: u8 = 8;

pub(super) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for of_curve in [protocols::<P256>, protocols::<P384>, protocols::<P521>] {
        cases.extend(of_curve());
    }
    cases.extend(sums::cases());
    cases.push(supersingular());
    cases.extend([binary::<K233>(), binary::<B233>(), binary::<K283>(), binary::<B283>()]);
    cases
}

fn protocols<C: Curve>() -> [Case; 4] {
    [Job::Ecdh, Job::Sign, Job::Verify, Job::VerifyPrepared].map(|job| {
        let name = format!("ecc/{}/{}", C::NAME, job.name());
        let case = Case::new(name, move |backend| ours::work::<C>(job, backend));
        #[cfg(feature = "peers")]
        let case = crates::with_peers::<C>(case, job);
        case.standing_for(job.operations())
    })
}

/// tatu checks that the other party's point is in the subgroup, and OpenSSL only that it is on the curve.
fn binary<C: Curve>() -> Case {
    let name = format!("ecc/{}/ecdh", C::NAME);
    #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
    let mut case = Case::new(name, |backend| ours::work::<C>(Job::Ecdh, backend));
    #[cfg(feature = "peers")]
    case.add_peer("openssl", || openssl::work::<C>(Job::Ecdh).expect("a key"));
    case
}

/// The point is read beforehand: tatu would check its order, and OpenSSL would not.
fn supersingular() -> Case {
    let point = || Point::<Ss1536>::mul_generator(&scalar("point"));
    let factor = || scalar::<Ss1536>("factor").to_be_bytes();
    #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
    let mut case = Case::new("ecc/SS-1536/mul".into(), move |backend: Backend| {
        let (point, factor) = (point().with_backend(backend), factor());
        Work::repeating(move || {
            let factor = Scalar::from_be_bytes(black_box(&factor)).expect("a reduced number");
            (&point * factor).to_uncompressed_bytes()
        })
    });
    #[cfg(feature = "peers")]
    case.add_peer("openssl", move || openssl::supersingular(&point(), factor()).expect("a curve"));
    case
}

#[derive(Clone, Copy)]
enum Job {
    Ecdh,
    Sign,
    Verify,
    VerifyPrepared,
}

impl Job {
    fn name(self) -> &'static str {
        match self {
            Self::Ecdh => "ecdh",
            Self::Sign => "sign",
            Self::Verify => "verify",
            Self::VerifyPrepared => "verify-prepared",
        }
    }

    fn operations(self) -> u32 {
        match self {
            Self::Ecdh | Self::Sign => 1,
            Self::Verify | Self::VerifyPrepared => SIGNATURES.into(),
        }
    }
}

/// What every side is given.
struct Keys {
    secret: Vec<u8>,
    public: Vec<u8>,
    /// The other party's public key.
    other: Vec<u8>,
}

impl Keys {
    fn new<C: Curve>() -> Self {
        let public =
            |label| Point::<C>::mul_generator(&scalar(label)).to_uncompressed_bytes().to_vec();
        let secret = scalar::<C>("key").to_be_bytes().as_ref().to_vec();
        Self { secret, public: public("key"), other: public("other key") }
    }
}

fn scalar<C: Curve>(label: &str) -> Scalar<C> {
    Scalar::reduce(&[Sha512::digest(label), Sha512::digest(C::NAME)].concat())
}

fn signing_key<C: Curve>() -> ecdsa::SigningKey<C> {
    ecdsa::SigningKey::from_scalar(scalar("key")).expect("it is not 0")
}

/// Times `sign`. Nonces are random, so the sides agree on the key under which tatu finds their
/// signatures valid.
fn signing<C: Curve, T: AsRef<[u8]>>(mut sign: impl FnMut(&[u8]) -> T + Send + 'static) -> Work {
    let (key, message) = (signing_key::<C>().public_key().clone(), [0; 32]);
    Work::repeating(move || sign(black_box(&message))).map_output(move |bytes| {
        let signature = ecdsa::Signature::from_bytes(&bytes).expect("a well-formed signature");
        key.verify(&message, &signature).expect("a valid signature");
        key.to_uncompressed_bytes().to_vec()
    })
}

/// Times `is_valid` on messages and tatu's signatures, having seen it refuse a wrong message.
fn verifying<C: Curve>(is_valid: impl Fn(&[u8], &[u8]) -> bool + Send + 'static) -> Work {
    let key = signing_key::<C>();
    let signed: [_; SIGNATURES as usize] = std::array::from_fn(|index| {
        let message = [index as u8; 32];
        (message, key.sign(&message).to_bytes())
    });
    assert!(is_valid(&signed[0].0, &signed[0].1) && !is_valid(&signed[1].0, &signed[0].1));
    Work::repeating(move || {
        black_box(&signed).each_ref().map(|pair| u8::from(is_valid(&pair.0, &pair.1)))
    })
}
