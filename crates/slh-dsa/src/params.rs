//! The parameter sets (FIPS 205, section 11), as a run-time enum and as types.

use core::fmt;
use core::str::FromStr;

use crate::{Error, PreHash};

/// The most bytes of any seed or node.
pub(crate) const MAX_N: usize = 32;
const NAME_PREFIX: &str = "SLH-DSA-";

/// The numbers of a set, under the names of the standard's table 2.
pub(crate) struct Shape {
    /// The bytes of a seed or node.
    pub(crate) n: usize,
    /// The layers of the hypertree.
    pub(crate) d: usize,
    /// h', the height of each layer's trees.
    pub(crate) tree_height: u32,
    /// The height of a FORS tree.
    pub(crate) a: u32,
    /// How many trees a FORS key pair has.
    pub(crate) k: usize,
}

impl Shape {
    /// The chains of a WOTS+ key pair: one for each nibble of a node, and three for their checksum.
    #[inline(always)]
    pub(crate) const fn len(&self) -> usize {
        2 * self.n + 3
    }

    /// The secrets and nodes in a FORS signature.
    #[inline(always)]
    pub(crate) const fn fors_values(&self) -> usize {
        self.k * (1 + self.a as usize)
    }

    #[inline(always)]
    pub(crate) const fn signature_len(&self) -> usize {
        (1 + self.fors_values() + self.d * (self.len() + self.tree_height as usize)) * self.n
    }
}

macro_rules! parameter_sets {
    ($($Set:ident $name:literal $F:ident $H:ident $PreHash:ident
        $n:literal $d:literal $tree_height:literal $a:literal $k:literal;)+) => {
        /// A parameter set, chosen at run time. It parses from its name in any letter case.
        ///
        /// The number is the security level in bits. An `s` set has small signatures, which are quick
        /// to verify. An `f` set's are about twice as long, and ten to twenty times as fast to make.
        ///
        /// ```
        /// use tatu_slh_dsa::ParameterSet;
        ///
        /// let set: ParameterSet = "slh-dsa-sha2-128s".parse()?;
        /// assert_eq!((set.public_key_len(), set.signature_len()), (32, 7856));
        /// assert_eq!(set.to_string(), "SLH-DSA-SHA2-128s");
        /// # Ok::<(), tatu_slh_dsa::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ParameterSet {
            $(#[doc = concat!("`SLH-DSA-", $name, "`.")] $Set,)+
        }

        impl ParameterSet {
            /// The twelve sets, in the order of their OIDs.
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                [$(Self::$Set),+].into_iter()
            }

            /// The name without the scheme's, such as `SHA2-128s`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$Set => $name,)+
                }
            }

            /// The function that a key of [`Mode::PreHash`](crate::Mode::PreHash) takes digests of.
            #[inline(always)]
            pub const fn pre_hash(self) -> PreHash {
                match self {
                    $(Self::$Set => PreHash::$PreHash,)+
                }
            }

            #[inline(always)]
            pub(crate) const fn shape(self) -> &'static Shape {
                match self {
                    $(Self::$Set => &Shape { n: $n, d: $d, tree_height: $tree_height, a: $a, k: $k },)+
                }
            }
        }

        pub(crate) mod types {
            $(
                #[doc = concat!("The set `SLH-DSA-", $name, "`, as a type.")]
                #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
                pub struct $Set;
            )+
        }

        /// Hands each set's name, hash functions, `n` and `k` to the macro `$consumer`.
        macro_rules! with_parameter_sets {
            ($consumer:ident) => { $consumer! { $($Set $F $H $n $k;)+ } };
        }

        pub(crate) use with_parameter_sets;
    };
}

parameter_sets! {
//  type      name         PRF, F   the rest pre-hash  n   d h'  a   k
    Sha2_128s "SHA2-128s"  Sha256   Sha256   Sha256   16   7 9  12  14;
    Sha2_128f "SHA2-128f"  Sha256   Sha256   Sha256   16  22 3   6  33;
    Sha2_192s "SHA2-192s"  Sha256   Sha512   Sha512   24   7 9  14  17;
    Sha2_192f "SHA2-192f"  Sha256   Sha512   Sha512   24  22 3   8  33;
    Sha2_256s "SHA2-256s"  Sha256   Sha512   Sha512   32   8 8  14  22;
    Sha2_256f "SHA2-256f"  Sha256   Sha512   Sha512   32  17 4   9  35;
    Shake128s "SHAKE-128s" Shake256 Shake256 Shake128 16   7 9  12  14;
    Shake128f "SHAKE-128f" Shake256 Shake256 Shake128 16  22 3   6  33;
    Shake192s "SHAKE-192s" Shake256 Shake256 Shake256 24   7 9  14  17;
    Shake192f "SHAKE-192f" Shake256 Shake256 Shake256 24  22 3   8  33;
    Shake256s "SHAKE-256s" Shake256 Shake256 Shake256 32   8 8  14  22;
    Shake256f "SHAKE-256f" Shake256 Shake256 Shake256 32  17 4   9  35;
}

impl ParameterSet {
    /// The bytes in each of a key's three seeds, the standard's `n`: 16, 24 or 32.
    #[inline(always)]
    pub const fn seed_len(self) -> usize {
        self.shape().n
    }

    /// The bytes in a public key.
    #[inline(always)]
    pub const fn public_key_len(self) -> usize {
        2 * self.seed_len()
    }

    /// The bytes in a secret key, which holds its public key too.
    pub const fn secret_key_len(self) -> usize {
        4 * self.seed_len()
    }

    /// The bytes in a signature.
    #[inline(always)]
    pub const fn signature_len(self) -> usize {
        self.shape().signature_len()
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{NAME_PREFIX}{}", self.name())
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let (prefix, name) = name.split_at_checked(NAME_PREFIX.len()).ok_or(Error::UnknownName)?;
        let set = Self::all().find(|set| set.name().eq_ignore_ascii_case(name));
        set.filter(|_| prefix.eq_ignore_ascii_case(NAME_PREFIX)).ok_or(Error::UnknownName)
    }
}
