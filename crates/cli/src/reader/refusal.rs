//! The reader's refusals. Each says what was found, and what is read instead.

use std::path::Path;

use tatu_ecc::Error::OtherFormat;
use tatu_ecc::formats::CurveId;

use super::contents::Item;
use crate::key::{Form, Key, describe_oid};
use crate::passphrase::old_encryption;
use crate::pem::Block;
use crate::quoting::{conversion, escaped};
use crate::report::Failure;

const FORMS: &str = "tatu reads PKCS#8, SEC1, SubjectPublicKeyInfo and X.509 in PEM or DER, and its own \
    key files.\nText must be UTF-8, or UTF-16 with a byte-order mark.";

/// Refuses what no family owns. `is_der` says whether the file at `path` is binary.
pub(super) fn of_key(key: &Key, path: &Path, is_der: bool) -> Failure {
    let label = match &key.form {
        Form::Der { algorithm, .. } => {
            let cause =
                format!("the key's algorithm, {}, is not supported", describe_oid(*algorithm));
            return Failure::new(cause).advise("`tatu algs` lists those that are.");
        }
        Form::Bare if key.bytes.is_empty() => {
            return Failure::new("the file is empty").advise(FORMS);
        }
        Form::Bare => {
            let cause =
                format!("its {} bytes are not a key or certificate in PEM or DER", key.bytes.len());
            return Failure::new(cause).advise(FORMS);
        }
        Form::Labelled(label) | Form::Encrypted(label) => escaped(label),
    };
    let (found, command) = match label.as_str() {
        "PKCS7" => {
            ("a PKCS#7 or CMS message", "openssl pkcs7 -print_certs -inform FORM -in OLD -out NEW")
        }
        "PKCS12" => ("a PKCS#12 bundle", "openssl pkcs12 -legacy -in OLD -out NEW"),
        "CERTIFICATE REQUEST" => {
            ("a certificate request", "openssl req -pubkey -noout -inform FORM -in OLD -out NEW")
        }
        "OPENSSH PRIVATE KEY" => {
            ("in the OpenSSH format", "cp OLD NEW && ssh-keygen -p -m PKCS8 -f NEW")
        }
        _ => {
            return Failure::new(format_args!("the content of this {label} is not supported"))
                .advise(FORMS);
        }
    };
    let command = command.replace("FORM", if is_der { "DER" } else { "PEM" });
    Failure::new(format_args!("this is {found}, which is not read"))
        .advise(conversion(&command, path, None).unwrap_or(FORMS.into()))
}

/// Refuses a PEM block that does not decode.
pub(super) fn of_block(block: &Block<'_>, path: &Path) -> Failure {
    let is_foreign = |c: &char| !c.is_ascii_alphanumeric() && !" +/=".contains(*c);
    let fault = match block.body.map(|body| (body, body.chars().find(is_foreign))) {
        None => "is cut short, or lacks dashes in its BEGIN or END line".into(),
        Some((body, _)) if body.contains("DEK-Info:") => {
            return old_encryption("PEM's older scheme, which has a DEK-Info header", path, None);
        }
        Some((_, Some(c))) => format!("has the character {c:?}, which is not base64"),
        Some((_, None)) => "has too few base64 digits, or a misplaced =".into(),
    };
    Failure::new(format_args!("the PEM block labelled {} {fault}", escaped(block.label)))
        .advise("Only base64 is read between the BEGIN and END lines.")
}

/// Names the text formats in which other programs keep their keys, which the curve crate knows.
pub(super) fn of_text_format(file: &[u8], path: &Path) -> Option<Item> {
    let Err(error @ OtherFormat { name, .. }) = CurveId::of_pem(file) else { return None };
    let command = conversion("ssh-keygen -e -m PKCS8 -f OLD > NEW", path, None);
    let advice = command.filter(|_| name == "OpenSSH").unwrap_or(FORMS.into());
    Some((format!("{name} KEY"), Err(Failure::new(error).advise(advice))))
}
