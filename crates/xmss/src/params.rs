//! The 77 parameter sets.

use core::fmt;
use core::str::FromStr;

use tatu_common::{SignatureFormat, UnknownLength};

use crate::Error;

/// The longest hash value, `n`, of any set.
pub(crate) const MAX_N: usize = 64;

/// One tree, or several layers of trees. The two number their parameter sets independently, so a
/// raw public key does not say which it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// XMSS: one tree.
    Xmss,
    /// XMSS^MT: layers of trees, each of which signs the roots of the layer below.
    XmssMt,
}

/// A hash function and its output length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(unreachable_pub, reason = "it is public only for a sealed trait")]
pub enum Family {
    Sha256N32,
    Sha512N64,
    Shake128N32,
    Shake256N64,
    Sha256N24,
    Shake256N32,
    Shake256N24,
}

/// In the order of their OIDs, each with its word in a set's name and its `n`.
const FAMILIES: [(Family, &str, usize); 7] = [
    (Family::Sha256N32, "SHA2", 32),
    (Family::Sha512N64, "SHA2", 64),
    (Family::Shake128N32, "SHAKE", 32),
    (Family::Shake256N64, "SHAKE", 64),
    (Family::Sha256N24, "SHA2", 24),
    (Family::Shake256N32, "SHAKE256", 32),
    (Family::Shake256N24, "SHAKE256", 24),
];

impl Family {
    #[inline(always)]
    pub(crate) const fn n(self) -> usize {
        FAMILIES[self as usize].2
    }
}

impl Scheme {
    /// Total height and number of layers, in the order of their OIDs within a family.
    const fn shapes(self) -> &'static [(u8, u8)] {
        match self {
            Self::Xmss => &[(10, 1), (16, 1), (20, 1)],
            Self::XmssMt => {
                &[(20, 2), (20, 4), (40, 2), (40, 4), (40, 8), (60, 3), (60, 6), (60, 12)]
            }
        }
    }
}

/// A parameter set of RFC 8391 or SP 800-208. It parses from its name, in any letter case.
///
/// ```
/// use tatu_xmss::{ParameterSet, Scheme};
///
/// let set: ParameterSet = "xmss-sha2_16_256".parse()?;
/// assert_eq!(set, ParameterSet::from_oid(Scheme::Xmss, 2)?);
/// assert_eq!(set.to_string(), "XMSS-SHA2_16_256");
/// assert_eq!((set.capacity(), set.signature_len()), (65_536, 2692));
/// # Ok::<(), tatu_xmss::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ParameterSet {
    scheme: Scheme,
    pub(crate) family: Family,
    oid: u8,
    height: u8,
    layers: u8,
    tree_height: u8,
}

impl ParameterSet {
    /// The 21 XMSS sets and then the 56 XMSS^MT sets, each in the order of their OIDs.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let sets_of = |scheme| (1..).map_while(move |oid| Self::from_oid(scheme, oid).ok());
        sets_of(Scheme::Xmss).chain(sets_of(Scheme::XmssMt))
    }

    /// The set with the number that opens a raw public key.
    pub const fn from_oid(scheme: Scheme, oid: u32) -> Result<Self, Error> {
        let shapes = scheme.shapes();
        let position = oid.wrapping_sub(1) as usize;
        if position >= FAMILIES.len() * shapes.len() {
            return Err(Error::UnknownOid(oid));
        }
        let (height, layers) = shapes[position % shapes.len()];
        let family = FAMILIES[position / shapes.len()].0;
        Ok(Self { scheme, family, oid: oid as u8, height, layers, tree_height: height / layers })
    }

    /// XMSS or XMSS^MT.
    pub const fn scheme(self) -> Scheme {
        self.scheme
    }

    /// The set's number within its scheme.
    #[inline(always)]
    pub const fn oid(self) -> u32 {
        self.oid as u32
    }

    /// The height `h` of all layers together.
    #[inline(always)]
    pub const fn height(self) -> u32 {
        self.height as u32
    }

    /// The number of layers, `d`: 1 for XMSS.
    #[inline(always)]
    pub const fn layers(self) -> u32 {
        self.layers as u32
    }

    /// The bytes in a hash value or a seed, `n`.
    #[inline(always)]
    pub const fn hash_len(self) -> usize {
        self.family.n()
    }

    /// How many signatures a key can make: 2^h.
    #[inline(always)]
    pub const fn capacity(self) -> u64 {
        1 << self.height
    }

    /// The bytes in a raw public key.
    #[inline(always)]
    pub const fn public_key_len(self) -> usize {
        4 + 2 * self.hash_len()
    }

    /// The bytes in a signature.
    #[inline(always)]
    pub const fn signature_len(self) -> usize {
        self.index_len() + self.hash_len() + self.layers as usize * self.layer_len()
    }

    /// Whether SP 800-208 approves the set.
    pub const fn is_nist_approved(self) -> bool {
        !matches!(self.family, Family::Sha512N64 | Family::Shake128N32 | Family::Shake256N64)
    }

    /// The height of each single tree.
    #[inline(always)]
    pub(crate) const fn tree_height(self) -> u32 {
        self.tree_height as u32
    }

    /// The chains of a one-time key: one for each nibble of a hash value and of its checksum.
    #[inline(always)]
    pub(crate) const fn chains(self) -> usize {
        2 * self.hash_len() + 3
    }

    /// The bytes of the index in a signature.
    #[inline(always)]
    pub(crate) const fn index_len(self) -> usize {
        match self.scheme {
            Scheme::Xmss => 4,
            Scheme::XmssMt => self.height.div_ceil(8) as usize,
        }
    }

    /// The bytes of one layer's one-time signature and authentication path.
    #[inline(always)]
    pub(crate) const fn layer_len(self) -> usize {
        (self.chains() + self.tree_height() as usize) * self.hash_len()
    }
}

impl SignatureFormat for ParameterSet {
    fn check_signature(bytes: &[u8]) -> signature::Result<()> {
        UnknownLength::check(bytes, Self::all().map(Self::signature_len))
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { height, layers, .. } = self;
        let (_, hash, n) = FAMILIES[self.family as usize];
        match self.scheme {
            Scheme::Xmss => write!(f, "XMSS-{hash}_{height}_{}", 8 * n),
            Scheme::XmssMt => write!(f, "XMSSMT-{hash}_{height}/{layers}_{}", 8 * n),
        }
    }
}

impl fmt::Debug for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        use fmt::Write;

        /// Consumes the text as long as it matches what is written, which needs no buffer.
        struct Expect<'a>(&'a str);

        impl Write for Expect<'_> {
            fn write_str(&mut self, part: &str) -> fmt::Result {
                let (head, rest) = self.0.split_at_checked(part.len()).ok_or(fmt::Error)?;
                self.0 = rest;
                head.eq_ignore_ascii_case(part).then_some(()).ok_or(fmt::Error)
            }
        }

        let is_named = |set: &Self| {
            let mut rest = Expect(name);
            write!(rest, "{set}").is_ok() && rest.0.is_empty()
        };
        Self::all().find(is_named).ok_or(Error::UnknownName)
    }
}
