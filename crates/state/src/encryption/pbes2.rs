//! Takes PBES2 (RFC 8018) apart, and hands its two steps to the crates that implement them.
//!
//! The `pkcs5` crate does this too, but refuses keys that common programs write. It takes no salt
//! above 32 bytes, as Bouncy Castle uses, and does not know AES-SIV, which is Botan's default for XMSS.

use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use aes::{Aes128, Aes192, Aes256};
use aes_gcm::aead::Aead;
use der::asn1::{AnyRef, ObjectIdentifier, OctetStringRef};
use der::{Decode, Tag, Tagged};
use pbkdf2::pbkdf2_hmac;
use pkcs8::AlgorithmIdentifierRef as Algorithm;
use pkcs8::pkcs5::pbes2::{self, Pbkdf2Prf};
use pkcs8::pkcs5::scrypt;
use zeroize::Zeroizing;

use super::EncryptionError::{self, Malformed, Unsupported};
use super::{MAX_PBKDF2_ITERATIONS, check_scrypt};

const DES_EDE3_CBC: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.3.7");
const BOTAN_AES_256_SIV: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.4.1.25258.3.4.3");

/// Takes the key, the IV or nonce, and the ciphertext.
type Cipher = fn(&[u8], &[u8], &[u8]) -> Option<Vec<u8>>;

/// An encrypted secret whose scheme is known, and whose cost is within the limits.
#[doc(hidden)]
#[derive(Debug)]
pub struct Encrypted<'a> {
    derivation: Derivation,
    salt: &'a [u8],
    cipher: Cipher,
    key_len: usize,
    iv: &'a [u8],
    ciphertext: &'a [u8],
}

#[derive(Debug)]
enum Derivation {
    Pbkdf2(fn(&[u8], &[u8], u32, &mut [u8]), u32),
    Scrypt(scrypt::Params),
}

impl<'a> Encrypted<'a> {
    /// Does no costly work, so that a refusal can come before the passphrase is asked for.
    pub fn from_der(der: &'a [u8]) -> Result<Self, EncryptionError> {
        let [scheme, ciphertext] = pair(AnyRef::from_der(der).ok())?;
        let scheme: Algorithm<'a> = decode(Some(scheme))?;
        if scheme.oid != pbes2::PBES2_OID {
            return Err(Unsupported(scheme.oid));
        }
        let [derivation, cipher] = pair(scheme.parameters)?;
        let cipher: Algorithm<'a> = decode(Some(cipher))?;
        let iv = octets(cipher.parameters);
        let (key_len, iv_len, cipher): (_, _, Cipher) = match cipher.oid {
            pbes2::AES_128_CBC_OID => (16, 16, cbc::<Aes128>),
            pbes2::AES_192_CBC_OID => (24, 16, cbc::<Aes192>),
            pbes2::AES_256_CBC_OID => (32, 16, cbc::<Aes256>),
            DES_EDE3_CBC => (24, 8, cbc::<des::TdesEde3>),
            pbes2::AES_128_GCM_OID => (16, 12, gcm::<aes_gcm::Aes128Gcm>),
            pbes2::AES_256_GCM_OID => (32, 12, gcm::<aes_gcm::Aes256Gcm>),
            BOTAN_AES_256_SIV => (64, 12, siv),
            other => return Err(Unsupported(other)),
        };
        let iv = Some(iv?).filter(|iv| iv.len() == iv_len).ok_or(Malformed)?;
        let (derivation, salt) = Derivation::parse(decode(Some(derivation))?)?;
        Ok(Self { derivation, salt, cipher, key_len, iv, ciphertext: octets(Some(ciphertext))? })
    }

    /// CBC has no tag, so a wrong passphrase can give noise here. The caller must parse the result.
    pub fn decrypt(&self, passphrase: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
        let mut key = Zeroizing::new(vec![0; self.key_len]);
        match &self.derivation {
            Derivation::Pbkdf2(derive, iterations) => {
                derive(passphrase, self.salt, *iterations, &mut key)
            }
            Derivation::Scrypt(cost) => {
                scrypt::scrypt(passphrase, self.salt, cost, &mut key).ok()?
            }
        }
        (self.cipher)(&key, self.iv, self.ciphertext).map(Zeroizing::new)
    }
}

impl Derivation {
    /// Also gives the salt. The optional length of the key is skipped, since the cipher fixes it.
    fn parse(algorithm: Algorithm<'_>) -> Result<(Self, &[u8]), EncryptionError> {
        let fields = decode::<Vec<AnyRef<'_>>>(algorithm.parameters);
        let field = |position| fields.as_ref().ok()?.get(position).copied();
        let derivation = match algorithm.oid {
            pbes2::SCRYPT_OID => {
                Self::Scrypt(check_scrypt(decode(field(1))?, decode(field(2))?, decode(field(3))?)?)
            }
            pbes2::PBKDF2_OID => {
                let iterations = decode(field(1))?;
                if iterations > MAX_PBKDF2_ITERATIONS {
                    return Err(EncryptionError::Pbkdf2Iterations(iterations));
                }
                let hmac = match (2..4).filter_map(field).find(|it| it.tag() == Tag::Sequence) {
                    None => Pbkdf2Prf::HmacWithSha1.into(),
                    named => decode::<Algorithm<'_>>(named)?,
                };
                let derive = match Pbkdf2Prf::try_from(hmac) {
                    Ok(Pbkdf2Prf::HmacWithSha1) => pbkdf2_hmac::<sha1::Sha1>,
                    Ok(Pbkdf2Prf::HmacWithSha224) => pbkdf2_hmac::<sha2::Sha224>,
                    Ok(Pbkdf2Prf::HmacWithSha256) => pbkdf2_hmac::<sha2::Sha256>,
                    Ok(Pbkdf2Prf::HmacWithSha384) => pbkdf2_hmac::<sha2::Sha384>,
                    Ok(Pbkdf2Prf::HmacWithSha512) => pbkdf2_hmac::<sha2::Sha512>,
                    _ => return Err(Unsupported(hmac.oid)),
                };
                Self::Pbkdf2(derive, iterations)
            }
            other => return Err(Unsupported(other)),
        };
        Ok((derivation, octets(field(0))?))
    }
}

fn decode<'a, T: der::Choice<'a> + der::DecodeValue<'a>>(
    field: Option<AnyRef<'a>>,
) -> Result<T, EncryptionError> {
    field.and_then(|field| field.decode_as().ok()).ok_or(Malformed)
}

fn pair(sequence: Option<AnyRef<'_>>) -> Result<[AnyRef<'_>; 2], EncryptionError> {
    decode::<Vec<_>>(sequence)?.try_into().or(Err(Malformed))
}

fn octets(field: Option<AnyRef<'_>>) -> Result<&[u8], EncryptionError> {
    decode::<&OctetStringRef>(field).map(OctetStringRef::as_bytes)
}

fn cbc<C: BlockCipherDecrypt + KeyInit>(
    key: &[u8],
    iv: &[u8],
    ciphertext: &[u8],
) -> Option<Vec<u8>> {
    let mut buffer = Zeroizing::new(ciphertext.to_vec());
    let mode = cbc::Decryptor::<C>::new_from_slices(key, iv).ok()?;
    mode.decrypt_padded::<Pkcs7>(&mut buffer).ok().map(<[u8]>::to_vec)
}

fn gcm<C: Aead + KeyInit>(key: &[u8], nonce: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
    C::new_from_slice(key).ok()?.decrypt(nonce.try_into().ok()?, ciphertext).ok()
}

/// Botan gives the nonce to SIV as its only header.
fn siv(key: &[u8], nonce: &[u8], ciphertext: &[u8]) -> Option<Vec<u8>> {
    aes_siv::siv::Aes256Siv::new_from_slice(key).ok()?.decrypt([nonce], ciphertext).ok()
}
