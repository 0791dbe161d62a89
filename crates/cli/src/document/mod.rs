//! What a key file holds, found once and with no knowledge of any family.
//!
//! The PEM scanner and the outlines of DER are those of `tatu-ecc`, whose own readers need them.

mod wrapping;

use der::asn1::{ObjectIdentifier, OctetStringRef};
use der::{Decode, Reader, SliceReader};
use subtle::ConstantTimeEq;
use tatu_ecc::formats::layers::{EC_ALGORITHMS, Outline, algorithm_name};

use crate::report::{Failure, Result, escaped};
use crate::text::{self, Bytes, PUBLIC_KEY, PemBlock, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Public,
    Secret,
}

/// One key, as far as its container tells.
pub(crate) struct Key {
    pub(crate) form: Form,
    pub(crate) bytes: Bytes,
}

pub(crate) enum Form {
    /// SubjectPublicKeyInfo, PKCS#8 or SEC1, with any `EC PARAMETERS` block before it.
    Der { algorithm: Option<ObjectIdentifier>, parameters: Option<Bytes> },
    /// The content of a PEM block that is not DER.
    Labelled(String),
    /// An EncryptedPrivateKeyInfo around the content of a block with this label.
    Encrypted(String),
    /// Bytes in no container.
    Bare,
}

/// A file's keys. One that cannot be used stands as the reason why not.
#[derive(Default)]
pub(crate) struct Document {
    public: Vec<Result<Key>>,
    secret: Vec<Result<Key>>,
    /// The content, decoded from any hex or base64, if it is neither PEM nor known DER.
    pub(crate) bare: Option<Key>,
    /// What the file is instead, if it holds no key and that can be told.
    pub(crate) wrapping: Option<Failure>,
    /// The labels of its PEM blocks.
    pub(crate) labels: Vec<String>,
}

impl Document {
    pub(crate) fn parse(file: &[u8]) -> Self {
        let mut document = Self::default();
        if !document.add_pem(file) {
            // Secret stores hand a whole PEM file out in base64.
            let bytes = text::decode_bytes(file);
            if !document.add_der(&bytes, None) && !document.add_pem(&bytes) {
                document.wrapping = document.wrapping.take().or_else(|| wrapping::of_file(&bytes));
                document.bare = Some(Key::bare(bytes));
            }
        }
        if !document.has_keys()
            && let Some(refusal) = wrapping::foreign_format(file)
        {
            document.add_unusable(refusal);
        }
        document
    }

    /// A file in a family's own format, which is not looked into.
    pub(crate) fn opaque(file: &[u8]) -> Self {
        Self { bare: Some(Key::bare(file.to_vec().into())), ..Self::default() }
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        !self.keys(role).is_empty()
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.has(Role::Public) || self.has(Role::Secret)
    }

    /// The file's one key in that role, which it may repeat.
    pub(crate) fn only(&self, role: Role) -> Result<Option<&Key>> {
        let mut distinct: Vec<_> = self.keys(role).iter().collect();
        distinct.dedup_by(|a, b| match (a, b) {
            (Ok(a), Ok(b)) => a.bytes.ct_eq(&b.bytes).into(),
            _ => false,
        });
        match (&distinct[..], role) {
            ([], _) => Ok(None),
            ([only], _) => only.as_ref().map(Some).map_err(Failure::clone),
            (several, Role::Public) => {
                let cause = format!("the file holds {} keys or certificates", several.len());
                Err(Failure::new(cause).advise("Copy the signer's to a file of its own."))
            }
            (several, Role::Secret) => {
                Err(Failure::new(format_args!("the file holds {} keys", several.len()))
                    .advise("Copy the one you mean to a file of its own."))
            }
        }
    }

    fn keys(&self, role: Role) -> &[Result<Key>] {
        if role == Role::Public { &self.public } else { &self.secret }
    }

    fn add(&mut self, role: Role, key: Result<Key>) {
        if role == Role::Public { &mut self.public } else { &mut self.secret }.push(key);
    }

    /// For a container that may hold either kind of key.
    fn add_unusable(&mut self, refusal: Failure) {
        self.add(Role::Public, Err(refusal.clone()));
        self.add(Role::Secret, Err(refusal));
    }

    /// False if `file` has no PEM block.
    fn add_pem(&mut self, file: &[u8]) -> bool {
        let mut parameters = None;
        for block in Text::new(file).pem_blocks() {
            let label = block.label.clone();
            if label.ends_with("PRIVATE KEY") {
                self.add_block(Role::Secret, block, parameters.take());
            } else if label.ends_with(PUBLIC_KEY) || label.ends_with("CERTIFICATE") {
                self.add_block(Role::Public, block, None);
            } else if label == "EC PARAMETERS" {
                parameters = block.content.ok();
            } else {
                self.wrapping = self.wrapping.take().or_else(|| wrapping::of_label(&label));
            }
            self.labels.push(label);
        }
        !self.labels.is_empty()
    }

    fn add_block(&mut self, role: Role, block: PemBlock, parameters: Option<Bytes>) {
        let PemBlock { label, content, has_encryption_header } = block;
        let key = match (content, wrapping::foreign_label(&label)) {
            (_, Some(refusal)) => Err(refusal),
            _ if has_encryption_header => Err(wrapping::old_encryption()),
            (Err(fault), _) => Err(wrapping::of_block(fault)),
            (Ok(bytes), _) => match label.strip_prefix("ENCRYPTED ") {
                Some(inner) => Ok(Key { form: Form::Encrypted(inner.into()), bytes }),
                // Tools mix up the standard labels, so the content decides.
                None if self.add_der(&bytes, parameters) => return,
                None => Ok(Key { form: Form::Labelled(label), bytes }),
            },
        };
        self.add(role, key);
    }

    /// False unless `bytes` are a key, or certificates.
    fn add_der(&mut self, bytes: &[u8], parameters: Option<Bytes>) -> bool {
        // A token may hand any value out inside an OCTET STRING.
        let bytes = <&OctetStringRef>::from_der(bytes).map_or(bytes, OctetStringRef::as_bytes);
        let Some((der, mut rest)) = split_element(bytes) else { return false };
        let der_key = |algorithm, der: &[u8]| {
            Ok(Key { form: Form::Der { algorithm, parameters }, bytes: der.to_vec().into() })
        };
        match Outline::of(der) {
            Some(Outline::Certificate(spki)) => {
                let Some(Outline::PublicKey(algorithm)) = Outline::of(spki) else { return false };
                self.add(Role::Public, der_key(algorithm, spki));
                // The rest of a chain counts too, but not the trust settings that OpenSSL appends.
                while let Some((next, after)) = split_element(rest)
                    && let Some(Outline::Certificate(_)) = Outline::of(next)
                {
                    self.add_der(next, None);
                    rest = after;
                }
            }
            _ if !rest.iter().all(is_padding) => return false,
            Some(Outline::PublicKey(oid)) => self.add(Role::Public, der_key(oid, der)),
            Some(Outline::Pkcs8(oid)) => self.add(Role::Secret, der_key(oid, der)),
            Some(Outline::Sec1) => {
                self.add(Role::Secret, der_key(Some(EC_ALGORITHMS[0]), der));
            }
            Some(Outline::Encrypted) => {
                let form = Form::Encrypted(text::PRIVATE_KEY.into());
                self.add(Role::Secret, Ok(Key { form, bytes: der.to_vec().into() }));
            }
            Some(Outline::OtherAlgorithm(name)) => self.add_unusable(unsupported(Some(name))),
            Some(Outline::Pkcs12) => self.add_unusable(wrapping::pkcs12()),
            Some(other @ (Outline::Pkcs7 | Outline::Request)) => {
                let label = if other == Outline::Pkcs7 { "PKCS7" } else { "CERTIFICATE REQUEST" };
                self.wrapping = wrapping::of_label(label);
                return false;
            }
            None => return false,
        }
        true
    }
}

impl Key {
    fn bare(bytes: Bytes) -> Self {
        Self { form: Form::Bare, bytes }
    }

    /// The secret key that was encrypted from a block with `label`, unless `bytes` cannot be one.
    pub(crate) fn decrypted(label: &str, bytes: Bytes) -> Option<Self> {
        if label != text::PRIVATE_KEY {
            return Some(Self { form: Form::Labelled(label.into()), bytes });
        }
        let mut document = Document::default();
        document.add_der(&bytes, None);
        document.secret.pop()?.ok().filter(|key| matches!(key.form, Form::Der { .. }))
    }

    pub(crate) fn algorithm(&self) -> Option<ObjectIdentifier> {
        if let Form::Der { algorithm, .. } = self.form { algorithm } else { None }
    }

    pub(crate) fn has_label(&self, wanted: &str) -> bool {
        matches!(&self.form, Form::Labelled(label) if label == wanted)
    }

    /// Why no family owns this key.
    pub(crate) fn refusal(&self) -> Failure {
        let is_standard = |label: &str| {
            let last = label.trim_start_matches("EC ").trim_start_matches("TRUSTED ");
            [text::PRIVATE_KEY, PUBLIC_KEY, "CERTIFICATE"].contains(&last)
        };
        match &self.form {
            Form::Labelled(label) if is_standard(label) => wrapping::damaged_block(),
            Form::Labelled(label) => {
                Failure::new(format_args!("a block labelled {} is not supported", escaped(label)))
                    .advise("Export the key as PKCS#8 or SubjectPublicKeyInfo.")
            }
            _ => unsupported(self.algorithm().and_then(algorithm_name)),
        }
    }
}

fn unsupported(algorithm: Option<&str>) -> Failure {
    let name = algorithm.map(|name| format!(", {name},")).unwrap_or_default();
    Failure::new(format_args!("the key's algorithm{name} is not supported"))
        .advise("`tatu algs` lists those that are.")
}

/// The first DER element, and what follows it.
fn split_element(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let element = SliceReader::new(bytes).ok()?.tlv_bytes().ok()?;
    Some(bytes.split_at(element.len()))
}

/// What tokens, flash memory and `echo` leave after a key.
fn is_padding(byte: &u8) -> bool {
    matches!(byte, 0 | 0xff | b'\r' | b'\n')
}
