//! Gets passphrases from a file or the terminal, and uses them. The encryption is `tatu-state`'s.

use std::io::{self, IsTerminal};
use std::path::Path;

use der::asn1::ObjectIdentifier;
use tatu_state::encryption::{self, Encrypted, EncryptionError};

use crate::input;
use crate::key::describe_oid;
use crate::options::Unlock;
use crate::paths::is_special;
use crate::quoting::{Name, conversion};
use crate::report::{Failure, Result, warn};
use crate::text::Bytes;

/// OpenSSL reads no more of a line, and would cut a longer passphrase short in silence.
const MAX_LEN: usize = 1023;

/// How the OIDs of PBES1 and of PKCS#12's ciphers start. The first arc also holds PBKDF2 and PBES2, which are read.
const OLD_SCHEMES: [&str; 2] = ["1.2.840.113549.1.5.", "1.2.840.113549.1.12.1."];

const LOST_LETTERS: &str = "the terminal does not send UTF-8, so letters outside ASCII all read alike, \
    and other words would open the key";

/// A line, as it was typed or saved.
pub(crate) struct Passphrase(Bytes);

impl Passphrase {
    /// For a key that is yet to be encrypted: from `file`, or else typed twice.
    ///
    /// This refuses what would be weaker than the user thinks. Opening a key makes no such checks, so
    /// that keys which were made without them still open.
    pub(crate) fn new(file: Option<&Path>, key: &Path, flag: &str) -> Result<Self> {
        if let Some(file) = file {
            let content = input::read_small_file(file, "a passphrase")?;
            let passphrase = Self::first_line(&content).and_then(Self::unless_empty);
            let passphrase = passphrase.map_err(|failure| failure.about(file))?;
            let mut later_lines = content.split(|byte| b"\r\n".contains(byte)).skip(1);
            if later_lines.any(|line| !line.trim_ascii().is_empty()) {
                return Err(Failure::at(file, "there is more text after the first line")
                    .advise("Only the first line would protect the key. Put the new passphrase alone in its file."));
            }
            return Ok(passphrase);
        }
        let no_terminal = || {
            Failure::new("there is no terminal on which to ask for the new passphrase")
                .advise(format_args!("Give it with {flag} FILE."))
        };
        let typed = Self::ask(&format!("New passphrase for {}: ", Name(key)), no_terminal)?
            .unless_empty()?;
        if typed.has_lost_letters() {
            return Err(Failure::new(format_args!(
                "the new passphrase cannot be used: {LOST_LETTERS}"
            ))
            .advise(format_args!(
                "Set the terminal to UTF-8, type only ASCII, or use {flag} FILE."
            )));
        }
        if typed.0 != Self::ask("The same again: ", no_terminal)?.0 {
            return Err(Failure::new("the two passphrases differ").advise("Try again."));
        }
        Ok(typed)
    }

    pub(crate) fn encrypt(&self, secret: &[u8]) -> Result<Vec<u8>> {
        encryption::encrypt(secret, self.text()).map_err(explain)
    }

    /// Without the byte-order mark and carriage return that an editor may have added.
    fn text(&self) -> &[u8] {
        let line = self.0.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.0);
        line.strip_suffix(b"\r").unwrap_or(line)
    }

    fn unless_empty(self) -> Result<Self> {
        if self.text().is_empty() {
            return Err(Failure::new("the new passphrase is empty").advise("Choose a long one."));
        }
        Ok(self)
    }

    /// The terminal's reader gives U+FFFD for any bytes that are not UTF-8.
    fn has_lost_letters(&self) -> bool {
        str::from_utf8(&self.0).is_ok_and(|text| text.contains(char::REPLACEMENT_CHARACTER))
    }

    fn first_line(file: &[u8]) -> Result<Self> {
        let line = file.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if line.contains(&0) {
            return Err(Failure::new("the passphrase has zero bytes, as text in UTF-16 does")
                .advise("Save it as UTF-8. Write random bytes in hex or base64."));
        }
        Self::of_line(line.to_vec().into())
    }

    fn ask(prompt: &str, no_terminal: impl Fn() -> Failure) -> Result<Self> {
        // A program that has redirected both of these cannot answer.
        if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
            return Err(no_terminal());
        }
        let line = rpassword::prompt_password(prompt).map_err(|_| no_terminal())?;
        Self::of_line(line.into_bytes().into())
    }

    fn of_line(line: Bytes) -> Result<Self> {
        if line.len() > MAX_LEN {
            return Err(Failure::new(format_args!(
                "the passphrase is longer than {MAX_LEN} bytes"
            ))
            .advise("It is the first line of its file; check that this is the file you mean."));
        }
        Ok(Self(line))
    }
}

/// Opens `encrypted`, which is from the file `key`, and gives the passphrase with the result.
///
/// CBC has no tag, so it is `parse` that must tell the right plaintext from noise.
pub(crate) fn decrypt<T>(
    key: &Path,
    encrypted: &[u8],
    unlock: &Unlock,
    parse: impl Fn(Bytes) -> Option<T>,
) -> Result<(T, Passphrase)> {
    let encrypted = Encrypted::from_der(encrypted).map_err(|error| {
        match error {
            EncryptionError::Unsupported(oid)
                if OLD_SCHEMES.iter().any(|arc| oid.to_string().starts_with(arc)) =>
            {
                let file = unlock.passphrase_file.as_deref().filter(|file| !is_special(file));
                old_encryption(
                    &format!("a scheme from before PBES2, {}", describe_scheme(oid)),
                    key,
                    file,
                )
            }
            _ => explain(error),
        }
        .about(key)
    })?;
    let passphrase = match &unlock.passphrase_file {
        Some(file) => Passphrase::first_line(&input::read_small_file(file, "a passphrase")?)
            .map_err(|failure| failure.about(file)),
        None => Passphrase::ask(&format!("Passphrase for {}: ", Name(key)), || {
            Failure::at(key, "the key is encrypted, and there is no terminal to ask on")
                .advise("Give its passphrase with --passphrase-file FILE.")
        }),
    }?;
    let attempt = |passphrase: &[u8]| parse(encrypted.decrypt(passphrase)?);
    // OpenSSL takes an editor's additions for part of the passphrase.
    let (text, line) = (passphrase.text(), &passphrase.0[..]);
    let opened = attempt(text).or_else(|| (line.len() > text.len()).then(|| attempt(line))?);
    if opened.is_some() && unlock.passphrase_file.is_none() && passphrase.has_lost_letters() {
        warn(format_args!("{}: change this key's passphrase: {LOST_LETTERS}", Name(key)));
    }
    let Some(opened) = opened else {
        let hint = match text {
            [] => "This one is empty. In a file, the passphrase is the first line.",
            [b' ' | b'\t', ..] | [.., b' ' | b'\t'] => {
                "This one starts or ends with a space, which counts as a part of it."
            }
            _ => "A change to the encrypted bytes would look the same.",
        };
        return Err(Failure::at(key, "wrong passphrase: it does not decrypt the key").advise(hint));
    };
    Ok((opened, passphrase))
}

/// The library of OID names lacks PBES1, of which OpenSSL's old default is the only one in wide use.
fn describe_scheme(oid: ObjectIdentifier) -> String {
    let is_old_default = oid == ObjectIdentifier::new_unwrap("1.2.840.113549.1.5.3");
    if is_old_default { format!("{oid} (pbeWithMD5AndDES-CBC)") } else { describe_oid(oid) }
}

fn explain(error: EncryptionError) -> Failure {
    Failure::new(error).advise(match error {
        EncryptionError::Memory(_) => "Raise the limit on memory.",
        EncryptionError::Rng => "Try again.",
        _ => "tatu reads PBES2 with scrypt or PBKDF2, and with AES or 3DES. If the program that made this key still opens it, encrypt it again there.",
    })
}

/// Refuses a key that is encrypted with a `scheme` that OpenSSL still opens.
pub(crate) fn old_encryption(scheme: &str, path: &Path, passphrase_file: Option<&Path>) -> Failure {
    let command = match passphrase_file {
        None => "openssl pkcs8 -topk8 -scrypt -provider legacy -provider default -in OLD -out NEW",
        // One OpenSSL process would take the new passphrase from the file's second line.
        Some(_) => {
            "openssl pkey -provider legacy -provider default -passin file:PASS -in OLD | \
                    openssl pkcs8 -topk8 -scrypt -passout file:PASS -out NEW"
        }
    };
    Failure::new(format_args!("the key is encrypted with {scheme}; only PBES2 is read")).advise(
        conversion(command, path, passphrase_file)
            .unwrap_or("Save it to a file to convert it.".into()),
    )
}
