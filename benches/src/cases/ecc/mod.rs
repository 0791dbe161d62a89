//! Elliptic curves. Points are uncompressed SEC1, and signatures have a fixed width. Secret keys are
//! loaded beforehand on every side.

mod batch;
#[cfg(feature = "peers")]
mod crates;
mod job;
#[cfg(feature = "peers")]
mod openssl;
mod ours;
mod sums;

use std::hint::black_box;

use tatu_ecc::{B233, B283, Backend, Curve, K233, K283, P256, P384, P521, Point, Scalar, Ss1536};

use crate::{Case, Work};
use job::{Job, scalar};

pub(super) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for of_curve in [protocols::<P256>, protocols::<P384>, protocols::<P521>] {
        cases.extend(of_curve());
    }
    cases.extend(batch::cases());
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
        let case = crates::with_peers::<C>(case, job, |work| work(None));
        case.standing_for(job.operations())
    })
}

/// tatu checks that the other party's point is in the subgroup, and OpenSSL only that it is on the curve.
fn binary<C: Curve>() -> Case {
    let name = format!("ecc/{}/ecdh", C::NAME);
    #[cfg_attr(not(feature = "peers"), expect(unused_mut))]
    let mut case = Case::new(name, |backend| ours::work::<C>(Job::Ecdh, backend));
    #[cfg(feature = "peers")]
    case.add_peer("openssl", || openssl::work::<C>(Job::Ecdh, None).expect("a key"));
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
