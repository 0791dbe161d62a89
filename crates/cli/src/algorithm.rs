//! The algorithms that `--alg` can name.

use std::fmt;
use std::str::FromStr;

use crate::args::Hash;
use crate::ecc::Curve;
use crate::report::{self, Failure};

/// A signature algorithm with its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    /// XMSS or XMSS^MT.
    Xmss(tatu_xmss::ParameterSet),
    /// PERK, in either version.
    Perk(tatu_perk::ParameterSet),
    /// ECDSA, whose keys also serve ECDH.
    Ecc(Curve),
}

impl Algorithm {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let xmss = tatu_xmss::ParameterSet::all().map(Self::Xmss);
        xmss.chain(tatu_perk::ParameterSet::all().map(Self::Perk)).chain(Curve::ALL.map(Self::Ecc))
    }

    pub(crate) fn public_key_len(self) -> usize {
        match self {
            Self::Xmss(set) => set.public_key_len(),
            Self::Perk(set) => set.public_key_len(),
            Self::Ecc(curve) => curve.public_key_len(),
        }
    }

    /// The greatest length, where it varies.
    pub(crate) fn signature_len(self) -> usize {
        match self {
            Self::Xmss(set) => set.signature_len(),
            Self::Perk(set) => set.signature_len(),
            Self::Ecc(curve) => curve.signature_len(),
        }
    }

    /// Refuses `--hash` where it would have no effect.
    pub(crate) fn check_hash(self, hash: Option<Hash>) -> report::Result<()> {
        if hash.is_some() && !matches!(self, Self::Ecc(_)) {
            return Err(Failure::new(format_args!("--hash is for ECDSA; {self} has a fixed hash"))
                .advise("Leave it out."));
        }
        Ok(())
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Xmss(set) => f.pad(&set.to_string()),
            Self::Perk(set) => f.pad(&set.to_string()),
            Self::Ecc(curve) => curve.fmt(f),
        }
    }
}

impl FromStr for Algorithm {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if let Ok(algorithm) = name.parse().map(Self::Xmss).or(name.parse().map(Self::Perk)) {
            return Ok(algorithm);
        }
        if let Some(curve) = Curve::named(name) {
            return Ok(Self::Ecc(curve));
        }
        if crate::lowmc::strip_prefix(name).is_some() {
            return Err("LowMC is a cipher, without key files; see `tatu lowmc --help`".into());
        }
        let letters = |name: &str| {
            name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
        };
        let typed = letters(name);
        let mut alike = Self::all().filter(|known| letters(&known.to_string()).ends_with(&typed));
        Err(match (alike.next(), alike.next()) {
            (Some(known), None) => format!("no such algorithm; did you mean {known}?"),
            _ => "no such algorithm; `tatu algs` lists the names".into(),
        })
    }
}
