//! Public keys of every family, and the forms in which they are read.

use std::fmt::Display;
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};
use tatu_xmss::VerifyingKey;

use crate::algorithm::Algorithm;
use crate::args::{Hash, Machine};
use crate::asn1::{self, Document};
use crate::input::Input;
use crate::report::{self, Failure};
use crate::text::{self, PemBlock, Text};
use crate::{ecc, perk, xmss};

const IS_SECRET: &str = "this is a secret key, and a public key is needed\n\
    Give the .pub file. `tatu pubkey --key KEY` writes it again, and `tatu xmss import` converts \
    another program's XMSS key.";

const DAMAGED_PEM: &str = "the PEM block is damaged or cut short\nGet a fresh copy of it.";

/// A public key of any family.
pub(crate) enum PublicKey {
    Xmss(VerifyingKey),
    Perk(tatu_perk::VerifyingKey),
    Ecc(ecc::PublicKey),
}

/// Whether a signature is valid, and if not, why.
pub(crate) type Verdict = Result<(), String>;

/// The names and values that `info` shows.
pub(crate) type Facts = Vec<(&'static str, Value)>;

impl PublicKey {
    /// Reads a key or certificate in any form. A raw key needs `algorithm`; any other must agree
    /// with it. The error is a line with the cause, then advice.
    pub(crate) fn decode(file: &[u8], algorithm: Option<Algorithm>) -> Result<Self, String> {
        if tatu_xmss::file::is_key_file(file) {
            return Err(IS_SECRET.into());
        }
        let key = match only_pem_block(file)? {
            Some(block) if block.label == perk::format::PUBLIC_LABEL => {
                Self::Perk(perk::format::decode_public(block.der)?)
            }
            Some(block) => match block.der.filter(|der| asn1::classify(der).is_some()) {
                Some(der) => Self::from_binary(&der, algorithm)?,
                None => return Err(DAMAGED_PEM.into()),
            },
            None => Self::from_binary(&text::decode_bytes(file), algorithm)?,
        };
        match algorithm {
            Some(named) if named != key.algorithm() => Err(format!(
                "the key is {}, but --alg says {named}\nCheck that this is the key you mean.",
                key.algorithm()
            )),
            _ => Ok(key),
        }
    }

    /// [`Self::decode`] for the content of `path`.
    pub(crate) fn from_file(
        path: &Path,
        file: &[u8],
        algorithm: Option<Algorithm>,
    ) -> report::Result<Self> {
        Self::decode(file, algorithm).map_err(|message| {
            Failure::explained(path, &ecc::name_foreign_key(file).unwrap_or(message))
        })
    }

    fn from_binary(bytes: &[u8], algorithm: Option<Algorithm>) -> Result<Self, String> {
        match (asn1::classify(bytes), algorithm) {
            (Some(Document::Public(spki)), _) => Self::from_spki(spki),
            (Some(Document::Secret | Document::EncryptedSecret), _) => Err(IS_SECRET.into()),
            (None, Some(algorithm)) if !bytes.is_empty() => Self::from_raw(algorithm, bytes),
            (None, _) => Err(explain_unlabelled(bytes)),
        }
    }

    fn from_spki(spki: &[u8]) -> Result<Self, String> {
        match VerifyingKey::from_spki_der(spki) {
            Ok(key) => Ok(Self::Xmss(key)),
            Err(tatu_xmss::Error::OtherAlgorithm) => ecc::PublicKey::from_spki(spki).map(Self::Ecc),
            Err(error) => Err(format!("{error}\nGet a fresh copy of the public key.")),
        }
    }

    fn from_raw(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, String> {
        let refusal = |error: &dyn Display| {
            format!("not a raw {algorithm} public key: {error}\nCheck the file and --alg.")
        };
        match algorithm {
            Algorithm::Xmss(set) => VerifyingKey::from_bytes(set.scheme(), bytes)
                .map(Self::Xmss)
                .map_err(|error| refusal(&error)),
            Algorithm::Perk(set) => tatu_perk::VerifyingKey::from_bytes(set, bytes)
                .map(Self::Perk)
                .map_err(|error| refusal(&error)),
            Algorithm::Ecc(curve) => ecc::PublicKey::from_raw(curve, bytes)
                .map(Self::Ecc)
                .map_err(|error| refusal(&error)),
        }
    }

    /// The algorithms of which `bytes` could be a raw public key.
    pub(crate) fn raw_candidates(bytes: &[u8]) -> impl Iterator<Item = Algorithm> {
        Algorithm::all().filter(|&algorithm| {
            // A point has several lengths.
            (matches!(algorithm, Algorithm::Ecc(_)) || algorithm.public_key_len() == bytes.len())
                && Self::from_raw(algorithm, bytes).is_ok_and(|key| key.algorithm() == algorithm)
        })
    }

    pub(crate) fn algorithm(&self) -> Algorithm {
        match self {
            Self::Xmss(key) => Algorithm::Xmss(key.parameter_set()),
            Self::Perk(key) => Algorithm::Perk(key.parameter_set()),
            Self::Ecc(key) => Algorithm::Ecc(key.curve),
        }
    }

    pub(crate) fn to_raw(&self) -> Vec<u8> {
        match self {
            Self::Xmss(key) => key.as_bytes().to_vec(),
            Self::Perk(key) => key.as_bytes().to_vec(),
            Self::Ecc(key) => key.point.clone(),
        }
    }

    pub(crate) fn to_pem(&self) -> String {
        match self {
            Self::Xmss(key) => text::encode_pem("PUBLIC KEY", &key.to_spki_der()),
            Self::Perk(key) => perk::format::public_pem(key),
            Self::Ecc(key) => text::encode_pem("PUBLIC KEY", &key.spki),
        }
    }

    /// SHA-256 of the bytes that [`Self::to_pem`] encodes, in hex.
    pub(crate) fn fingerprint(&self) -> String {
        base16ct::lower::encode_string(&match self {
            Self::Xmss(key) => key.fingerprint(),
            Self::Perk(key) => perk::format::fingerprint(key),
            Self::Ecc(key) => Sha256::digest(&key.spki).into(),
        })
    }

    pub(crate) fn facts(&self) -> Facts {
        let algorithm = self.algorithm();
        let mut facts = vec![
            ("algorithm", algorithm.to_string().into()),
            ("fingerprint", self.fingerprint().into()),
            ("signature_bytes", algorithm.signature_len().into()),
        ];
        match self {
            Self::Xmss(key) => facts.push(("capacity", key.parameter_set().capacity().into())),
            Self::Perk(_) | Self::Ecc(_) => {}
        }
        facts
    }

    pub(crate) fn verify(
        &self,
        message: Input,
        signature: &[u8],
        hash: Option<Hash>,
        machine: Machine,
    ) -> report::Result<Verdict> {
        match self {
            Self::Xmss(key) => xmss::verify(key, message, signature, machine),
            Self::Perk(key) => perk::verify(key, message, signature, machine),
            Self::Ecc(key) => key.verify(message, signature, hash, machine),
        }
    }
}

/// The file's one key or certificate block, or `None` if the file is not PEM.
fn only_pem_block(file: &[u8]) -> Result<Option<PemBlock>, String> {
    let mut blocks = Text::new(file).pem_blocks();
    if blocks.is_empty() {
        return Ok(None);
    }
    let has_secret = blocks.iter().any(PemBlock::is_secret_key);
    blocks.retain(|block| ["PUBLIC KEY", "CERTIFICATE"].iter().any(|l| block.label.ends_with(l)));
    blocks.dedup_by(|a, b| a.der == b.der);
    match &blocks[..] {
        [] if has_secret => Err(IS_SECRET.into()),
        [] => Err("no PUBLIC KEY or CERTIFICATE block\nGive the signer's .pub file.".into()),
        [_] => Ok(blocks.pop()),
        several => Err(format!(
            "the file holds {} keys or certificates\nCopy the signer's to a file of its own.",
            several.len()
        )),
    }
}

fn explain_unlabelled(bytes: &[u8]) -> String {
    let options: Vec<_> = PublicKey::raw_candidates(bytes).map(|a| format!("--alg {a}")).collect();
    if bytes.is_empty() {
        "the file is empty\nGive the signer's .pub file.".into()
    } else if options.is_empty() {
        "not a key or certificate in PEM or DER\n\
         Give the signer's .pub file, or add --alg NAME for a raw key."
            .into()
    } else {
        format!("a raw public key does not name its algorithm\nAdd {}.", options.join(" or "))
    }
}
