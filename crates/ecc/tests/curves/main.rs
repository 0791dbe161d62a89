//! The named curves and their protocols.

/// Makes a test for each curve out of each generic function.
macro_rules! on_every_curve {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            on_every_curve!(@each $test: p256 P256, p384 P384, p521 P521, ss1536 Ss1536);
        }
    )+};
    (@each $test:ident: $($name:ident $curve:ident),+) => {$(
        #[test]
        fn $name() {
            super::$test::<tatu_ecc::$curve>();
        }
    )+};
}

/// The same for the binary curves.
macro_rules! on_binary_curves {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            on_every_curve!(@each $test: k233 K233, b233 B233, k283 K283, b283 B283);
        }
    )+};
}

mod agreement;
mod binary;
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

/// A backend for each field kernel. The others differ only in the scan of a table, and the known
/// answers and the properties run on them all.
fn kernels() -> Vec<Backend> {
    let mut backends = tatu_testkit::backends();
    backends.dedup_by_key(|backend| std::mem::discriminant(&Kernel::of(*backend)));
    backends
}
