//! The parameter sets as types.

use core::fmt::Debug;

use crate::verification::{self, Verifier};
use crate::{ParameterSet, Scheme};

/// A parameter set as a type. It is sealed.
///
/// [`Sha2_10_256`] is `XMSS-SHA2_10_256`, and [`Sha2_20_2_256`] is `XMSSMT-SHA2_20/2_256`.
///
/// ```
/// use tatu_xmss::fixed::{Parameters, Sha2_10_256};
///
/// let signature = [0u8; Sha2_10_256::SET.signature_len()];
/// assert_eq!(signature.len(), 2500);
/// ```
pub trait Parameters: sealed::Sealed + Copy + Debug + Eq + Send + Sync + 'static {
    /// The set as a value.
    const SET: ParameterSet;
}

mod sealed {
    #[doc(hidden)]
    pub trait Sealed {
        type Verifier: super::Verifier;
    }
}

macro_rules! sets {
    ($Scheme:ident $name:literal { $($Family:ident: $($Set:ident $oid:literal)+;)+ }) => {$($(
        #[doc = concat!("The ", $name, " set with the OID ", $oid, ".")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types, reason = "`Shake_10_256` and `Shake256_10_256` are two sets")]
        pub struct $Set;

        impl Parameters for $Set {
            const SET: ParameterSet = match ParameterSet::from_oid(Scheme::$Scheme, $oid) {
                Ok(set) if set.family as u8 == crate::params::Family::$Family as u8 => set,
                _ => panic!("the OID is not one of this family"),
            };
        }

        impl sealed::Sealed for $Set {
            type Verifier = verification::$Family;
        }
    )+)+};
}

sets! {
    Xmss "XMSS" {
        Sha256N32: Sha2_10_256 1  Sha2_16_256 2  Sha2_20_256 3;
        Sha512N64: Sha2_10_512 4  Sha2_16_512 5  Sha2_20_512 6;
        Shake128N32: Shake_10_256 7  Shake_16_256 8  Shake_20_256 9;
        Shake256N64: Shake_10_512 10  Shake_16_512 11  Shake_20_512 12;
        Sha256N24: Sha2_10_192 13  Sha2_16_192 14  Sha2_20_192 15;
        Shake256N32: Shake256_10_256 16  Shake256_16_256 17  Shake256_20_256 18;
        Shake256N24: Shake256_10_192 19  Shake256_16_192 20  Shake256_20_192 21;
    }
}

sets! {
    XmssMt "XMSS^MT" {
        Sha256N32:
            Sha2_20_2_256 1  Sha2_20_4_256 2  Sha2_40_2_256 3  Sha2_40_4_256 4
            Sha2_40_8_256 5  Sha2_60_3_256 6  Sha2_60_6_256 7  Sha2_60_12_256 8;
        Sha512N64:
            Sha2_20_2_512 9  Sha2_20_4_512 10  Sha2_40_2_512 11  Sha2_40_4_512 12
            Sha2_40_8_512 13  Sha2_60_3_512 14  Sha2_60_6_512 15  Sha2_60_12_512 16;
        Shake128N32:
            Shake_20_2_256 17  Shake_20_4_256 18  Shake_40_2_256 19  Shake_40_4_256 20
            Shake_40_8_256 21  Shake_60_3_256 22  Shake_60_6_256 23  Shake_60_12_256 24;
        Shake256N64:
            Shake_20_2_512 25  Shake_20_4_512 26  Shake_40_2_512 27  Shake_40_4_512 28
            Shake_40_8_512 29  Shake_60_3_512 30  Shake_60_6_512 31  Shake_60_12_512 32;
        Sha256N24:
            Sha2_20_2_192 33  Sha2_20_4_192 34  Sha2_40_2_192 35  Sha2_40_4_192 36
            Sha2_40_8_192 37  Sha2_60_3_192 38  Sha2_60_6_192 39  Sha2_60_12_192 40;
        Shake256N32:
            Shake256_20_2_256 41  Shake256_20_4_256 42  Shake256_40_2_256 43  Shake256_40_4_256 44
            Shake256_40_8_256 45  Shake256_60_3_256 46  Shake256_60_6_256 47  Shake256_60_12_256 48;
        Shake256N24:
            Shake256_20_2_192 49  Shake256_20_4_192 50  Shake256_40_2_192 51  Shake256_40_4_192 52
            Shake256_40_8_192 53  Shake256_60_3_192 54  Shake256_60_6_192 55  Shake256_60_12_192 56;
    }
}
