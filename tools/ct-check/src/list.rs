//! The one list of operations on secrets, from which every check takes its work.
//!
//! To add an operation, write a function that makes its secrets with `marks::secret` or `SecretRng`,
//! does its work inside `on_every_backend`, and hands its public results to `publish`. Then give it a
//! line here. A new crate also needs a control, and an operation that is short enough for every target.

#[cfg(feature = "whole-list")]
use tatu_ecc::{B233, B283, K233, K283, P384, Ss1536};
use tatu_ecc::{P256, P521};

#[cfg(feature = "whole-list")]
use crate::schemes::{
    custom_curves, ecc_batches, key_files, lms, lowmc, perk, picnic, slh_dsa, sort, xmss,
};
use crate::{controls, ecc, modmul};

/// Each runs in a process of its own. Those whose names begin with `control` leak on purpose, and a
/// check must report that leak and no other.
pub(crate) const OPERATIONS: &[&[Operation]] = &[
    &[
        everywhere("control-branch", controls::branch),
        everywhere("control-address", controls::address),
        #[cfg(all(target_arch = "x86_64", feature = "std"))]
        on_x86("control-gather-address", controls::gather),
        everywhere("modmul-each-method", modmul::each_method),
        everywhere("control-modmul", modmul::control),
        everywhere("ecc-p256", ecc::essentials::<P256>),
        everywhere("ecc-p521", ecc::essentials::<P521>),
        everywhere("control-ecc", ecc::control),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("xmss-keygen", xmss::keygen),
        #[cfg(feature = "std")]
        on_x86("xmss-sign", xmss::signer::sign),
        #[cfg(feature = "std")]
        on_x86("xmss-legacy", xmss::signer::legacy),
        #[cfg(feature = "std")]
        on_x86("xmss-other-ways", xmss::signer::other_ways),
        #[cfg(feature = "std")]
        under_x86_valgrind("xmss-threads", xmss::threads),
        on_x86("control-xmss", xmss::control),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("lms-smallest", lms::smallest),
        on_x86("lms-other-hashes", lms::other_hashes),
        on_x86("lms-other-ways", lms::other_ways),
        #[cfg(feature = "std")]
        under_x86_valgrind("lms-threads", lms::threads),
        everywhere("control-lms", lms::control),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("slh-dsa-smallest", slh_dsa::smallest),
        on_x86("slh-dsa-sign", slh_dsa::sign),
        on_x86("slh-dsa-keys", slh_dsa::keys),
        on_x86("slh-dsa-other-ways", slh_dsa::sign_other_ways),
        #[cfg(feature = "std")]
        under_x86_valgrind("slh-dsa-threads", slh_dsa::threads),
        on_x86("control-slh-dsa", slh_dsa::control),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("perk-smallest", perk::sign_smallest),
        on_x86("perk-larger", perk::sign_larger),
        on_x86("perk-keys", perk::keys),
        on_x86("perk-other-ways", perk::sign_other_ways),
        #[cfg(feature = "std")]
        under_x86_valgrind("perk-threads", perk::threads),
        everywhere("control-perk", perk::control),
        everywhere("sort", sort::networks),
        everywhere("sort-types", sort::types),
        everywhere("control-sort", sort::control),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("lowmc-smallest", lowmc::smallest),
        everywhere("lowmc-parts", lowmc::parts),
        on_x86("lowmc-full", lowmc::full_layers),
        on_x86("lowmc-partial", lowmc::partial_layers),
        on_x86("lowmc-other", lowmc::other_parameters),
        on_x86("lowmc-traits", lowmc::traits),
        #[cfg(feature = "std")]
        under_x86_valgrind("lowmc-threads", lowmc::threads),
        everywhere("control-lowmc", lowmc::control),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("picnic-smallest", picnic::smallest),
        on_x86("picnic-unruh", picnic::unruh),
        on_x86("picnic-kkw", picnic::kkw),
        #[cfg(feature = "std")]
        under_x86_valgrind("picnic-threads", picnic::streamed_on_threads),
        on_x86("control-picnic", picnic::control),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("modmul-lanes", modmul::lanes),
        on_x86("modmul-small", modmul::small),
        on_x86("modmul-large", modmul::large),
        under_x86_valgrind("modmul-ifma-model", modmul::on_ifma_model),
        #[cfg(feature = "std")]
        under_x86_valgrind("modmul-threads", modmul::threaded::every_method),
        everywhere("control-modmul-lanes", modmul::control_lanes),
        under_x86_valgrind("control-modmul-ifma-model", modmul::control_ifma_model),
    ],
    #[cfg(feature = "whole-list")]
    &[
        everywhere("ecc-p384", ecc::essentials::<P384>),
        everywhere("ecc-k233", ecc::essentials::<K233>),
        everywhere("ecc-b233", ecc::essentials::<B233>),
        everywhere("ecc-p256-protocols", ecc::protocols::<P256>),
        on_x86("ecc-p384-protocols", ecc::protocols::<P384>),
        on_x86("ecc-p521-protocols", ecc::protocols::<P521>),
        on_x86("ecc-ss1536-protocols", ecc::protocols::<Ss1536>),
        on_x86("ecc-k233-protocols", ecc::protocols::<K233>),
        on_x86("ecc-b233-protocols", ecc::protocols::<B233>),
        on_x86("ecc-k283-protocols", ecc::protocols::<K283>),
        on_x86("ecc-b283-protocols", ecc::protocols::<B283>),
        everywhere("ecc-p256-short-batches", ecc_batches::without_lanes::<P256>),
        on_x86("ecc-k233-short-batches", ecc_batches::without_lanes::<K233>),
        on_x86("ecc-p256-batches", ecc_batches::in_lanes::<P256>),
        on_x86("ecc-p384-batches", ecc_batches::in_lanes::<P384>),
        on_x86("ecc-p521-batches", ecc_batches::in_lanes::<P521>),
        under_x86_valgrind("ecc-ifma-model", ecc_batches::on_ifma_model),
        on_x86("control-ecc-batches", ecc_batches::control),
        everywhere("ecc-unwiped", ecc::unwiped),
        everywhere("ecc-custom-tiny", custom_curves::tiny),
        on_x86("ecc-custom", custom_curves::curves),
        on_x86("control-ecc-custom", custom_curves::control),
        everywhere("ecc-key-files-p256", key_files::p256),
        on_x86("ecc-key-files-larger", key_files::larger),
        on_x86("control-ecc-key-files", key_files::control),
    ],
];

pub(crate) struct Operation {
    name: &'static str,
    /// None if this target leaves the operation out, and so need not compile it.
    run: Option<fn()>,
    can_be_traced: bool,
}

impl Operation {
    /// The name and the function, if the check has this operation on this target.
    pub(crate) fn for_check(&self, is_traced: bool) -> Option<(&'static str, fn())> {
        self.run.filter(|_| self.can_be_traced || !is_traced).map(|run| (self.name, run))
    }
}

/// Every check runs it. It should take no more than a few milliseconds natively, since an emulated
/// Cortex-M0 under a tracer is some thousand times slower.
const fn everywhere(name: &'static str, run: fn()) -> Operation {
    Operation { name, run: Some(run), can_be_traced: true }
}

/// It takes too long under an emulator, so only the checks on the real CPU run it.
const fn on_x86(name: &'static str, run: fn()) -> Operation {
    let run = if cfg!(target_arch = "x86_64") { Some(run) } else { None };
    Operation { name, run, can_be_traced: true }
}

/// It has threads, whose traces differ from run to run, or it models an instruction for valgrind.
const fn under_x86_valgrind(name: &'static str, run: fn()) -> Operation {
    Operation { can_be_traced: false, ..on_x86(name, run) }
}
