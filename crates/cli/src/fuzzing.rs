//! Ways in for the fuzz targets, to parsers that the command otherwise feeds from files. They
//! take and give plain data, so that the command's own types stay private.

use std::io::Read;
use std::path::Path;

use tatu_lowmc::{Instance, Keys};

use crate::algorithm::Algorithm;
use crate::lowmc;
use crate::public_key::PublicKey;
use crate::secret_key::SecretKey;
use crate::text::{self, Bytes, Text};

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
        pem_blocks: blocks.map(|block| (block.label, block.der.map(plain))).collect(),
        bytes: plain(text::decode_bytes(file)),
    }
}

/// Every name that `tatu algs` lists for `--alg`.
pub fn algorithms() -> Vec<String> {
    Algorithm::all().map(|algorithm| algorithm.to_string()).collect()
}

/// The listed name of the algorithm that `--alg` takes `name` for.
pub fn algorithm(name: &str) -> Option<String> {
    name.parse().ok().as_ref().map(Algorithm::to_string)
}

/// The public key in `file`, given `--alg`; or a line with the cause, then advice.
pub fn read_public_key(file: &[u8], algorithm: Option<&str>) -> Result<Forms, String> {
    PublicKey::decode(file, algorithm.map(str::parse).transpose()?).map(forms)
}

/// Whether `file` counts as a secret key, which no output may replace.
pub fn is_secret_key(file: &[u8]) -> bool {
    SecretKey::is_in(file)
}

/// The public half of the secret key in `file`. An XMSS key needs a real file, and is refused.
pub fn open_secret_key(file: &[u8]) -> Option<Forms> {
    SecretKey::from_file(Path::new(""), file).ok().map(|key| forms(key.public_key()))
}

/// What `tatu lowmc encrypt` writes for `lines`, and its complaint if it has one.
pub fn encrypt_lines(instance: &Instance, lines: impl Read) -> (Vec<u8>, Option<String>) {
    let mut output = Vec::new();
    let cipher = |keys: &[u8], blocks: &mut [u8]| instance.encrypt(Keys::PerBlock(keys), blocks);
    let outcome = lowmc::answer(lines, instance.parameters(), cipher, |answers| {
        output.extend(answers);
        Ok(())
    });
    (output, outcome.err().map(|failure| format!("{failure:?}")))
}

fn forms(key: PublicKey) -> Forms {
    (key.algorithm().to_string(), key.to_raw(), key.to_pem())
}
