//! Passphrases, and the one encryption that every family's keys get: an EncryptedPrivateKeyInfo of
//! PKCS#8, with scrypt and AES-256-CBC.

use std::io::{self, IsTerminal};
use std::path::Path;

use der::asn1::OctetStringRef;
use der::{Decode, Encode};
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::pkcs5::pbes2::{self, Kdf};
use pkcs8::pkcs5::scrypt;
use zeroize::Zeroizing;

use crate::input;
use crate::options::Unlock;
use crate::report::{Failure, Name, Result};
use crate::text::Bytes;

/// scrypt's log N, r and p. They take 30 MiB, and OpenSSL reads no key that takes more than 32.
const COST: (u8, u32, u32) = (14, 15, 3);

// The most that a file may ask for: some seconds each.
const MAX_SCRYPT_MEMORY: u128 = 256 << 20;
const MAX_SCRYPT_WORK: u128 = 1 << 24;
const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;

/// OpenSSL reads no more of a line, and would cut a longer passphrase short in silence.
const MAX_LEN: usize = 1023;

/// A line, as it was typed or saved.
pub(crate) struct Passphrase(Bytes);

impl Passphrase {
    /// For a key that is yet to be encrypted: from `file`, or else typed twice.
    pub(crate) fn new(file: Option<&Path>, key: &Path, flag: &str) -> Result<Self> {
        let passphrase = match file {
            Some(file) => Self::read(file)?,
            None => {
                let no_terminal = || {
                    Failure::new("there is no terminal on which to ask for the new passphrase")
                        .advise(format_args!("Give it with {flag} FILE."))
                };
                let first = Self::ask(&format!("New passphrase for {}: ", Name(key)), no_terminal)?;
                if first.0 != Self::ask("The same again: ", no_terminal)?.0 {
                    return Err(Failure::new("the two passphrases differ").advise("Try again."));
                }
                first
            }
        };
        if passphrase.text().is_empty() {
            let failure = Failure::new("the new passphrase is empty").advise("Choose a long one.");
            return Err(file.map_or(failure.clone(), |file| failure.about(file)));
        }
        Ok(passphrase)
    }

    pub(crate) fn encrypt(&self, secret: &[u8]) -> Result<Vec<u8>> {
        let cannot = |error: &dyn std::fmt::Display| {
            Failure::new(format_args!("cannot encrypt the key: {error}"))
        };
        let [mut salt, mut iv] = [[0; 16]; 2];
        getrandom::fill(&mut salt).and(getrandom::fill(&mut iv)).map_err(|error| cannot(&error))?;
        let cost = scrypt::Params::new(COST.0, COST.1, COST.2).expect("the cost is valid");
        let scheme = pbes2::Parameters::generate_scrypt_aes256cbc(cost, &salt, iv);
        let scheme = scheme.map_err(|error| cannot(&error))?;
        check_cost(&scheme.kdf)?;
        let ciphertext = scheme.encrypt(self.text(), secret).map_err(|error| cannot(&error))?;
        let info = OctetStringRef::new(&ciphertext).and_then(|encrypted_data| {
            EncryptedPrivateKeyInfoRef { encryption_algorithm: scheme.into(), encrypted_data }
                .to_der()
        });
        info.map_err(|error| cannot(&error))
    }

    /// Without the byte-order mark and carriage return that an editor may have added.
    fn text(&self) -> &[u8] {
        let line = self.0.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.0);
        line.strip_suffix(b"\r").unwrap_or(line)
    }

    fn read(path: &Path) -> Result<Self> {
        let mut line = input::read_small_file(path, "a passphrase")?;
        let length = line.iter().position(|&byte| byte == b'\n').unwrap_or(line.len());
        line.truncate(length);
        if line.contains(&0) {
            return Err(Failure::at(path, "the passphrase has zero bytes, as text in UTF-16 does")
                .advise("Save it as UTF-8. Write random bytes in hex or base64."));
        }
        Self::of_line(line).map_err(|failure| failure.about(path))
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
    let info = EncryptedPrivateKeyInfoRef::from_der(encrypted).ok();
    let Some((info, scheme)) =
        info.as_ref().and_then(|i| Some((i, i.encryption_algorithm.pbes2()?)))
    else {
        return Err(Failure::at(key, "the key is encrypted in a way that is not supported").advise(
            "Decrypt it on the way in, with `openssl pkey -in KEY` or `botan pkcs8 KEY`, and give - \
             for the key.",
        ));
    };
    check_cost(&scheme.kdf).map_err(|failure| failure.about(key))?;
    let passphrase = match &unlock.passphrase_file {
        Some(file) => Passphrase::read(file),
        None => Passphrase::ask(&format!("Passphrase for {}: ", Name(key)), || {
            Failure::at(key, "the key is encrypted, and there is no terminal to ask on")
                .advise("Give its passphrase with --passphrase-file FILE.")
        }),
    }?;
    let attempt = |passphrase: &[u8]| {
        let mut buffer = Zeroizing::new(info.encrypted_data.as_bytes().to_vec());
        let length = scheme.decrypt_in_place(passphrase, &mut buffer).ok()?.len();
        buffer.truncate(length);
        parse(buffer)
    };
    // OpenSSL takes an editor's additions for part of the passphrase.
    let (text, line) = (passphrase.text(), &passphrase.0[..]);
    let opened = attempt(text).or_else(|| (line.len() > text.len()).then(|| attempt(line))?);
    opened.map(|opened| (opened, passphrase)).ok_or_else(|| {
        Failure::at(key, "wrong passphrase, or the encrypted key is damaged")
            .advise("Check the passphrase, spaces included. The key is unchanged.")
    })
}

fn check_cost(kdf: &Kdf) -> Result<()> {
    let too_costly = |asked: String, limit: String| {
        Err(Failure::new(format_args!(
            "the key's encryption asks for {asked}; the limit is {limit}"
        ))
        .advise("If the file is sound, encrypt it again at a lower cost, with what made it."))
    };
    if let Some(pbkdf2) = kdf.pbkdf2()
        && pbkdf2.iteration_count > MAX_PBKDF2_ITERATIONS
    {
        let asked = format!("{} iterations of PBKDF2", pbkdf2.iteration_count);
        return too_costly(asked, MAX_PBKDF2_ITERATIONS.to_string());
    }
    let Some(scrypt) = kdf.scrypt() else { return Ok(()) };
    let n = u128::from(scrypt.cost_parameter);
    let [r, p] = [scrypt.block_size, scrypt.parallelization].map(u128::from);
    if 128 * r * n.max(p) > MAX_SCRYPT_MEMORY || n.max(16) * r * p > MAX_SCRYPT_WORK {
        let limit = format!("{} MiB, and N·r·p = {MAX_SCRYPT_WORK}", MAX_SCRYPT_MEMORY >> 20);
        return too_costly(format!("scrypt with N = {n}, r = {r} and p = {p}"), limit);
    }
    crate::report::check_memory((128 * r * (n + p + 1)) as usize, "the key's encryption")
}
