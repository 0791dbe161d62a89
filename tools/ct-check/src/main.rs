//! Runs code that handles secrets, with the secrets marked, so that valgrind reports each branch
//! and address that depends on one. `.ci/run valgrind` builds and runs it.
//!
//! Valgrind cannot run SHA-NI or AVX-512 and hides them, so those backends are not checked. Nor
//! does it see how long an instruction takes. `ct-timing`, beside this program, is for those.

mod controls;
mod custom_curves;
mod ecc;
mod key_files;
mod lowmc;
mod modmul;
mod perk;
mod picnic;
mod rng;
mod slh_dsa;
mod sort;
mod xmss;

use std::hint::black_box;
use std::process::ExitCode;

use tatu_simd_util::Backend;
use tatu_simd_util::valgrind::is_watching;

type Job = (&'static str, fn());

/// Valgrind must report nothing in these. Each gets a process, so they can run side by side.
const CHECKS: &[Job] = &[
    ("xmss-sign", xmss::sign),
    ("xmss-keygen", xmss::keygen),
    ("xmss-legacy", xmss::legacy),
    ("xmss-threads", xmss::threads),
    ("xmss-other-ways", xmss::other_ways),
    ("slh-dsa-sign", slh_dsa::sign),
    ("slh-dsa-other-ways", slh_dsa::sign_other_ways),
    ("slh-dsa-keys", slh_dsa::keys),
    ("perk-fast", perk::sign_fast),
    ("perk-short", perk::sign_short),
    ("perk-other-ways", perk::sign_other_ways),
    ("perk-keys", perk::keys),
    ("sort", sort::networks),
    ("lowmc-full", lowmc::full_layers),
    ("lowmc-partial", lowmc::partial_layers),
    ("lowmc-other", lowmc::other_parameters),
    ("lowmc-traits", lowmc::traits),
    ("lowmc-parts", lowmc::parts),
    ("lowmc-threads", lowmc::threads),
    ("picnic-zkbpp", picnic::zkbpp),
    ("picnic-kkw", picnic::kkw),
    ("picnic-other-ways", picnic::other_ways),
    ("modmul-small", modmul::small),
    ("modmul-large", modmul::large),
    ("modmul-lanes", modmul::lanes),
    ("modmul-threads", modmul::threads),
    ("ecc-p256", ecc::curve::<tatu_ecc::P256>),
    ("ecc-unwiped", ecc::unwiped),
    ("ecc-p384", ecc::curve::<tatu_ecc::P384>),
    ("ecc-p521", ecc::curve::<tatu_ecc::P521>),
    ("ecc-ss1536", ecc::curve::<tatu_ecc::Ss1536>),
    ("ecc-k233", ecc::curve::<tatu_ecc::K233>),
    ("ecc-b233", ecc::curve::<tatu_ecc::B233>),
    ("ecc-k283", ecc::curve::<tatu_ecc::K283>),
    ("ecc-b283", ecc::curve::<tatu_ecc::B283>),
    ("ecc-custom", custom_curves::curves),
    ("ecc-key-files", key_files::der),
];

/// These leak on purpose, and valgrind must report each.
const CONTROLS: &[Job] = &[
    ("control-branch", controls::branch),
    ("control-address", controls::address),
    ("control-xmss", xmss::control),
    ("control-slh-dsa", slh_dsa::control),
    ("control-perk", perk::control),
    ("control-sort", sort::control),
    ("control-lowmc", lowmc::control),
    ("control-picnic", picnic::control),
    ("control-modmul", modmul::control),
    ("control-modmul-lanes", modmul::control_lanes),
    ("control-ecc", ecc::control),
    ("control-ecc-custom", custom_curves::control),
    ("control-ecc-key-files", key_files::control),
];

fn main() -> ExitCode {
    let argument = std::env::args().nth(1).unwrap_or_default();
    match argument.as_str() {
        "--checks" => list(CHECKS),
        "--controls" => list(CONTROLS),
        name => match CHECKS.iter().chain(CONTROLS).find(|job| job.0 == name) {
            None => fail("usage: ct-check --checks | --controls | NAME (one that those list)"),
            Some(_) if !is_watching() => {
                fail("the marks are not live: build with `--cfg tatu_valgrind`, run under valgrind")
            }
            Some((_, job)) => {
                job();
                ExitCode::SUCCESS
            }
        },
    }
}

fn list(jobs: &[Job]) -> ExitCode {
    jobs.iter().for_each(|(name, _)| println!("{name}"));
    ExitCode::SUCCESS
}

fn fail(message: &str) -> ExitCode {
    eprintln!("{message}");
    ExitCode::FAILURE
}

/// Runs `check` on each backend that valgrind offers, and says which those were.
fn on_every_backend(what: &str, check: impl Fn(Backend)) {
    let ran: Vec<_> =
        Backend::all().inspect(|backend| check(*backend)).map(Backend::name).collect();
    println!("{what}: ran on {}", ran.join(", "));
}

/// Branches on every byte, as the world may once it has them. Valgrind reports any that the
/// library still holds to be secret.
fn publish(bytes: &[u8]) {
    for byte in bytes {
        if black_box(*byte) == 0 {
            black_box(());
        }
    }
}
