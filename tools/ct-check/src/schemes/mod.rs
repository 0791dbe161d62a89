//! The operations that need the feature `whole-list`.

pub(crate) mod custom_curves;
pub(crate) mod ecc_batches;
pub(crate) mod key_files;
pub(crate) mod lms;
pub(crate) mod lowmc;
pub(crate) mod perk;
pub(crate) mod picnic;
pub(crate) mod slh_dsa;
pub(crate) mod sort;
pub(crate) mod xmss;
