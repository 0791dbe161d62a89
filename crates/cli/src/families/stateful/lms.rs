//! LMS and HSS.

use tatu_lms::{
    Error, Level, OID, ParameterSet as Set, Signature, SigningKey, VerifyingKey, hazmat,
};
use tatu_state::file::is_key_file_of;

use super::secret_key::KeyFile;
use super::{Scheme, create};
use crate::family::{
    Algorithm, Facts, Family, Listing, MISMATCH, OwnFile, ParameterSet, Profile, PublicKey,
    SecretKey, Source, Started, Verdict, Verification,
};
use crate::key::{Form, Key};
use crate::key_pair::KeyPairFiles;
use crate::options::{Flag, Machine, Terms};
use crate::pem::{PUBLIC_KEY, Pem};
use crate::report::{Failure, Result};
use crate::text::Bytes;

pub(in crate::families) struct Lms;

const STANDARD: &str = "SP 800-208";

impl Scheme for SigningKey {
    fn public_key_in(der: &[u8]) -> Option<VerifyingKey> {
        VerifyingKey::from_spki_der(der).ok()
    }

    fn bare(signature: &[u8]) -> &[u8] {
        tatu_lms::bare_signature(signature).expect("the terms were checked")
    }
}

impl Family for Lms {
    fn profile(&self) -> Profile {
        Profile { name: "LMS", flags: &[Flag::Log, Flag::Bare], raw_keys_have_a_form: true }
    }

    fn algorithms(&self) -> Vec<Algorithm> {
        Level::all().map(|level| Algorithm::new(Set::from(level))).collect()
    }

    /// One row for each hash.
    fn rows(&self) -> Vec<[String; 5]> {
        let sets = Vec::from_iter(Level::all().map(Set::from));
        let row = |of_hash: &[Set]| {
            let lengths = || of_hash.iter().map(|set| set.signature_len());
            [
                of_hash[0].to_string().replace("H5_W1", "Hh_Ww"),
                of_hash[0].public_key_len().to_string(),
                format!("{}-{}", lengths().min().unwrap_or(0), lengths().max().unwrap_or(0)),
                "2^h".into(),
                STANDARD.into(),
            ]
        };
        sets.chunks(sets.len() / 4).map(row).collect()
    }

    fn legend(&self) -> &'static str {
        "  h is 5, 10, 15, 20 or 25, and w is 1, 2, 4 or 8, as in LMS-SHA256_M24_H15_W4.\n  \
         An HSS key lists up to eight levels from the top: LMS-SHA256_M32_H10_W4/H5_W8.\n"
    }

    fn algorithm(&self, name: &str) -> Option<Algorithm> {
        name.parse::<Set>().ok().map(Algorithm::new)
    }

    fn explain_name(&self, name: &str) -> Option<String> {
        let is_meant = ["LMS", "HSS"].contains(&name.get(..3)?.to_ascii_uppercase().as_str());
        let error = name.parse::<Set>().err().filter(|_| is_meant)?;
        let patterns = Vec::from_iter(self.rows().into_iter().map(|[name, ..]| name)).join(", ");
        Some(format!("{error}\n  The names are {patterns}.\n{}", self.legend().trim_end()))
    }

    fn own_file(&self, file: &[u8]) -> Option<OwnFile> {
        super::own_file::<SigningKey>(file)
    }

    fn owns(&self, key: &Key) -> bool {
        match key.form {
            Form::Bare => is_key_file_of::<SigningKey>(&key.bytes),
            _ => key.algorithm() == Some(OID),
        }
    }

    fn read_public(&self, key: &Key, machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_spki_der(&key.bytes).map_err(|error| {
            Failure::new(format_args!("the key has LMS's OID, {OID}, but {error}"))
                .advise("LMS public keys are read in the form of RFC 9802, or raw with --alg.")
        })?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }

    fn read_secret(&self, key: &Key, source: &Source<'_>) -> Result<Box<dyn SecretKey>> {
        if matches!(key.form, Form::Bare) {
            return Ok(Box::new(KeyFile::<SigningKey>::open(source)?));
        }
        Err(Failure::new(format_args!("this is another program's LMS key (OID {OID}), which is not read"))
            .advise("No standard says how such a key is stored. Keep signing with it there, and make its successor here."))
    }
}

impl ParameterSet for Set {
    fn family(&self) -> &'static dyn Family {
        &Lms
    }

    fn listing(&self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.signature_len(),
            capacity: self.capacity(),
            standard: STANDARD,
        }
    }

    fn seeds(&self) -> (usize, &'static str) {
        (self.hash_len() + 16, "SEED, then I")
    }

    fn generate(&self, seeds: Option<Bytes>, files: &KeyPairFiles, machine: Machine) -> Result<()> {
        create::keygen(seeds, files, machine, |seeds, options| match seeds {
            Some(seeds) => hazmat::key_from_seeds(*self, seeds, options),
            None => SigningKey::generate(*self, &mut getrandom::SysRng, options),
        })
    }

    fn read_raw(&self, bytes: &[u8], machine: Machine) -> Result<Box<dyn PublicKey>> {
        let key = VerifyingKey::from_bytes(bytes).map_err(Failure::new)?;
        Ok(Box::new(key.with_backend(machine.backend)))
    }
}

impl PublicKey for VerifyingKey {
    fn algorithm(&self) -> Algorithm {
        Algorithm::new(self.parameter_set().unwrap_or(self.top_level().into()))
    }

    /// A name may give all levels, or only the top one, which is all that a public key shows.
    fn is_of(&self, named: &Algorithm) -> bool {
        named.to_string().parse().is_ok_and(|named: Set| {
            let has_all = named.levels().len() == self.levels() as usize
                && self.parameter_set().is_none_or(|known| known == named);
            named.top() == self.top_level() && (has_all || named.levels().len() == 1)
        })
    }

    fn to_raw(&self) -> Vec<u8> {
        self.as_bytes().to_vec()
    }

    fn to_bare(&self) -> Result<Vec<u8>> {
        self.as_bare_bytes().map(Vec::from).ok_or_else(|| {
            let cause =
                format!("--bare is for a key of one level, and this one has {}", self.levels());
            Failure::new(cause).advise("Leave it out.")
        })
    }

    fn to_pem(&self) -> Pem {
        Pem::new(PUBLIC_KEY, self.to_spki_der())
    }

    fn sizes(&self) -> Facts {
        self.parameter_set().map(|set| set.listing().facts()).unwrap_or_default()
    }

    fn facts(&self) -> Facts {
        let note =
            "an HSS public key shows only its top level; the lower ones are in each signature";
        let note = self.parameter_set().is_none().then(|| ("note", note.into()));
        [("levels", self.levels().into())].into_iter().chain(note).collect()
    }

    fn check_terms(&self, terms: &Terms) -> Result<()> {
        if terms.bare { self.to_bare().map(drop) } else { Ok(()) }
    }

    fn is_signature(&self, bytes: &[u8]) -> bool {
        is_signature(bytes)
    }

    fn verify<'a>(&'a self, signature: &'a [u8], terms: &'a Terms) -> Started<'a> {
        let (expected, found) = (self.top_level().bare_signature_len(), signature.len());
        if terms.bare && found != expected {
            return Err(format!("the signature has {found} bytes, and a bare one has {expected}"));
        }
        Ok(Box::new(self.verify_stream(signature).map_err(explain)?))
    }
}

impl Verification for tatu_lms::Verification<'_> {
    fn update(&mut self, part: &[u8]) {
        Self::update(self, part);
    }

    fn index(&self) -> Option<u64> {
        Self::index(self)
    }

    fn finish(self: Box<Self>) -> Result<Verdict> {
        Ok(Self::finish(*self).map_err(explain))
    }
}

/// Whether `bytes` have the codes and the length of some key's signature, in either framing.
pub(super) fn is_signature(bytes: &[u8]) -> bool {
    [bytes, &[&[0; 4], bytes].concat()].into_iter().any(|hss| Signature::try_from(hss).is_ok())
}

fn explain(error: Error) -> String {
    if error == Error::InvalidSignature { MISMATCH.into() } else { error.to_string() }
}
