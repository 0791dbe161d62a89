//! SLH-DSA, whose keys are stored as OpenSSL stores them (RFC 9909).
//!
//! FIPS 205 has two ways to sign. The pure one takes the message itself, and reads it twice.
//! HashSLH-DSA takes a hash of the message. It is used if `--hash` is given, or if the key's OID asks for it.

use der::Decode;
use getrandom::SysRng;
use tatu_slh_dsa::pkcs8::{EncodePrivateKey, EncodePublicKey};
use tatu_slh_dsa::{Error, Message, Mode, ParameterSet, PreHash, SigningKey, VerifyingKey};

use super::library::library;
use super::{Scheme, check_length};
use crate::digest::Digester;
use crate::family::{Facts, Listing, Profile, Started, Verdict, Verification};
use crate::job::{self, Job, cannot_sign};
use crate::key::Key;
use crate::options::{Flag, Hash, Machine, Terms};
use crate::pem::{PRIVATE_KEY, PUBLIC_KEY, Pem};
use crate::report::{Failure, Result, warn};

/// A signature does not record how it was made, so any of these may be the cause.
const MISMATCH: &str = "it was not made for this file with this key, or it was made with another \
    --context or --hash, or without the prefix of FIPS 205, as SPHINCS+ and the internal interface sign";

library!(tatu_slh_dsa, MISMATCH);

impl Scheme for ParameterSet {
    const PROFILE: Profile = Profile {
        name: "SLH-DSA",
        flags: &[Flag::Context, Flag::Hash, Flag::Digest],
        raw_keys_have_a_form: false,
    };

    fn listing(self) -> Listing {
        Listing {
            public_key_len: self.public_key_len(),
            signature_len: self.signature_len(),
            capacity: None,
            standard: "FIPS 205",
        }
    }

    fn seeds(self) -> (usize, &'static str) {
        (3 * self.seed_len(), "SK.seed, SK.prf and PK.seed")
    }

    /// Checking the root builds the top tree, so it is kept for signing.
    fn secret_from_bytes(self, raw: &[u8], machine: Machine) -> Result<SigningKey> {
        SigningKey::from_bytes_with(self, raw, options(machine).keep_top_tree())
            .map_err(Failure::new)
    }

    fn sign(key: SigningKey, jobs: Vec<Job>, terms: &Terms) -> Result<()> {
        let Some(hash) = chosen_hash(key.verifying_key(), terms) else {
            return job::sign_each(jobs, |message| {
                let mut first =
                    key.sign_stream(&mut SysRng, context(terms)).map_err(cannot_sign)?;
                let again = message.feed_first(|chunk| first.update(chunk))?;
                let mut second = first.second_pass();
                again.feed(|chunk| second.update(chunk))?;
                second.finish().map_err(cannot_sign)
            });
        };
        let (set, key) = (key.verifying_key().parameter_set(), key.unrestricted());
        if hash.digest_len() < 2 * set.seed_len() {
            warn(format_args!(
                "{hash} is weaker than {set}; --hash {} keeps its strength",
                own_hash(set)
            ));
        }
        job::sign_each(jobs, |message| {
            let digest = Digester::new(hash, terms.digest).read(message)?;
            let signature =
                pre_hashed(hash, &digest, terms).and_then(|it| key.sign_hedged(&mut SysRng, it));
            signature.map_err(cannot_sign)
        })
    }

    fn verify<'a>(key: &'a VerifyingKey, signature: &'a [u8], terms: &'a Terms) -> Started<'a> {
        check_length(key.parameter_set(), signature)?;
        Ok(match chosen_hash(key, terms) {
            Some(hash) => {
                let (key, digester) =
                    (key.clone().unrestricted(), Digester::new(hash, terms.digest));
                Box::new(HashVerification { key, signature, terms, hash, digester })
            }
            None => Box::new(
                key.verify_stream(context(terms), signature).map_err(|error| error.to_string())?,
            ),
        })
    }

    fn check_terms(key: &VerifyingKey, terms: &Terms) -> Result<()> {
        match (required_hash(key), terms.hash) {
            (Some(required), Some(given)) if given != required => Err(Failure::new(format_args!(
                "the key's OID is that of HashSLH-DSA with {required}, but --hash says {given}"
            ))
            .advise("Leave --hash out.")),
            (None, None) if terms.digest => Err(Failure::new(
                "with this SLH-DSA key, --digest needs --hash",
            )
            .advise(format_args!(
                "Signer and verifier must name the same function, such as --hash {}.",
                own_hash(key.parameter_set())
            ))),
            _ => Ok(()),
        }
    }

    fn facts(key: &VerifyingKey) -> Facts {
        Facts::from_iter(required_hash(key).map(|hash| ("hash", hash.to_string().into())))
    }

    fn owns(key: &Key) -> bool {
        key.algorithm().and_then(Self::from_oid).is_some()
    }

    fn decode_public(key: &Key, machine: Machine) -> Result<VerifyingKey> {
        let info = Decode::from_der(&key.bytes).map_err(|_| unreadable(Error::KeyEncoding))?;
        VerifyingKey::from_key_info(info, options(machine)).map_err(unreadable)
    }

    fn decode_secret(key: &Key, machine: Machine) -> Result<SigningKey> {
        let info = Decode::from_der(&key.bytes).map_err(|_| unreadable(Error::KeyEncoding))?;
        SigningKey::from_key_info(info, options(machine).keep_top_tree()).map_err(unreadable)
    }

    fn encode_public(key: &VerifyingKey) -> Pem {
        Pem::new(PUBLIC_KEY, key.to_public_key_der().expect("every key has an encoding").into_vec())
    }

    fn encode_secret(key: &SigningKey) -> Pem {
        Pem::new(PRIVATE_KEY, key.to_pkcs8_der().expect("every key has an encoding").to_bytes())
    }
}

/// A signature of HashSLH-DSA that waits for the hash of its file.
struct HashVerification<'a> {
    key: VerifyingKey,
    signature: &'a [u8],
    terms: &'a Terms,
    hash: Hash,
    digester: Digester,
}

impl Verification for HashVerification<'_> {
    fn update(&mut self, part: &[u8]) {
        self.digester.update(part);
    }

    fn finish(self: Box<Self>) -> Result<Verdict> {
        let digest = self.digester.finish()?;
        let message = pre_hashed(self.hash, &digest, self.terms).map_err(Failure::new)?;
        Ok(self.key.verify_message(message, self.signature).map_err(|_| MISMATCH.into()))
    }
}

/// The function for HashSLH-DSA, or `None` for a pure signature.
fn chosen_hash(key: &VerifyingKey, terms: &Terms) -> Option<Hash> {
    terms.hash.or(required_hash(key))
}

fn required_hash(key: &VerifyingKey) -> Option<Hash> {
    (key.mode() == Some(Mode::PreHash)).then(|| own_hash(key.parameter_set()))
}

/// The function that RFC 9909 pairs with `set`.
fn own_hash(set: ParameterSet) -> Hash {
    let mut all = <Hash as clap::ValueEnum>::value_variants().iter().copied();
    all.find(|&hash| function(hash) == set.pre_hash())
        .expect("--hash takes every function of FIPS 205")
}

fn function(hash: Hash) -> PreHash {
    match hash {
        Hash::Sha224 => PreHash::Sha224,
        Hash::Sha256 => PreHash::Sha256,
        Hash::Sha384 => PreHash::Sha384,
        Hash::Sha512 => PreHash::Sha512,
        Hash::Sha512_224 => PreHash::Sha512_224,
        Hash::Sha512_256 => PreHash::Sha512_256,
        Hash::Sha3_224 => PreHash::Sha3_224,
        Hash::Sha3_256 => PreHash::Sha3_256,
        Hash::Sha3_384 => PreHash::Sha3_384,
        Hash::Sha3_512 => PreHash::Sha3_512,
        Hash::Shake128 => PreHash::Shake128,
        Hash::Shake256 => PreHash::Shake256,
    }
}

fn pre_hashed<'a>(
    hash: Hash,
    digest: &'a [u8],
    terms: &'a Terms,
) -> std::result::Result<Message<'a>, Error> {
    Message::pre_hashed(function(hash), digest)?.with_context(context(terms))
}

fn context(terms: &Terms) -> &[u8] {
    terms.context.as_deref().unwrap_or_default().as_encoded_bytes()
}

fn unreadable(error: Error) -> Failure {
    Failure::new(error)
        .advise("The key has an OID of SLH-DSA, whose keys are read in the form of RFC 9909.")
}
