//! Gives the fuzz targets access to the parsers that the command feeds from files. These functions
//! take and give plain data, so that the command's own types stay private.

use std::io::Read;
use std::path::Path;

use tatu_lowmc::{Instance, Keys};

use crate::family::{Algorithm, PublicKey};
use crate::options::{Machine, Unlock};
use crate::reader::KeyReader;
use crate::registry::Registry;
use crate::text::{self, Bytes};
use crate::{args, families, lowmc, pem};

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
    let (text, plain) = (text::decode(file), |bytes: Bytes| bytes.to_vec());
    let blocks = pem::blocks(&text).0.into_iter();
    Readings {
        hex: text::hex(&text).map(plain),
        base64: text::base64(&text).map(plain),
        pem_blocks: blocks.map(|block| (block.label.into(), block.content().map(plain))).collect(),
        bytes: plain(text::decode_bytes(file)),
    }
}

/// Every name that `--alg` takes, but those of HSS's sets with several levels.
pub fn algorithms() -> Vec<String> {
    registry().algorithms().map(|algorithm| algorithm.to_string()).collect()
}

/// The listed name of the algorithm that `--alg` takes `name` for.
pub fn algorithm(name: &str) -> Option<String> {
    args::parse_algorithm(name).ok().as_ref().map(Algorithm::to_string)
}

/// The public key in `file`, given `--alg`; or a line with the cause, then advice.
pub fn read_public_key(file: &[u8], algorithm: Option<&str>) -> Result<Forms, String> {
    let named = algorithm.map(args::parse_algorithm).transpose()?;
    let key = reader(file).public_key(named.as_ref());
    key.map(forms).map_err(|failure| failure.to_string())
}

/// Whether `file` holds a secret key, usable or not.
pub fn is_secret_key(file: &[u8]) -> bool {
    reader(file).stored_secret().is_ok()
}

/// Whether `file` is one that no output may replace.
pub fn is_protected(file: &[u8]) -> bool {
    reader(file).holds_a_key()
}

/// The public half of the secret key in `file`. A key with state needs a real file, and an
/// encrypted one its passphrase, so both are refused.
pub fn open_secret_key(file: &[u8]) -> Option<Forms> {
    let unlock = Unlock { passphrase_file: Some(Default::default()) };
    let key = reader(file).secret_key(&unlock);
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

fn reader(file: &[u8]) -> KeyReader<'static> {
    KeyReader::new(Path::new("-"), file, registry())
}

fn registry() -> Registry {
    families::registry(Machine { threads: Some(1), ..Machine::default() })
}

fn forms(key: Box<dyn PublicKey>) -> Forms {
    (key.algorithm().to_string(), key.to_raw(), key.to_pem().encode().to_string())
}
