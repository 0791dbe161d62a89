//! The algorithms that `--alg` can name.

use std::fmt;
use std::str::FromStr;

use tatu_xmss::ParameterSet;

/// A signature algorithm with its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// XMSS or XMSS^MT.
    Xmss(ParameterSet),
}

impl Algorithm {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        ParameterSet::all().map(Self::Xmss)
    }

    pub(crate) fn public_key_len(self) -> usize {
        match self {
            Self::Xmss(set) => set.public_key_len(),
        }
    }

    pub(crate) fn signature_len(self) -> usize {
        match self {
            Self::Xmss(set) => set.signature_len(),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Xmss(set) => f.pad(&set.to_string()),
        }
    }
}

impl FromStr for Algorithm {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if let Ok(set) = name.parse() {
            return Ok(Self::Xmss(set));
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
