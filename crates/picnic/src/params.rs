//! The parameter sets, as a run-time enum and as types.

use core::fmt::{self, Debug};
use core::str::FromStr;

use tatu_lowmc::Instance;

use crate::Error;

pub(crate) const SALT_LEN: usize = 32;
/// The most bytes of any digest.
pub(crate) const MAX_DIGEST_LEN: usize = 64;

/// How a set proves its statement.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum System {
    /// ZKB++ with the Fiat-Shamir transform.
    FiatShamir,
    /// ZKB++ with Unruh's transform.
    Unruh,
    /// KKW, which opens this many of its repetitions.
    Kkw(usize),
}

/// The numbers of a set.
pub(crate) struct Shape {
    name: &'static str,
    id: u8,
    pub(crate) system: System,
    pub(crate) lowmc: tatu_lowmc::Parameters,
    pub(crate) seed_len: usize,
    pub(crate) repetitions: usize,
    max_signature_len: usize,
}

impl Shape {
    pub(crate) const fn digest_len(&self) -> usize {
        2 * self.seed_len
    }

    /// The bytes in a LowMC block, and in a key.
    pub(crate) const fn block_len(&self) -> usize {
        self.lowmc.block_len()
    }

    /// The AND gates in a round.
    pub(crate) const fn round_gates(&self) -> usize {
        3 * self.lowmc.sboxes()
    }

    /// The AND gates in the cipher.
    pub(crate) const fn gates(&self) -> usize {
        self.lowmc.rounds() * self.round_gates()
    }

    /// The bytes in a string with a bit for each AND gate.
    pub(crate) const fn view_len(&self) -> usize {
        self.gates().div_ceil(8)
    }

    /// The unused bits of a block's last byte.
    pub(crate) const fn block_padding(&self) -> u8 {
        padding_after(self.lowmc.block_bits())
    }

    pub(crate) fn instance(&self) -> &'static Instance {
        Instance::shared(self.lowmc).expect("it is one of Picnic's")
    }
}

/// The unused bits in the last byte of a string of `bits` bits.
pub(crate) const fn padding_after(bits: usize) -> u8 {
    (1 << (bits.next_multiple_of(8) - bits)) - 1
}

mod sealed {
    #[doc(hidden)]
    pub trait Sealed: tatu_common::SignatureFormat {}
}

/// A parameter set: a unit type such as [`L1Fs`](crate::L1Fs), or a [`ParameterSet`].
///
/// It is sealed. The [crate's front page](crate) has an example of each.
pub trait Parameters: sealed::Sealed + Copy + Debug + Eq + Send + Sync + 'static {
    /// The set as a value.
    fn parameter_set(self) -> ParameterSet;
}

macro_rules! parameter_sets {
    ($($Set:ident $name:literal $id:literal $system:expr, $n:literal $m:literal $r:literal
        $repetitions:literal $longest:literal;)+) => {
        /// A parameter set, chosen at run time. It parses from its name in any letter case.
        ///
        /// | sets | proof | LowMC |
        /// |---|---|---|
        /// | `picnic-Lx-FS` | ZKB++ with Fiat-Shamir | 10 S-boxes, in 20 to 38 rounds |
        /// | `picnic-Lx-UR` | ZKB++ with Unruh's transform, 1.6 times as long | the same |
        /// | `picnic-Lx-full` | ZKB++ with Fiat-Shamir | a full S-box layer, in 4 rounds |
        /// | `picnic3-Lx` | KKW, for verifying only | the same |
        ///
        /// ```
        /// use tatu_picnic::ParameterSet;
        ///
        /// let set: ParameterSet = "PICNIC-l1-fs".parse()?;
        /// assert_eq!((set.name(), set.id()), ("picnic-L1-FS", 1));
        /// assert_eq!((set.public_key_len(), set.max_signature_len()), (33, 34032));
        /// # Ok::<(), tatu_picnic::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ParameterSet {
            $(#[doc = concat!("`", $name, "`.")] $Set,)+
        }

        const SETS: &[(ParameterSet, Shape)] = &[$((ParameterSet::$Set, Shape {
            name: $name,
            id: $id,
            system: $system,
            lowmc: match tatu_lowmc::Parameters::new($n, $n, $m, $r) {
                Ok(parameters) => parameters,
                Err(_) => panic!("no LowMC instance has these numbers"),
            },
            seed_len: ($n + 1) / 8,
            repetitions: $repetitions,
            max_signature_len: $longest,
        }),)+];

        pub(crate) mod types {
            use super::{ParameterSet, Parameters, sealed::Sealed};

            $(
                #[doc = concat!("The set `", $name, "`, as a type.")]
                #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
                pub struct $Set;

                impl Sealed for $Set {}

                impl Parameters for $Set {
                    fn parameter_set(self) -> ParameterSet {
                        ParameterSet::$Set
                    }
                }
            )+
        }
    };
}

parameter_sets! {
//  type      name             id  proof                 n   m   r    T  longest
    L1Fs      "picnic-L1-FS"    1  System::FiatShamir, 128  10  20  219   34032;
    L1Ur      "picnic-L1-UR"    2  System::Unruh,      128  10  20  219   53961;
    L1Full    "picnic-L1-full" 10  System::FiatShamir, 129  43   4  219   32061;
    L3Fs      "picnic-L3-FS"    3  System::FiatShamir, 192  10  30  329   76772;
    L3Ur      "picnic-L3-UR"    4  System::Unruh,      192  10  30  329  121845;
    L3Full    "picnic-L3-full" 11  System::FiatShamir, 192  64   4  329   71179;
    L5Fs      "picnic-L5-FS"    5  System::FiatShamir, 256  10  38  438  132856;
    L5Ur      "picnic-L5-UR"    6  System::Unruh,      256  10  38  438  209506;
    L5Full    "picnic-L5-full" 12  System::FiatShamir, 255  85   4  438  126286;
    Picnic3L1 "picnic3-L1"      7  System::Kkw(36),    129  43   4  250   13564;
    Picnic3L3 "picnic3-L3"      8  System::Kkw(52),    192  64   4  419   30104;
    Picnic3L5 "picnic3-L5"      9  System::Kkw(68),    255  85   4  601   53088;
}

impl ParameterSet {
    /// The nine ZKB++ sets by level, and then the three of picnic3.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        SETS.iter().map(|entry| entry.0)
    }

    /// The name, such as `picnic-L1-FS`.
    pub const fn name(self) -> &'static str {
        self.shape().name
    }

    /// The byte that starts the set's keys.
    pub const fn id(self) -> u8 {
        self.shape().id
    }

    /// Whether this is a picnic3 set, which makes keys and signs only in [`hazmat`](crate::hazmat).
    pub const fn is_verify_only(self) -> bool {
        matches!(self.shape().system, System::Kkw(_))
    }

    /// The bytes in a public key: the id, a ciphertext and its plaintext.
    pub const fn public_key_len(self) -> usize {
        1 + 2 * self.shape().block_len()
    }

    /// The bytes in a secret key: the id, the LowMC key, the ciphertext and the plaintext.
    pub const fn secret_key_len(self) -> usize {
        1 + 3 * self.shape().block_len()
    }

    /// The most bytes in a signature. The length varies with the challenge, but for the UR sets.
    pub const fn max_signature_len(self) -> usize {
        self.shape().max_signature_len
    }

    pub(crate) const fn shape(self) -> &'static Shape {
        &SETS[self as usize].1
    }
}

impl sealed::Sealed for ParameterSet {}

impl Parameters for ParameterSet {
    fn parameter_set(self) -> Self {
        self
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for ParameterSet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|set| set.name().eq_ignore_ascii_case(name)).ok_or(Error::UnknownName)
    }
}
