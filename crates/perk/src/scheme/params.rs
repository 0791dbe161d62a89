//! The parameter sets, as a run-time enum and as types.

use core::fmt::{self, Debug};
use core::str::FromStr;

use tatu_common::{SignatureFormat, UnknownLength};

use super::Error;

/// The most entries of any permutation.
pub(super) const MAX_N: usize = 150;
/// The most bytes of any seed.
pub(super) const MAX_SEED_LEN: usize = 32;

/// A version of the specification. Keys and signatures of one are of no use in the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Version {
    /// May 2023. Its vectors `x_j` repeat rows of `H`, which its security argument does not allow.
    V1_0,
    /// October 2023.
    #[default]
    V1_1,
}

/// The numbers of a set.
pub(super) struct Shape {
    name: &'static str,
    pub(super) version: Version,
    /// Salts, digests and commitments are twice as long.
    pub(super) seed_len: usize,
    /// The columns of `H`, and the entries of a permutation.
    pub(super) n: usize,
    /// The rows of `H`.
    pub(super) m: usize,
    /// How many pairs `(x_j, y_j)` a key has.
    pub(super) t: usize,
    pub(super) parties: usize,
    pub(super) rounds: usize,
    /// The bytes of `n! - 1` where a permutation is written as its rank; 0 where it is in pairs.
    pub(super) rank_len: usize,
}

impl Shape {
    pub(super) const fn digest_len(&self) -> usize {
        2 * self.seed_len
    }

    /// The levels of a seed tree below its root.
    pub(super) const fn depth(&self) -> usize {
        self.parties.ilog2() as usize
    }

    /// Two entries of a permutation are written as `first + base * second`, in this many bits.
    pub(super) const fn pair_base_and_bits(&self) -> (u16, usize) {
        [(90, 13), (128, 14), (181, 15)][self.seed_len / 8 - 2]
    }

    /// The entries that a party's row has room for: whole vectors on every backend.
    pub(super) const fn stride(&self) -> usize {
        self.n.next_multiple_of(64)
    }

    /// The bytes of a round's hidden commitment and opening.
    pub(super) const fn opening_len(&self) -> usize {
        self.digest_len() + self.depth() * self.seed_len
    }

    /// The bytes of all rounds' vectors `z1`.
    pub(super) const fn vectors_len(&self) -> usize {
        (self.rounds * self.n * 10).div_ceil(8)
    }

    pub(super) const fn signature_len(&self) -> usize {
        let permutations = match self.rank_len {
            0 => (self.rounds * self.n / 2 * self.pair_base_and_bits().1).div_ceil(8),
            rank_len => self.rounds * rank_len,
        };
        3 * self.digest_len() + self.rounds * self.opening_len() + self.vectors_len() + permutations
    }
}

mod sealed {
    #[doc(hidden)]
    pub trait Sealed: tatu_common::SignatureFormat {}
}

/// A parameter set: a unit type such as [`IFast3`](crate::IFast3), or a [`ParameterSet`].
///
/// It is sealed.
///
/// The [crate's front page](crate) has an example of each.
pub trait Parameters: sealed::Sealed + Copy + Debug + Eq + Send + Sync + 'static {
    /// The set as a value.
    fn parameter_set(self) -> ParameterSet;
}

macro_rules! unit_type {
    ($Type:ident, $variant:ident, $($name:tt)+) => {
        #[doc = concat!("The set `", $($name)+, "`, as a type.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $Type;

        impl super::sealed::Sealed for $Type {}

        impl super::SignatureFormat for $Type {
            fn check_signature(bytes: &[u8]) -> signature::Result<()> {
                super::UnknownLength::check(bytes, [super::ParameterSet::$variant.signature_len()])
            }
        }

        impl super::Parameters for $Type {
            fn parameter_set(self) -> super::ParameterSet {
                super::ParameterSet::$variant
            }
        }
    };
}

macro_rules! parameter_sets {
    ($($Set:ident $Old:ident $name:literal $seed_len:literal $n:literal $m:literal $t:literal
        $parties:literal $rounds:literal $rank_len:literal;)+) => {
        /// A parameter set and version, chosen at run time. It parses from its name in any letter
        /// case. The fast sets have 32 parties; the short ones have 256, and signatures that are
        /// about a quarter shorter and five times slower.
        ///
        /// ```
        /// use tatu_perk::{ParameterSet, Version};
        ///
        /// let set: ParameterSet = "perk-v1.0-i-short3".parse()?;
        /// assert_eq!((set.name(), set.version()), ("I-short3", Version::V1_0));
        /// assert_eq!((set.public_key_len(), set.signature_len()), (148, 6555));
        /// assert_eq!(ParameterSet::IShort3.to_string(), "PERK-I-short3");
        /// # Ok::<(), tatu_perk::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ParameterSet {
            $(#[doc = concat!("`PERK-", $name, "`.")] $Set,)+
            $(#[doc = concat!("`PERK-v1.0-", $name, "`.")] $Old,)+
        }

        const SETS: &[(ParameterSet, Shape)] = &[
            $((ParameterSet::$Set, Shape {
                name: $name, version: Version::V1_1, seed_len: $seed_len, n: $n, m: $m, t: $t,
                parties: $parties, rounds: $rounds, rank_len: $rank_len,
            }),)+
            $((ParameterSet::$Old, Shape {
                name: $name, version: Version::V1_0, seed_len: $seed_len, n: $n, m: $m, t: $t,
                parties: $parties, rounds: $rounds, rank_len: 0,
            }),)+
        ];

        pub(super) mod v1_1 {
            $(unit_type!($Set, $Set, "PERK-", $name);)+
        }

        /// The sets of [`Version::V1_0`], as types.
        pub mod v1_0 {
            $(unit_type!($Set, $Old, "PERK-v1.0-", $name);)+
        }
    };
}

parameter_sets! {
//  v1.1      v1.0          name         seed   n   m  t parties rounds rank
    IFast3    IFast3V1_0    "I-fast3"      16  79  35  3      32     30    0;
    IFast5    IFast5V1_0    "I-fast5"      16  83  36  5      32     28    0;
    IShort3   IShort3V1_0   "I-short3"     16  79  35  3     256     20   49;
    IShort5   IShort5V1_0   "I-short5"     16  83  36  5     256     18   52;
    IiiFast3  IiiFast3V1_0  "III-fast3"    24 112  54  3      32     46    0;
    IiiFast5  IiiFast5V1_0  "III-fast5"    24 116  55  5      32     43    0;
    IiiShort3 IiiShort3V1_0 "III-short3"   24 112  54  3     256     31   76;
    IiiShort5 IiiShort5V1_0 "III-short5"   24 116  55  5     256     28   80;
    VFast3    VFast3V1_0    "V-fast3"      32 146  75  3      32     61    0;
    VFast5    VFast5V1_0    "V-fast5"      32 150  76  5      32     57    0;
    VShort3   VShort3V1_0   "V-short3"     32 146  75  3     256     41  106;
    VShort5   VShort5V1_0   "V-short5"     32 150  76  5     256     37  110;
}

impl ParameterSet {
    /// The twelve sets of v1.1, and then those of v1.0.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        SETS.iter().map(|entry| entry.0)
    }

    /// The name without scheme and version, such as `I-fast3`.
    pub const fn name(self) -> &'static str {
        self.shape().name
    }

    /// The version of the specification.
    pub const fn version(self) -> Version {
        self.shape().version
    }

    /// The bytes in a seed: 16, 24 or 32.
    pub const fn seed_len(self) -> usize {
        self.shape().seed_len
    }

    /// The bytes in a public key.
    pub const fn public_key_len(self) -> usize {
        self.seed_len() + (self.shape().t * self.shape().m * 10).div_ceil(8)
    }

    /// The bytes in a secret key, which holds its public key too.
    pub const fn secret_key_len(self) -> usize {
        self.seed_len() + self.public_key_len()
    }

    /// The bytes in a signature.
    pub const fn signature_len(self) -> usize {
        self.shape().signature_len()
    }

    pub(super) const fn shape(self) -> &'static Shape {
        &SETS[self as usize].1
    }
}

impl sealed::Sealed for ParameterSet {}

impl SignatureFormat for ParameterSet {
    fn check_signature(bytes: &[u8]) -> signature::Result<()> {
        UnknownLength::check(bytes, Self::all().map(Self::signature_len))
    }
}

impl Parameters for ParameterSet {
    fn parameter_set(self) -> Self {
        self
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version() {
            Version::V1_0 => write!(f, "PERK-v1.0-{}", self.name()),
            Version::V1_1 => write!(f, "PERK-{}", self.name()),
        }
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.to_ascii_lowercase();
        let name = name.strip_prefix("perk-").ok_or(Error::UnknownName)?;
        let (version, name) = match name.strip_prefix("v1.0-") {
            Some(name) => (Version::V1_0, name),
            None => (Version::V1_1, name.strip_prefix("v1.1-").unwrap_or(name)),
        };
        let is_named =
            |set: &Self| set.version() == version && set.name().eq_ignore_ascii_case(name);
        Self::all().find(is_named).ok_or(Error::UnknownName)
    }
}
