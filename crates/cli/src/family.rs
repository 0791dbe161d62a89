//! The traits through which the command uses a family of algorithms.
//!
//! Each family implements [`Family`] in the folder `families`. Its parameter sets, keys and unfinished
//! verifications implement the other traits.

use std::fmt::{self, Display};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::guard::Guard;
use crate::job::Job;
use crate::key::Key;
use crate::key_pair::KeyPairFiles;
use crate::options::{Flag, Machine, Terms, Unlock};
use crate::passphrase::Passphrase;
use crate::pem::Pem;
use crate::report::Result;
use crate::text::Bytes;

/// Whether a signature is valid, and if not, why.
pub(crate) type Verdict = std::result::Result<(), String>;

/// A verification that has begun, or the reason why no file can have this signature.
pub(crate) type Started<'a> = std::result::Result<Box<dyn Verification + 'a>, String>;

/// The usual reason in a [`Verdict`].
pub(crate) const MISMATCH: &str = "it was not made for this file with this key";

/// The names and values that `info` shows.
pub(crate) type Facts = Vec<(&'static str, Value)>;

/// Errors about a key's content do not name its file: the caller adds that.
pub(crate) trait Family: Sync {
    fn profile(&self) -> Profile;

    fn algorithms(&self) -> Vec<Algorithm>;

    /// The family's part of `tatu algs`: names, the bytes of keys and signatures, capacities and standards.
    fn rows(&self) -> Vec<[String; 5]> {
        let row = |algorithm: Algorithm| {
            let Listing { public_key_len, signature_len, capacity, standard } = algorithm.listing();
            let capacity =
                capacity.map_or("unlimited".into(), |count| format!("2^{}", count.ilog2()));
            [
                algorithm.to_string(),
                public_key_len.to_string(),
                signature_len.to_string(),
                capacity,
                standard.into(),
            ]
        };
        self.algorithms().into_iter().map(row).collect()
    }

    /// The lines that follow those rows, if the rows are patterns.
    fn legend(&self) -> &'static str {
        ""
    }

    /// By its listed name in any letter case, or by another that it goes by.
    fn algorithm(&self, name: &str) -> Option<Algorithm>;

    /// Says what is wrong with a name that no family knows, if it was meant for this one.
    fn explain_name(&self, _name: &str) -> Option<String> {
        None
    }

    /// Knows the family's own binary files by their start, so that they are never read as text.
    fn own_file(&self, _file: &[u8]) -> Option<OwnFile> {
        None
    }

    /// Whether `key` is this family's, usable or not. No key has two owners. Bare bytes are owned
    /// only if they are surely a secret key, since a raw public key needs `--alg`.
    fn owns(&self, key: &Key) -> bool;

    /// Reads a public key that this family owns.
    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>>;

    /// Reads a secret key that this family owns. It has been decrypted, if it came in PEM or DER.
    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>>;
}

pub(crate) struct Profile {
    /// Such as `XMSS`.
    pub(crate) name: &'static str,
    pub(crate) flags: &'static [Flag],
    /// False if any bytes of the right length are a raw public key, so that they prove nothing.
    pub(crate) raw_keys_have_a_form: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OwnFile {
    SecretKey,
    Log,
}

/// Where a secret key comes from, and what it will run on.
pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    pub(crate) unlock: &'a Unlock,
    pub(crate) machine: Machine,
}

/// It displays as the name that `--alg` takes.
pub(crate) trait ParameterSet: Display + Send + Sync {
    fn family(&self) -> &'static dyn Family;

    fn listing(&self) -> Listing;

    /// Refuses a set that is broken. Such a set never signs, and verifies only on request.
    fn check_sound(&self) -> Result<()> {
        Ok(())
    }

    /// How many bytes `--seed-file` holds, and what they are.
    fn seeds(&self) -> (usize, &'static str);

    /// Makes a key, from `seeds` of that length if there are any, and writes its files.
    fn generate(&self, seeds: Option<Bytes>, files: &KeyPairFiles, machine: Machine) -> Result<()>;

    /// Reads a raw public key. It must refuse a wrong length cheaply.
    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>>;
}

/// A row of `tatu algs`.
pub(crate) struct Listing {
    pub(crate) public_key_len: usize,
    /// The greatest length, where it varies.
    pub(crate) signature_len: usize,
    /// How many signatures a key can make, where that is limited. It is a power of two.
    pub(crate) capacity: Option<u64>,
    pub(crate) standard: &'static str,
}

impl Listing {
    /// What `info` shows of it.
    pub(crate) fn facts(&self) -> Facts {
        let capacity = self.capacity.map(|capacity| ("capacity", capacity.into()));
        [("signature_bytes", self.signature_len.into())].into_iter().chain(capacity).collect()
    }
}

/// A parameter set of any family.
#[derive(Clone)]
pub(crate) struct Algorithm(Arc<dyn ParameterSet>);

impl Algorithm {
    pub(crate) fn new(set: impl ParameterSet + 'static) -> Self {
        Self(Arc::new(set))
    }

    pub(crate) fn profile(&self) -> Profile {
        self.family().profile()
    }

    pub(crate) fn takes(&self, flag: Flag) -> bool {
        self.profile().flags.contains(&flag)
    }
}

impl Deref for Algorithm {
    type Target = dyn ParameterSet;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for Algorithm {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

pub(crate) trait PublicKey {
    fn algorithm(&self) -> Algorithm;

    /// Whether `--alg` may give this name for the key.
    fn is_of(&self, named: &Algorithm) -> bool {
        self.algorithm() == *named
    }

    fn to_raw(&self) -> Vec<u8>;

    /// What [`Flag::Bare`] asks for.
    fn to_bare(&self) -> Result<Vec<u8>> {
        Ok(self.to_raw())
    }

    /// What `keygen` writes. Under the label `PUBLIC KEY` it is a SubjectPublicKeyInfo.
    fn to_pem(&self) -> Pem;

    /// What [`Flag::LegacyOid`] asks for.
    fn to_legacy_pem(&self) -> Pem {
        self.to_pem()
    }

    /// The length and number of the key's signatures, as far as the key shows them.
    fn sizes(&self) -> Facts {
        self.algorithm().listing().facts()
    }

    /// What `info` shows beyond the algorithm and its sizes.
    fn facts(&self) -> Facts {
        Facts::new()
    }

    /// Refuses options that the family takes, but not with this key or in this combination.
    fn check_terms(&self, _terms: &Terms) -> Result<()> {
        Ok(())
    }

    /// Whether `bytes` have the form of the signatures that `sign` writes for this algorithm.
    fn is_signature(&self, bytes: &[u8]) -> bool {
        bytes.len() == self.algorithm().listing().signature_len
    }

    fn verify<'a>(&'a self, signature: &'a [u8], terms: &'a Terms) -> Started<'a>;
}

/// A signature that waits for its message.
pub(crate) trait Verification {
    fn update(&mut self, part: &[u8]);

    /// The signature's index, in a family that has them.
    fn index(&self) -> Option<u64> {
        None
    }

    /// An error is about the message, and says nothing of the signature.
    fn finish(self: Box<Self>) -> Result<Verdict>;
}

pub(crate) trait SecretKey {
    fn public_key(&self) -> Box<dyn PublicKey>;

    fn storage(&self) -> Storage<'_>;

    /// Does the jobs in order. All of them have been checked.
    fn sign(self: Box<Self>, jobs: Vec<Job>, terms: &Terms) -> Result<()>;

    /// `None` for a key that only signs.
    fn agreement(&self) -> Option<&dyn Agreement> {
        None
    }
}

pub(crate) trait Agreement {
    /// The secret that is shared with the raw public key `peer`, which has the same algorithm.
    fn agree(&self, peer: &[u8]) -> Result<Bytes>;
}

pub(crate) enum Storage<'a> {
    /// The key is this block, which the command encrypts and writes for the family.
    Stateless(Pem),
    Stateful(&'a dyn State),
}

/// A key that keeps its own files.
pub(crate) trait State {
    /// What `info` shows beyond the public key's facts.
    fn facts(&self) -> Result<Facts>;

    fn is_encrypted(&self) -> Result<bool>;

    /// Puts the files that belong to this key under `guard`.
    fn protect(&self, guard: &mut Guard) -> Result<()>;

    /// Opens the secret, then asks `new` for what to store it under.
    fn change_passphrase(&self, new: &dyn Fn() -> Result<Option<Passphrase>>) -> Result<()>;
}
