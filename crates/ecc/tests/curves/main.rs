//! The curves and their protocols. One program holds these tests, so that generic code is compiled once.

/// Makes a test for each of the curves out of each generic function.
macro_rules! on_curves {
    ($curves:tt: $($test:ident),+ $(,)?) => {$(
        mod $test {
            on_curves!(@each $test $curves);
        }
    )+};
    (@each $test:ident [$($name:ident $curve:ident),+]) => {$(
        #[test]
        fn $name() {
            super::$test::<tatu_ecc::$curve>();
        }
    )+};
}

/// For what depends on a curve's numbers or on its own code.
macro_rules! on_every_curve {
    ($($tests:tt)+) => { on_curves!([p256 P256, p384 P384, p521 P521, ss1536 Ss1536]: $($tests)+); };
}

macro_rules! on_nist_curves {
    ($($tests:tt)+) => { on_curves!([p256 P256, p384 P384, p521 P521]: $($tests)+); };
}

/// For the logic of a protocol, which is written once for all curves. P-521 has the awkward lengths.
macro_rules! on_two_curves {
    ($($tests:tt)+) => { on_curves!([p256 P256, p521 P521]: $($tests)+); };
}

macro_rules! on_binary_curves {
    ($($tests:tt)+) => { on_curves!([k233 K233, b233 B233, k283 K283, b283 B283]: $($tests)+); };
}

mod agreement;
mod batch;
mod binary;
mod contract;
mod custom;
mod ecosystem;
mod group;
mod known_answers;
mod model;
mod nonces;
mod numbers;
mod received;
mod rustcrypto;
mod signatures;
mod stack;
mod sums;
mod wiping;

use tatu_ecc::Backend;
use tatu_modmul::fields::Kernel;

/// A backend for each field kernel, and the one with IFMA. The others differ only in the scan of a table, and the known
/// answers and the properties run on them all.
fn kernels() -> Vec<Backend> {
    let mut backends = tatu_testkit::backends();
    backends.dedup_by_key(|backend| {
        (std::mem::discriminant(&Kernel::of(*backend)), backend.name() == "avx512-gfni")
    });
    backends
}

/// A backend for each way in which a batch multiplies: scalar code, and each kind of lanes.
fn multipliers() -> Vec<Backend> {
    let mut backends = tatu_testkit::backends();
    backends.retain(|backend| *backend == Backend::Portable || backend.name().starts_with("avx"));
    backends.extend(backends.is_empty().then(Backend::detect));
    backends
}
