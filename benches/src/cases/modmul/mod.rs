//! Arithmetic modulo a pseudo-random odd number. A pass reads its operands from bytes, works through
//! a chain in which each product needs the one before, and writes bytes. The modulus's constants
//! are set up beforehand on every side.

mod batch;
#[cfg(feature = "peers")]
mod crates;
#[cfg(feature = "peers")]
mod gmp;
mod job;
#[cfg(feature = "peers")]
mod openssl;
mod ours;
mod table;

use job::Job;
pub use table::ModmulRow;

use crate::Case;

pub(super) fn cases() -> Vec<Case> {
    let products = [256, 384, 521, 1024, 1536, 2048, 4096, 8192, 16384];
    let mut cases = Vec::new();
    for bits in products {
        cases.push(case(bits, Job::Multiply));
        if matches!(bits, 2048 | 4096) {
            cases.extend([case(bits, Job::Square), case(bits, Job::Power)]);
        }
        if bits == 2048 {
            cases.push(case(bits, Job::PublicPower));
        }
        if matches!(bits, 1024 | 2048 | 4096) {
            cases.push(batch::case(bits));
        }
        if bits >= 4096 {
            let threaded = Case::new(format!("modmul/{bits}/mul/2t"), move |backend| {
                Job::Multiply.work(bits, |modulus| ours::automatic(modulus, backend))
            });
            cases.push(threaded.standing_for(Job::Multiply.operations(bits)));
        }
    }
    cases
}

fn case(bits: usize, job: Job) -> Case {
    let name = format!("modmul/{bits}/{}", job.name());
    let case = Case::new(name, move |backend| job.work(bits, |m| ours::montgomery(m, backend)));
    #[cfg(feature = "peers")]
    let case = with_peers(case, bits, job);
    case.standing_for(job.operations(bits))
}

#[cfg(feature = "peers")]
fn with_peers(mut case: Case, bits: usize, job: Job) -> Case {
    case.add_peer("openssl", move || job.work(bits, openssl::OpenSsl::new));
    case.add_peer("num-bigint", move || job.work(bits, crates::NumBigint::new));
    if let Job::PublicPower = job {
        return case;
    }
    case.add_peer("gmp", move || job.work(bits, gmp::Gmp::constant_time));
    if bits >= 8192 {
        case.add_peer("gmp-vartime", move || job.work(bits, gmp::Gmp::vartime));
    }
    case.add_peer("crypto-bigint", move || crates::crypto_bigint(bits, job));
    case
}
