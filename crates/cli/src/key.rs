//! One key as its file stores it, before a family has read it.

use der::asn1::ObjectIdentifier;

use crate::text::Bytes;

pub(crate) struct Key {
    pub(crate) form: Form,
    pub(crate) bytes: Bytes,
}

pub(crate) enum Form {
    /// SubjectPublicKeyInfo, PKCS#8 or SEC1, with any `EC PARAMETERS` block before it.
    Der { algorithm: ObjectIdentifier, parameters: Option<Bytes> },
    /// The content of a PEM block with this label, which is not one of those structures.
    Labelled(String),
    /// An EncryptedPrivateKeyInfo around the content of a block with this label.
    Encrypted(String),
    /// Bytes in no container.
    Bare,
}

impl Key {
    pub(crate) fn algorithm(&self) -> Option<ObjectIdentifier> {
        if let Form::Der { algorithm, .. } = self.form { Some(algorithm) } else { None }
    }
}

/// An OID for a message, with its name if it has a well-known one.
pub(crate) fn describe_oid(oid: ObjectIdentifier) -> String {
    const_oid::db::DB.by_oid(&oid).map_or(oid.to_string(), |name| format!("{oid} ({name})"))
}
