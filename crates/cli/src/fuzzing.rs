//! Ways in for the fuzz targets, to parsers that the command otherwise feeds from files. They
//! take and give plain data, so that the command's own types stay private.

use std::io::Read;
use std::path::Path;

use tatu_lowmc::{Instance, Keys};

use crate::family::{Algorithm, PublicKey};
use crate::keyring::Keyring;
use crate::options::{Machine, Unlock};
use crate::text::{self, Bytes, Text};
use crate::{args, families, lowmc};

/// A public key's algorithm, its raw form and its PEM.
pub type Forms = (String, Vec<u8>, String);

/// Every way in which a file is read as text.
#[derive(Debug)]
pub struct Readings {
    /// As hex.
    pub hex: Option<Vec<u8>>,
    /// As base64.
    pub base64: Option<Vec<u8>>,
    /// The label and content of each PEM block.
    pub pem_blocks: Vec<(String, Option<Vec<u8>>)>,
    /// As a signature or a raw key, which may be text or not.
    pub bytes: Vec<u8>,
}

/// What the command's decoders make of `file`.
pub fn read_text(file: &[u8]) -> Readings {
    let (text, plain) = (Text::new(file), |bytes: Bytes| bytes.to_vec());
    let blocks = text.pem_blocks().into_iter();
    Readings {
        hex: text.hex().map(plain),
        base64: text.base64().map(plain),
        pem_blocks: blocks.map(|block| (block.label, block.content.ok().map(plain))).collect(),
        bytes: plain(text::decode_bytes(file)),
    }
}

/// Every name that `tatu algs` lists for `--alg`.
pub fn algorithms() -> Vec<String> {
    keyring().algorithms().map(|algorithm| algorithm.to_string()).collect()
}

/// The listed name of the algorithm that `--alg` takes `name` for.
pub fn algorithm(name: &str) -> Option<String> {
    args::parse_algorithm(name).ok().as_ref().map(Algorithm::to_string)
}

/// The public key in `file`, given `--alg`; or a line with the cause, then advice.
pub fn read_public_key(file: &[u8], algorithm: Option<&str>) -> Result<Forms, String> {
    let named = algorithm.map(args::parse_algorithm).transpose()?;
    let key = keyring().public_key(&keyring().classify(Path::new(""), file), named.as_ref());
    key.map(forms).map_err(|failure| failure.to_string())
}

/// Whether `file` holds a secret key, usable or not.
pub fn is_secret_key(file: &[u8]) -> bool {
    keyring().find_secret(&keyring().classify(Path::new(""), file)).is_ok()
}

/// Whether `file` is one that no output may replace.
pub fn is_protected(file: &[u8]) -> bool {
    keyring().precious(file).is_some()
}

/// The public half of the secret key in `file`. A key with state needs a real file, and an
/// encrypted one its passphrase, so both are refused.
pub fn open_secret_key(file: &[u8]) -> Option<Forms> {
    let unlock = Unlock { passphrase_file: Some(Default::default()) };
    let key = keyring().secret_key(&keyring().classify(Path::new(""), file), &unlock);
    key.ok().map(|key| forms(key.public_key()))
}

/// What `tatu lowmc encrypt` writes for `lines`, and its complaint if it has one.
pub fn encrypt_lines(instance: &Instance, lines: impl Read) -> (Vec<u8>, Option<String>) {
    let mut output = Vec::new();
    let cipher = |keys: &[u8], blocks: &mut [u8]| instance.encrypt(Keys::PerBlock(keys), blocks);
    let outcome = lowmc::answer(lines, instance, cipher, |answers| {
        output.extend(answers);
        Ok(())
    });
    (output, outcome.err().map(|failure| failure.to_string()))
}

fn keyring() -> Keyring {
    families::keyring(Machine { threads: Some(1), ..Machine::default() })
}

fn forms(key: Box<dyn PublicKey>) -> Forms {
    (key.algorithm().to_string(), key.to_raw(), key.to_pem().encode().to_string())
}
