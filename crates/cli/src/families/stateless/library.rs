//! The calls that the crates of the stateless schemes have in common.

use std::fmt::Display;
use std::str::FromStr;

use crate::options::Machine;
use crate::report::Result;
use crate::text::Bytes;

/// A scheme's crate, represented by its type of parameter sets.
pub(super) trait Library: Copy + Display + FromStr + Send + Sync + 'static {
    type Secret: 'static;
    type Public: Clone + AsRef<[u8]> + 'static;

    fn sets() -> impl Iterator<Item = Self>;

    fn generate(self, seeds: Option<Bytes>, machine: Machine) -> Result<Self::Secret>;

    fn public_from_bytes(self, raw: &[u8], machine: Machine) -> Result<Self::Public>;

    fn secret_bytes(key: &Self::Secret) -> Bytes;

    fn public_of(key: &Self::Secret) -> &Self::Public;

    fn set_of(key: &Self::Public) -> Self;
}

/// Implements [`Library`] and `Verification` for the crate `$scheme`, and defines the function `options`.
/// `$mismatch` says why a signature of the right form is not valid.
macro_rules! library {
    ($scheme:ident, $mismatch:expr) => {
        fn options(machine: Machine) -> $scheme::Options {
            let options = $scheme::Options::new().backend(machine.backend);
            if machine.is_parallel() { options.parallel() } else { options }
        }

        impl super::Library for $scheme::ParameterSet {
            type Secret = $scheme::SigningKey;
            type Public = $scheme::VerifyingKey;

            fn sets() -> impl Iterator<Item = Self> {
                Self::all()
            }

            fn generate(
                self,
                seeds: Option<crate::text::Bytes>,
                machine: Machine,
            ) -> Result<Self::Secret> {
                let options = options(machine);
                let key = match seeds {
                    Some(seeds) => $scheme::hazmat::key_from_seeds(self, &seeds, options),
                    None => Self::Secret::generate_with(self, &mut getrandom::SysRng, options),
                };
                key.map_err(crate::key_pair::cannot_generate)
            }

            fn public_from_bytes(self, raw: &[u8], machine: Machine) -> Result<Self::Public> {
                Self::Public::from_bytes_with(self, raw, options(machine)).map_err(Failure::new)
            }

            fn secret_bytes(key: &Self::Secret) -> crate::text::Bytes {
                key.to_bytes()
            }

            fn public_of(key: &Self::Secret) -> &Self::Public {
                key.verifying_key()
            }

            fn set_of(key: &Self::Public) -> Self {
                key.parameter_set()
            }
        }

        impl crate::family::Verification for $scheme::Verification<'_> {
            fn update(&mut self, part: &[u8]) {
                Self::update(self, part);
            }

            fn finish(self: Box<Self>) -> Result<crate::family::Verdict> {
                Ok(Self::finish(*self).map_err(|_| $mismatch.into()))
            }
        }
    };
}

pub(super) use library;
