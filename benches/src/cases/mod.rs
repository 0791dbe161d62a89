//! The one list of cases, with a module for each crate.

mod ecc;
mod ecc_study;
mod keccak_floor;
#[cfg(feature = "peers")]
mod libpicnic;
mod lowmc;
mod modmul;
mod perk;
mod picnic;
mod slh_dsa;
mod sort;
mod stateful;

pub use ecc_study::{EccRow, EccStudy};
pub use modmul::ModmulRow;

use crate::Case;

/// Every case, in the order of the reports.
pub fn all_cases() -> Vec<Case> {
    [
        stateful::xmss::cases,
        stateful::lms::cases,
        slh_dsa::cases,
        perk::cases,
        sort::cases,
        lowmc::cases,
        picnic::cases,
        modmul::cases,
        ecc::cases,
    ]
    .into_iter()
    .flat_map(|cases| cases())
    .collect()
}
