//! Which bytes can be a signature of each parameter set.

use tatu_common::SignatureFormat;

use crate::params::types::*;
use crate::proof::check_encoding;
use crate::{Error, ParameterSet, Parameters};

impl SignatureFormat for ParameterSet {
    fn check_signature(bytes: &[u8]) -> signature::Result<()> {
        let fits = |set: Self| check_encoding(set.shape(), bytes).is_ok();
        if Self::all().any(fits) { Ok(()) } else { Err(Error::SignatureEncoding.into()) }
    }
}

macro_rules! of_one_set {
    ($($Set:ident)+) => {$(
        impl SignatureFormat for $Set {
            fn check_signature(bytes: &[u8]) -> signature::Result<()> {
                Ok(check_encoding(Self.parameter_set().shape(), bytes)?)
            }
        }
    )+};
}

of_one_set!(L1Fs L1Ur L1Full L3Fs L3Ur L3Full L5Fs L5Ur L5Full Picnic3L1 Picnic3L3 Picnic3L5);
