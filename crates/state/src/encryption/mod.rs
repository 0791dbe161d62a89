//! Secrets under a passphrase, as an EncryptedPrivateKeyInfo of PKCS#8 with scrypt and AES-256-CBC.
//!
//! scrypt's 30 MiB of work space are freed without being wiped, unless the program's allocator
//! wipes what it frees.

mod pbes2;

use std::fmt;

use der::Encode;
use der::asn1::{ObjectIdentifier, OctetStringRef};
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::pkcs5::pbes2::Parameters;
use pkcs8::pkcs5::scrypt;

pub use pbes2::Encrypted;

/// scrypt's N, r and p. They take 30 MiB, and OpenSSL reads no key that takes more than 32.
const COST: (u64, u16, u16) = (1 << 14, 15, 3);

// The most that a file may ask for. Each limit is some seconds of work.
const MAX_SCRYPT_MEMORY: u128 = 256 << 20;
const MAX_SCRYPT_WORK: u128 = 1 << 24;
const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;

/// Why a secret could not be encrypted or decrypted.
///
/// ```
/// use tatu_state::encryption::EncryptionError;
///
/// assert_eq!(EncryptionError::EmptyPassphrase.to_string(), "the new passphrase is empty");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EncryptionError {
    /// An empty passphrase would protect nothing.
    EmptyPassphrase,
    /// The system's random number generator failed.
    Rng,
    /// The bytes are not an EncryptedPrivateKeyInfo, or its parameters do not fit its scheme.
    Malformed,
    /// The scheme, key derivation or cipher that has this OID is not read.
    Unsupported(ObjectIdentifier),
    /// The passphrase is wrong, or the ciphertext is damaged. CBC cannot tell the two apart.
    WrongPassphrase,
    /// scrypt's parameters are invalid, or cost more than is allowed.
    #[non_exhaustive]
    Scrypt {
        /// The cost.
        n: u64,
        /// The block size.
        r: u16,
        /// The parallelism.
        p: u16,
    },
    /// PBKDF2 has more iterations than are allowed.
    Pbkdf2Iterations(u32),
    /// The system refused this many bytes of work space.
    Memory(usize),
}

impl fmt::Display for EncryptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::EmptyPassphrase => f.write_str("the new passphrase is empty"),
            Self::Rng => f.write_str("the random number generator failed"),
            Self::Malformed => f.write_str("the parameters of the key's encryption do not parse"),
            Self::Unsupported(oid) => {
                write!(f, "the key is encrypted with {oid}, which is not read")
            }
            Self::WrongPassphrase => {
                f.write_str("wrong passphrase, or the encrypted key is damaged")
            }
            Self::Scrypt { n, r, p } => {
                write!(
                    f,
                    "the key's encryption asks for scrypt with N = {n}, r = {r} and p = {p}"
                )?;
                if is_valid_scrypt(n, r, p) {
                    let memory = MAX_SCRYPT_MEMORY >> 20;
                    write!(f, "; the limit is {memory} MiB, and N·r·p = {MAX_SCRYPT_WORK}")
                } else {
                    f.write_str(", but N must be a power of two above 1, and r and p at least 1")
                }
            }
            Self::Pbkdf2Iterations(count) => write!(
                f,
                "the key's encryption asks for {count} iterations of PBKDF2; the limit is \
                 {MAX_PBKDF2_ITERATIONS}"
            ),
            Self::Memory(bytes) => write!(
                f,
                "the key's encryption needs {} MiB of memory, which the system refuses",
                bytes.div_ceil(1 << 20)
            ),
        }
    }
}

impl std::error::Error for EncryptionError {}

/// Returns the DER of `secret` under `passphrase`, with a fresh salt.
#[doc(hidden)]
pub fn encrypt(secret: &[u8], passphrase: &[u8]) -> Result<Vec<u8>, EncryptionError> {
    if passphrase.is_empty() {
        return Err(EncryptionError::EmptyPassphrase);
    }
    let [mut salt, mut iv] = [[0; 16]; 2];
    getrandom::fill(&mut salt).and(getrandom::fill(&mut iv)).map_err(|_| EncryptionError::Rng)?;
    let cost = check_scrypt(COST.0, COST.1, COST.2)?;
    let scheme = Parameters::generate_scrypt_aes256cbc(cost, &salt, iv);
    let scheme = scheme.expect("the salt is short enough");
    let ciphertext = scheme.encrypt(passphrase, secret).expect("the parameters are valid");
    let info = OctetStringRef::new(&ciphertext).and_then(|encrypted_data| {
        EncryptedPrivateKeyInfoRef { encryption_algorithm: scheme.into(), encrypted_data }.to_der()
    });
    Ok(info.expect("a key is far shorter than DER's limit"))
}

fn is_valid_scrypt(n: u64, r: u16, p: u16) -> bool {
    n > 1 && n.is_power_of_two() && r > 0 && p > 0
}

/// scrypt's parameters, if they are valid, within the limits, and if the system has memory for them.
fn check_scrypt(n: u64, r: u16, p: u16) -> Result<scrypt::Params, EncryptionError> {
    let refusal = EncryptionError::Scrypt { n, r, p };
    let log_n = is_valid_scrypt(n, r, p).then(|| n.ilog2() as u8).ok_or(refusal)?;
    let cost = scrypt::Params::new(log_n, r.into(), p.into());
    let (n, r, p) = (u128::from(n), u128::from(r), u128::from(p));
    if 128 * r * n.max(p) > MAX_SCRYPT_MEMORY || n.max(16) * r * p > MAX_SCRYPT_WORK {
        return Err(refusal);
    }
    // scrypt aborts the process if its memory is refused, so the same amount is tried first.
    let (bytes, mut trial) = ((128 * r * (n + p + 1)) as usize, Vec::<u8>::new());
    let reserved = trial.try_reserve_exact(bytes);
    // An allocation that nothing uses could be optimised away, and would then never fail.
    std::hint::black_box(&trial);
    reserved.or(Err(EncryptionError::Memory(bytes)))?;
    cost.or(Err(refusal))
}
