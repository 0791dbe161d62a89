//! The hash that ECDSA and HashSLH-DSA sign. It is computed from a file or, with `--digest`, read from it.

use clap::ValueEnum;
use sha2::digest::{Digest, ExtendableOutput, Update};

use crate::message::Message;
use crate::options::Hash;
use crate::report::{Failure, Result};
use crate::text;

/// Takes a file piece by piece, and gives the hash to sign or verify.
pub(crate) struct Digester(Box<dyn State>);

trait State {
    fn update(&mut self, part: &[u8]);
    fn finish(self: Box<Self>) -> Result<Vec<u8>>;
}

/// The state of a hash function, and the function that ends it.
struct Computed<H>(H, fn(H) -> Vec<u8>);

/// The content of a file that holds a hash. Its reader has put a limit on the length.
struct Given(Hash, Vec<u8>);

impl Digester {
    pub(crate) fn new(hash: Hash, is_given: bool) -> Self {
        fn fixed<H: Digest + Update + 'static>() -> Box<dyn State> {
            Box::new(Computed(H::new(), |state| state.finalize().to_vec()))
        }
        fn shake<H: ExtendableOutput + Default + 'static, const LEN: usize>() -> Box<dyn State> {
            Box::new(Computed(H::default(), |state| {
                let mut digest = vec![0; LEN];
                state.finalize_xof_into(&mut digest);
                digest
            }))
        }
        Self(match hash {
            _ if is_given => Box::new(Given(hash, Vec::new())),
            Hash::Sha224 => fixed::<sha2::Sha224>(),
            Hash::Sha256 => fixed::<sha2::Sha256>(),
            Hash::Sha384 => fixed::<sha2::Sha384>(),
            Hash::Sha512 => fixed::<sha2::Sha512>(),
            Hash::Sha512_224 => fixed::<sha2::Sha512_224>(),
            Hash::Sha512_256 => fixed::<sha2::Sha512_256>(),
            Hash::Sha3_224 => fixed::<sha3::Sha3_224>(),
            Hash::Sha3_256 => fixed::<sha3::Sha3_256>(),
            Hash::Sha3_384 => fixed::<sha3::Sha3_384>(),
            Hash::Sha3_512 => fixed::<sha3::Sha3_512>(),
            Hash::Shake128 => shake::<shake::Shake128, { Hash::Shake128.digest_len() }>(),
            Hash::Shake256 => shake::<shake::Shake256, { Hash::Shake256.digest_len() }>(),
        })
    }

    pub(crate) fn update(&mut self, part: &[u8]) {
        self.0.update(part);
    }

    pub(crate) fn finish(self) -> Result<Vec<u8>> {
        self.0.finish()
    }

    /// Reads the whole of a file to sign.
    pub(crate) fn read(mut self, message: Message) -> Result<Vec<u8>> {
        let path = message.path().to_owned();
        message.feed(|chunk| self.update(chunk))?;
        self.finish().map_err(|failure| failure.about(&path))
    }
}

impl<H: Update> State for Computed<H> {
    fn update(&mut self, part: &[u8]) {
        self.0.update(part);
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>> {
        Ok(self.1(self.0))
    }
}

impl State for Given {
    fn update(&mut self, part: &[u8]) {
        self.1.extend(part);
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>> {
        let Self(hash, file) = *self;
        let wanted = hash.digest_len();
        let refuse = |found: String| {
            Failure::new(format_args!(
                "--digest needs a {hash} hash, of {wanted} bytes, but the file holds {found}"
            ))
        };
        let (digest, form) = match spelled_hash(&file, hash) {
            Some(spelled) => spelled,
            None if is_text(&file) => {
                return Err(refuse("other text".into())
                    .advise("The hash may be raw, in hex or base64, or on one line of sha256sum and its like."));
            }
            None => (file, "raw"),
        };
        if digest.len() == wanted {
            return Ok(digest);
        }
        let other = Hash::value_variants().iter().find(|other| other.digest_len() == digest.len());
        let advice = other.map(|other| format!("If it is a {other} hash, add --hash {other}."));
        Err(refuse(format!("{} bytes ({form})", digest.len()))
            .advise(advice.as_deref().unwrap_or("No hash that --hash takes has that length.")))
    }
}

/// The bytes that `file` spells, and the name of its form.
///
/// The form never depends on the length that is wanted. Hex is also valid base64, and SHA-256 in hex
/// would otherwise pass for SHA-384 in base64.
fn spelled_hash(file: &[u8], hash: Hash) -> Option<(Vec<u8>, &'static str)> {
    let decoded = encoding_rs::UTF_8.decode(file).0;
    // `sha256sum` puts a backslash before a line in which it has escaped the name.
    let line = decoded.trim_matches(text::is_blank).trim_start_matches('\\');
    let is_one_line = !line.contains(['\n', '\r']);
    let in_hex = |digits: &str| {
        text::hex(&digits.replace(text::is_blank, " ")).map(|it| (it.to_vec(), "in hex"))
    };
    // `HEX  NAME` or `HEX *NAME`. Hex that is written in groups has shorter words.
    if let Some((digits, _name)) = line.split_once(' ').filter(|(word, _)| word.len() >= 32)
        && let Some(digest) = in_hex(digits)
    {
        return is_one_line.then_some(digest);
    }
    // `SHA256 (NAME) = HEX` is the form of `sha256sum --tag`, `openssl dgst` and the BSDs.
    if let Some(((function, _), (_, digits))) = line.split_once('(').zip(line.rsplit_once("= ")) {
        return in_hex(digits)
            .filter(|_| is_one_line && Hash::from_str(function.trim(), true) == Ok(hash));
    }
    // Base64 has no spaces within a line, so words are not taken for it.
    let digits =
        String::from_iter(line.split(['\n', '\r']).map(|it| it.trim_matches(text::is_blank)));
    in_hex(line).or_else(|| {
        Some((text::base64(&digits).filter(|_| !digits.contains(' '))?.to_vec(), "in base64"))
    })
}

/// Whether `file` is printable UTF-8, or ASCII in a wider encoding. The chance that a raw hash is either
/// of those is below 2^-30.
fn is_text(file: &[u8]) -> bool {
    let decoded = encoding_rs::UTF_8.decode(file).0;
    let is_printable = |c: char| !c.is_control() || text::is_blank(c) || c == '\0';
    (decoded.is_ascii() || str::from_utf8(file).is_ok())
        && decoded.chars().all(is_printable)
        && decoded.contains(|c: char| c != '\0')
}
