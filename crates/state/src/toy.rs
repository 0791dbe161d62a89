//! A toy scheme for the tests. It has no security at all, and costs nothing to compile or run.

use std::io;

use tatu_common::Executor;
use tatu_common::merkle::Change;
use zeroize::Zeroizing;

use crate::{StatefulKey, StoredKey};

pub(crate) const CAPACITY: u64 = 1 << 20;

/// The public key is the complement of the seed.
#[derive(Debug)]
pub(crate) struct Toy {
    pub(crate) seed: u8,
    pub(crate) public: u8,
}

/// Whether the machine computes signatures wrongly.
#[derive(Clone, Copy)]
pub(crate) enum Machine {
    Sound,
    Faulty,
}

pub(crate) fn key(seed: u8) -> Toy {
    Toy { seed, public: !seed }
}

impl StatefulKey for Toy {
    type VerifyingKey = u8;
    type Options = Machine;
    /// The index.
    type Signature = u64;
    type Error = io::Error;
    type Cache = ();
    type Draft = u64;

    fn public(&self) -> &u8 {
        &self.public
    }

    fn cache(&self) {}

    fn encode_cache(&self, (): &()) -> Vec<u8> {
        vec![self.seed]
    }

    fn decode_cache(&self, bytes: &[u8]) -> Option<()> {
        (bytes == [self.seed]).then_some(())
    }

    fn is_near(&self, (): &(), _: u64) -> bool {
        true
    }

    fn move_cache(&self, (): &mut (), _: u64, _: &Machine) -> io::Result<Change> {
        (self.public == !self.seed).then_some(Change::None).ok_or(io::Error::other("other seed"))
    }

    fn draft(&self, index: u64) -> io::Result<u64> {
        Ok(index)
    }

    fn update(_: &mut u64, _: &[u8]) {}

    fn executor(_: &Machine) -> Executor {
        Executor::new()
    }

    fn sign(&self, _: &mut u64, (): &mut (), machine: &Machine) -> Zeroizing<Vec<u8>> {
        vec![self.seed ^ *machine as u8].into()
    }

    fn check(&self, index: u64, unchecked: Zeroizing<Vec<u8>>, _: &Machine) -> io::Result<u64> {
        (*unchecked == [!self.public]).then_some(index).ok_or(io::Error::other("fault"))
    }
}

impl StoredKey for Toy {
    const NAME: &str = "OTS";
    const MAX_CACHE_LEN: usize = 1;

    fn fingerprint(public: &u8) -> [u8; 32] {
        [*public; 32]
    }

    fn capacity(_: &u8) -> u64 {
        CAPACITY
    }

    fn export_secret(&self) -> Zeroizing<Vec<u8>> {
        [b"toy secret", &[self.public, self.seed][..]].concat().into()
    }

    fn import_secret(bytes: &[u8]) -> Option<Self> {
        let &[public, seed] = bytes.strip_prefix(b"toy secret")? else { return None };
        Some(Self { seed, public })
    }

    fn encode_public(public: &u8) -> Vec<u8> {
        vec![*public]
    }

    fn decode_public(bytes: &mut &[u8]) -> Option<u8> {
        bytes.split_off_first().copied()
    }
}
