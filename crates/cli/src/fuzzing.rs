//! Ways in for the fuzz targets, to parsers that the command otherwise feeds from files.

use std::io::Read;
use std::path::Path;

use tatu_lowmc::{Instance, Keys};

pub use crate::algorithm::Algorithm;
use crate::lowmc;
use crate::public_key::PublicKey;
use crate::secret_key::SecretKey;

/// Every algorithm that `--alg` can name.
pub fn algorithms() -> Vec<Algorithm> {
    Algorithm::all().collect()
}

/// A key's algorithm, its raw form and its PEM.
pub fn forms(key: &PublicKey) -> (Algorithm, Vec<u8>, String) {
    (key.algorithm(), key.to_raw(), key.to_pem())
}

/// Whether `file` counts as a secret key, which no output may replace.
pub fn is_secret_key(file: &[u8]) -> bool {
    SecretKey::is_in(file)
}

/// The public half of the secret key in `file`. An XMSS key needs a real file, and is refused.
pub fn open_secret_key(file: &[u8]) -> Option<PublicKey> {
    SecretKey::from_file(Path::new(""), file).ok().map(|key| key.public_key())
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
