//! The groups of options that the families act on. The comments on their fields are the text of `--help`.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use tatu_simd_util::Backend;

use crate::paths::{is_dash, with_suffix};

#[derive(Clone, Copy, Debug, Default, Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Machine {
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Which CPU instructions to use; the default is the fastest here
    #[arg(long, global = true, value_name = "NAME", default_value_t = Backend::detect())]
    pub(crate) backend: Backend,
}

impl Machine {
    pub(crate) fn is_parallel(self) -> bool {
        self.threads != Some(1)
    }
}

/// An option that only some families take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flag {
    Hash,
    Digest,
    Context,
    Log,
    LegacyOid,
    Bare,
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hash => "--hash",
            Self::Digest => "--digest",
            Self::Context => "--context",
            Self::Log => "--log",
            Self::LegacyOid => "--legacy-oid",
            Self::Bare => "--bare",
        })
    }
}

/// What signer and verifier must agree on, beyond the key.
#[derive(Debug, Default, Args)]
pub(crate) struct Terms {
    /// The hash for ECDSA [default: sha256, sha384, sha512 for P-256, P-384, P-521]. With an SLH-DSA
    /// key, it selects HashSLH-DSA
    #[arg(long, value_enum, ignore_case = true)]
    pub(crate) hash: Option<Hash>,
    /// Each FILE holds the hash to use: raw, in hex or base64, or as a line of sha256sum
    #[arg(long)]
    pub(crate) digest: bool,
    /// Bind the signature to this text, which signer and verifier must both give (SLH-DSA)
    #[arg(long, value_name = "TEXT")]
    #[arg(value_parser = OsStringValueParser::new().try_map(check_context))]
    pub(crate) context: Option<OsString>,
    /// The signature of an LMS key of one level has none of HSS's four bytes in front [default for
    /// `verify`: either framing]
    #[arg(long)]
    pub(crate) bare: bool,
}

impl Terms {
    pub(crate) fn flags(&self) -> impl Iterator<Item = Flag> {
        let given = [
            (Flag::Hash, self.hash.is_some()),
            (Flag::Digest, self.digest),
            (Flag::Context, self.context.is_some()),
            (Flag::Bare, self.bare),
        ];
        given.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
    }
}

fn check_context(text: OsString) -> Result<OsString, String> {
    match text.as_encoded_bytes().len() {
        ..=255 => Ok(text),
        length => Err(format!("it has {length} bytes, and a context may have 255")),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Hash {
    #[value(aliases = ["sha-224", "sha2-224"])]
    Sha224,
    #[value(aliases = ["sha-256", "sha2-256"])]
    Sha256,
    #[value(aliases = ["sha-384", "sha2-384"])]
    Sha384,
    #[value(aliases = ["sha-512", "sha2-512"])]
    Sha512,
    #[value(name = "sha512-224", aliases = ["sha-512/224", "sha512/224", "sha2-512/224"])]
    Sha512_224,
    #[value(name = "sha512-256", aliases = ["sha-512/256", "sha512/256", "sha2-512/256"])]
    Sha512_256,
    #[value(name = "sha3-224")]
    Sha3_224,
    #[value(name = "sha3-256")]
    Sha3_256,
    #[value(name = "sha3-384")]
    Sha3_384,
    #[value(name = "sha3-512")]
    Sha3_512,
    #[value(alias = "shake-128")]
    Shake128,
    #[value(alias = "shake-256")]
    Shake256,
}

impl Hash {
    /// In bytes. FIPS 205 and RFC 8692 agree on the lengths for SHAKE.
    pub(crate) const fn digest_len(self) -> usize {
        match self {
            Self::Sha224 | Self::Sha512_224 | Self::Sha3_224 => 28,
            Self::Sha256 | Self::Sha512_256 | Self::Sha3_256 | Self::Shake128 => 32,
            Self::Sha384 | Self::Sha3_384 => 48,
            Self::Sha512 | Self::Sha3_512 | Self::Shake256 => 64,
        }
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no value is skipped").get_name())
    }
}

#[derive(Clone, Debug, Args)]
pub(crate) struct Suffix {
    /// What a signature's name adds to its file's
    #[arg(long, value_name = ".EXT", default_value = ".sig", value_parser = parse_suffix)]
    suffix: String,
}

impl Suffix {
    /// Where the signature of `file` is, unless an option names it.
    pub(crate) fn beside(&self, file: &Path) -> PathBuf {
        if is_dash(file) { file.into() } else { with_suffix(file, &self.suffix) }
    }

    pub(crate) fn ends(&self, path: &Path) -> bool {
        path.as_os_str().as_encoded_bytes().ends_with(self.suffix.as_bytes())
    }
}

fn parse_suffix(text: &str) -> Result<String, &'static str> {
    if text.is_empty() || text.contains(std::path::is_separator) {
        return Err("a suffix is the end of a file name, such as .xmss");
    }
    Ok(text.into())
}

#[derive(Debug, Args)]
pub(crate) struct NewKey {
    /// Write PREFIX.key and PREFIX.pub, which must not exist
    #[arg(long, value_name = "PREFIX")]
    pub(crate) out: PathBuf,
    /// Keep an XMSS or LMS key's log here, best on another volume [default: PREFIX.key.log]
    #[arg(long, value_name = "PATH")]
    pub(crate) log: Option<PathBuf>,
    /// Encrypt the new key with a passphrase that is asked for on the terminal
    #[arg(long, conflicts_with = "passphrase_file")]
    pub(crate) encrypt: bool,
    /// Encrypt the new key with the first line of FILE, which also opens a key that it comes from
    #[arg(long, value_name = "FILE")]
    pub(crate) passphrase_file: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Args)]
pub(crate) struct Unlock {
    /// The first line of FILE is the key's passphrase [default: ask on the terminal]
    #[arg(long, value_name = "FILE")]
    pub(crate) passphrase_file: Option<PathBuf>,
}
