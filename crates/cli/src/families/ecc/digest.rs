//! The hash that ECDSA signs: computed from a file, or with `--digest` read from it.

use clap::ValueEnum;
use sha2::digest::DynDigest;
use sha2::{Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};

use crate::options::Hash;
use crate::report::{Failure, Result};
use crate::text::Text;

pub(super) enum Digester {
    Computed(Box<dyn DynDigest>),
    /// The command has put a limit on the file's length.
    Given(Hash, Vec<u8>),
}

impl Digester {
    pub(super) fn new(hash: Hash, is_given: bool) -> Self {
        if is_given { Self::Given(hash, Vec::new()) } else { Self::Computed(start(hash)) }
    }

    pub(super) fn update(&mut self, part: &[u8]) {
        match self {
            Self::Computed(hasher) => hasher.update(part),
            Self::Given(_, file) => file.extend(part),
        }
    }

    pub(super) fn finish(self) -> Result<Vec<u8>> {
        match self {
            Self::Computed(mut hasher) => {
                let mut digest = vec![0; hasher.output_size()];
                hasher.finalize_into_reset(&mut digest).expect("it has that length");
                Ok(digest)
            }
            Self::Given(hash, file) => read(hash, file),
        }
    }
}

fn start(hash: Hash) -> Box<dyn DynDigest> {
    match hash {
        Hash::Sha224 => Box::new(Sha224::default()),
        Hash::Sha256 => Box::new(Sha256::default()),
        Hash::Sha384 => Box::new(Sha384::default()),
        Hash::Sha512 => Box::new(Sha512::default()),
        Hash::Sha512_224 => Box::new(Sha512_224::default()),
        Hash::Sha512_256 => Box::new(Sha512_256::default()),
    }
}

fn read(hash: Hash, file: Vec<u8>) -> Result<Vec<u8>> {
    let hash_of_length =
        |length| Hash::value_variants().iter().find(|&&hash| start(hash).output_size() == length);
    // Hex first: a SHA-256 in hex has the length of a raw SHA-512.
    let hex = Text::new(&file).hex().filter(|bytes| hash_of_length(bytes.len()).is_some());
    let digest = hex.map_or(file, |bytes| bytes.to_vec());
    let (found, wanted) = (digest.len(), start(hash).output_size());
    if found == wanted {
        return Ok(digest);
    }
    let cause = format!("--digest needs a {hash} hash, of {wanted} bytes, raw or in hex");
    Err(Failure::new(cause).advise(match hash_of_length(found) {
        Some(other) => {
            format!("This one has {found} bytes. If it is a {other}, add --hash {other}.")
        }
        None => "The file must hold nothing else, such as the name that sha256sum adds.".into(),
    }))
}
