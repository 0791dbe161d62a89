//! Names for what a key may be wrapped in. These only explain a refusal, and decode nothing.

use tatu_ecc::formats::layers::text_format;

use crate::report::Failure;
use crate::text::BlockFault;

const UNWRAP: &str = "Take the key out of it, into a file of its own.";

/// A file that is neither PEM nor DER.
pub(super) fn of_file(file: &[u8]) -> Option<Failure> {
    let contains = |word: &str| file.windows(word.len()).any(|part| part == word.as_bytes());
    let is_text = file.is_ascii();
    let first_word = file.trim_ascii().split(u8::is_ascii_whitespace).next().unwrap_or_default();
    let name = match file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).trim_ascii_start() {
        [0x1f, 0x8b, 8, ..] => "gzip",
        [b'P', b'K', 3, 4, ..] => "a zip archive",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "xz",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "zstd",
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => "bzip2",
        [0xfe, 0xed, 0xfe, 0xed, ..] | [0xce, 0xce, 0xce, 0xce, ..] => "a Java key store",
        [0x8c, 0x0d, 4, ..] | [0x84, _, 3, ..] | [0x85, _, _, 3, ..] => "an OpenPGP message",
        start if start.starts_with(b"Salted__") => "the encryption of `openssl enc`",
        start if start.starts_with(b"age-encryption.org") => "the encryption of age",
        start if start.starts_with(b"$ANSIBLE_VAULT") => "an Ansible vault",
        start if start.starts_with(b"version https://git-lfs") => "a pointer of Git LFS",
        _ if file.get(257..262) == Some(b"ustar") => "a tar archive",
        _ if !is_text => return None,
        _ if contains("BEGIN%20") || contains("BEGIN+") => "URL encoding",
        _ if contains(", 0x") || contains(",0x") => "an array of source code",
        [b'{' | b'[', ..] => "JSON",
        [b'"' | b'\'', ..] => "quotes",
        [b'<', ..] => "XML or HTML",
        _ if first_word.ends_with(b":") => "YAML or a header",
        _ if first_word.windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=') => {
            "a NAME=VALUE setting"
        }
        _ => return None,
    };
    Some(
        Failure::new(format_args!("the content is wrapped in {name}, which is not read"))
            .advise(UNWRAP),
    )
}

/// A PEM block that is no key or certificate.
pub(super) fn of_label(label: &str) -> Option<Failure> {
    let (name, advice) = match label {
        "PKCS7" | "CMS" | "PKCS #7 SIGNED DATA" => (
            "a PKCS#7 bundle",
            "`openssl pkcs7 -print_certs -in FILE` prints its certificates; add `-inform DER` if \
             it is binary.",
        ),
        "CERTIFICATE REQUEST" | "NEW CERTIFICATE REQUEST" => {
            ("a certificate request", "`openssl req -pubkey -noout -in FILE` prints its key.")
        }
        "PKCS12" => return Some(pkcs12()),
        "PGP MESSAGE" => ("an OpenPGP message", "Decrypt it on the way in, with `--key -`."),
        "AGE ENCRYPTED FILE" => ("a file of age", "Decrypt it on the way in, with `--key -`."),
        _ => return None,
    };
    Some(Failure::new(format_args!("this is {name}, which is not read")).advise(advice))
}

/// A PEM block whose content is not base64.
pub(super) fn of_block(fault: BlockFault) -> Failure {
    let name = match fault {
        BlockFault::Character(b'%') => "URL encoding",
        BlockFault::Character(b'&' | b'<') => "XML or HTML",
        BlockFault::Character(b'"' | b'\'' | b',' | b'`') => "the quotes of source code or JSON",
        BlockFault::Character(b'#' | b'*' | b';' | b'|') => "comment marks",
        BlockFault::Character(b':') => "header lines",
        BlockFault::Character(b'=') => "mail's quoted-printable encoding",
        _ => return damaged_block(),
    };
    Failure::new(format_args!("the PEM block is wrapped in {name}, which is not read"))
        .advise("Leave nothing but its lines of base64 between BEGIN and END.")
}

pub(super) fn damaged_block() -> Failure {
    Failure::new("the PEM block is damaged or cut short").advise("Get an intact copy of the file.")
}

/// A key's label that says that the content is of no use here.
pub(super) fn foreign_label(label: &str) -> Option<Failure> {
    match label.split(' ').next()? {
        name @ ("RSA" | "DSA") => Some(super::unsupported(Some(name))),
        "OPENSSH" => Some(other_format("OpenSSH")),
        _ => None,
    }
}

/// A key in a text format of its own.
pub(super) fn foreign_format(file: &[u8]) -> Option<Failure> {
    text_format(file).map(other_format)
}

pub(super) fn pkcs12() -> Failure {
    other_format("PKCS#12")
}

pub(super) fn old_encryption() -> Failure {
    Failure::new("the key is encrypted in PEM's older way, with a DEK-Info header")
        .advise("`openssl pkcs8 -topk8 -scrypt -in KEY -out NEW` converts it.")
}

fn other_format(name: &str) -> Failure {
    let advice = match name {
        "OpenSSH" | "SSH2" => {
            "Convert an ECDSA key: `ssh-keygen -p -m PKCS8 -f COPY` rewrites a copy of a secret \
             key, and `ssh-keygen -e -m PKCS8 -f KEY` prints its public key."
        }
        "PKCS#12" => "`openssl pkcs12 -in FILE -nodes` prints its key and certificate as PEM.",
        _ => "Export it as PEM from the program that made it.",
    };
    Failure::new(format_args!("the key is in the {name} format, which is not supported"))
        .advise(advice)
}
