//! Secrets under a passphrase, as an EncryptedPrivateKeyInfo of PKCS#8 with scrypt and AES-256-CBC.
//!
//! scrypt's 30 MiB of work space are freed without being wiped, unless the program's allocator
//! wipes what it frees.

use std::fmt;

use der::asn1::OctetStringRef;
use der::{Decode, Encode};
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::pkcs5::pbes2::{self, Kdf};
use pkcs8::pkcs5::scrypt;
use zeroize::Zeroizing;

/// scrypt's log N, r and p. They take 30 MiB, and OpenSSL reads no key that takes more than 32.
const COST: (u8, u32, u32) = (14, 15, 3);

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
    /// The bytes are not an EncryptedPrivateKeyInfo with PBES2 and a known cipher.
    Unsupported,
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
            Self::Unsupported => f.write_str("the key is encrypted in a way that is not supported"),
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
    let cost = scrypt::Params::new(COST.0, COST.1, COST.2).expect("the cost is valid");
    let scheme = pbes2::Parameters::generate_scrypt_aes256cbc(cost, &salt, iv);
    let scheme = scheme.expect("the salt is short enough");
    check_cost(&scheme.kdf)?;
    let ciphertext = scheme.encrypt(passphrase, secret).expect("the parameters are valid");
    let info = OctetStringRef::new(&ciphertext).and_then(|encrypted_data| {
        EncryptedPrivateKeyInfoRef { encryption_algorithm: scheme.into(), encrypted_data }.to_der()
    });
    Ok(info.expect("a key is far shorter than DER's limit"))
}

/// An encrypted secret whose cost is within the limits.
#[doc(hidden)]
#[derive(Debug)]
pub struct Encrypted<'a> {
    scheme: pbes2::Parameters,
    ciphertext: &'a [u8],
}

impl<'a> Encrypted<'a> {
    /// Does no costly work, so that a refusal can come before the passphrase is asked for.
    pub fn from_der(der: &'a [u8]) -> Result<Self, EncryptionError> {
        let info =
            EncryptedPrivateKeyInfoRef::from_der(der).or(Err(EncryptionError::Unsupported))?;
        let scheme = info.encryption_algorithm.pbes2().ok_or(EncryptionError::Unsupported)?;
        check_cost(&scheme.kdf)?;
        Ok(Self { scheme: scheme.clone(), ciphertext: info.encrypted_data.as_bytes() })
    }

    /// CBC has no tag, so a wrong passphrase can give noise here. The caller must parse the result.
    pub fn decrypt(&self, passphrase: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let mut buffer = Zeroizing::new(self.ciphertext.to_vec());
        let length = self.scheme.decrypt_in_place(passphrase, &mut buffer).ok()?.len();
        buffer.truncate(length);
        Some(buffer)
    }
}

fn is_valid_scrypt(n: u64, r: u16, p: u16) -> bool {
    n > 1 && n.is_power_of_two() && r > 0 && p > 0
}

fn check_cost(kdf: &Kdf) -> Result<(), EncryptionError> {
    if let Some(pbkdf2) = kdf.pbkdf2()
        && pbkdf2.iteration_count > MAX_PBKDF2_ITERATIONS
    {
        return Err(EncryptionError::Pbkdf2Iterations(pbkdf2.iteration_count));
    }
    let Some(scrypt) = kdf.scrypt() else { return Ok(()) };
    let (n, r, p) = (scrypt.cost_parameter, scrypt.block_size, scrypt.parallelization);
    let (is_valid, refusal) = (is_valid_scrypt(n, r, p), EncryptionError::Scrypt { n, r, p });
    let (n, r, p) = (u128::from(n), u128::from(r), u128::from(p));
    if !is_valid || 128 * r * n.max(p) > MAX_SCRYPT_MEMORY || n.max(16) * r * p > MAX_SCRYPT_WORK {
        return Err(refusal);
    }
    // scrypt aborts the process if its memory is refused, so the same amount is tried first.
    let (bytes, mut trial) = ((128 * r * (n + p + 1)) as usize, Vec::<u8>::new());
    let reserved = trial.try_reserve_exact(bytes);
    // An allocation that nothing uses could be optimised away, and would then never fail.
    std::hint::black_box(&trial);
    reserved.or(Err(EncryptionError::Memory(bytes)))
}
