//! Keys that other programs have encrypted: those that open, and those that are refused by their scheme.

use aes_siv::KeyInit;
use aes_siv::siv::Aes256Siv;
use pbkdf2::pbkdf2_hmac;
use pkcs8::pkcs5::pbes2;
use sha2::Sha512;

use crate::sandbox::{Sandbox, der, oid, pem, pem_content};

const PASSPHRASE: &str = "copper kettle";
const AES_256_CBC: &str = "2.16.840.1.101.3.4.1.42";
const AES_256_SIV: &str = "1.3.6.1.4.1.25258.3.4.3";

fn algorithm(id: &str, parameters: &[u8]) -> Vec<u8> {
    der(0x30, &[&oid(id), parameters])
}

/// PBKDF2 with SHA-512 and 100 iterations. `key_len` is its optional field.
fn pbkdf2(salt: &[u8], key_len: &[u8]) -> Vec<u8> {
    let hmac = algorithm("1.2.840.113549.2.11", &[5, 0]);
    algorithm(
        "1.2.840.113549.1.5.12",
        &der(0x30, &[&der(4, &[salt]), &[2, 1, 100], key_len, &hmac]),
    )
}

fn pbes2(derivation: &[u8], cipher: &str, iv: &[u8]) -> Vec<u8> {
    algorithm(
        "1.2.840.113549.1.5.13",
        &der(0x30, &[derivation, &algorithm(cipher, &der(4, &[iv]))]),
    )
}

fn encrypted_key(scheme: &[u8], ciphertext: &[u8]) -> String {
    pem("ENCRYPTED PRIVATE KEY", &der(0x30, &[scheme, &der(4, &[ciphertext])]))
}

/// Holds the passphrase `phrase` and the key pair `e`, whose PKCS#8 is returned.
fn sandbox() -> (Sandbox, Vec<u8>) {
    let sandbox = Sandbox::without_key();
    sandbox.write("phrase", PASSPHRASE);
    sandbox.run(0, "keygen --alg P-256 --out e");
    let plain = pem_content(&sandbox.read_text("e.key"));
    (sandbox, plain)
}

#[test]
fn each_cipher_and_hmac_of_pkcs5_opens() {
    use pbes2::EncryptionScheme::{Aes128Cbc, Aes128Gcm, Aes192Cbc, Aes256Cbc, Aes256Gcm};
    use pbes2::Pbkdf2Prf::{HmacWithSha224, HmacWithSha256, HmacWithSha384, HmacWithSha512};
    use pkcs8::der::Encode;

    let ((sandbox, plain), iv, nonce) = (sandbox(), [1; 16], [2; 12]);
    for (encryption, prf) in [
        (Aes128Cbc { iv }, HmacWithSha224),
        (Aes192Cbc { iv }, HmacWithSha256),
        (Aes256Cbc { iv }, HmacWithSha384),
        (Aes128Gcm { nonce }, HmacWithSha512),
        (Aes256Gcm { nonce }, HmacWithSha256),
    ] {
        let kdf = pbes2::Pbkdf2Params {
            prf,
            ..pbes2::Pbkdf2Params::hmac_sha256(100, b"saltsalt").unwrap()
        };
        let parameters = pbes2::Parameters { kdf: kdf.into(), encryption };
        let scheme = algorithm("1.2.840.113549.1.5.13", &parameters.to_der().unwrap());
        sandbox.write(
            "locked",
            encrypted_key(&scheme, &parameters.encrypt(PASSPHRASE, &plain).unwrap()),
        );
        assert_eq!(
            sandbox.run(0, "pubkey --key locked --passphrase-file phrase").stdout,
            sandbox.read("e.pub")
        );
        sandbox.refuses("pubkey --key locked --passphrase-file a", "wrong passphrase");
    }
}

/// Bouncy Castle's salt is as long as its hash.
#[test]
fn a_salt_of_any_length_is_read() {
    use cbc::cipher::block_padding::Pkcs7;
    use cbc::cipher::{BlockModeEncrypt, KeyIvInit};

    let (sandbox, plain) = sandbox();
    for salt in [&[7; 8][..], &[7; 64], &[7; 200]] {
        let (mut key, iv, mut buffer) = ([0; 32], [9; 16], [0; 256]);
        pbkdf2_hmac::<Sha512>(PASSPHRASE.as_bytes(), salt, 100, &mut key);
        let mode = cbc::Encryptor::<aes::Aes256>::new(&key.into(), &iv.into());
        let ciphertext = mode.encrypt_padded_b2b::<Pkcs7>(&plain, &mut buffer).unwrap();
        sandbox.write(
            "locked",
            encrypted_key(&pbes2(&pbkdf2(salt, &[]), AES_256_CBC, &iv), ciphertext),
        );
        sandbox.run(0, "sign --key locked --passphrase-file phrase a");
        sandbox.run(0, "verify --pub e.pub a");
    }
}

#[test]
fn an_xmss_key_under_botans_default_encryption_is_imported() {
    let sandbox = Sandbox::without_key();
    // This passphrase opens the source, so it is not new, and the file's second line does not matter.
    sandbox.write("phrase", format!("{PASSPHRASE}\nfor the XMSS key\n"));
    let (mut key, salt, nonce) = ([0; 64], [3; 12], [4; 12]);
    pbkdf2_hmac::<Sha512>(PASSPHRASE.as_bytes(), &salt, 100, &mut key);
    let ciphertext =
        Aes256Siv::new(&key.into()).encrypt([nonce], &crate::keys::botan_key(&sandbox)).unwrap();
    sandbox.write(
        "source",
        encrypted_key(&pbes2(&pbkdf2(&salt, &[2, 1, 64]), AES_256_SIV, &nonce), &ciphertext),
    );
    sandbox.refuses("xmss import source --out new --passphrase-file a", "wrong passphrase");
    sandbox.run(0, "xmss import source --out new --passphrase-file phrase");
    let info = sandbox.info("new.key");
    assert_eq!((&info["next_index"], &info["encrypted"]), (&9.into(), &true.into()));
    assert_eq!(sandbox.read("new.pub"), sandbox.read("apart/seeded.pub"));
}

#[test]
fn other_schemes_and_absurd_costs_are_refused_before_any_work() {
    let (sandbox, _) = sandbox();
    let (salt, number) = (der(4, &[&[7; 16]]), |bytes: &[u8]| der(2, &[bytes]));
    let with_aes = |derivation: Vec<u8>| pbes2(&derivation, AES_256_CBC, &[7; 16]);
    let scrypt = |n: &[u8], r: &[u8], p: &[u8]| {
        with_aes(algorithm(
            "1.3.6.1.4.1.11591.4.11",
            &der(0x30, &[&salt, &number(n), &number(r), &number(p)]),
        ))
    };
    let iterations = der(0x30, &[&salt, &number(&[0x7f, 0, 0, 0])]);
    let camellia = "1.2.392.200011.61.1.1.1.4";
    for (scheme, found) in [
        (scrypt(&[1, 0, 0, 0, 0, 0], &[8], &[1]), "the limit is"),
        (scrypt(&[0x40, 0], &[8], &[0x7f, 0]), "the limit is"),
        (scrypt(&[2], &[0x7f, 0], &[0x7f, 0]), "the limit is"),
        (scrypt(&[0], &[8], &[1]), "N = 0"),
        (scrypt(&[1], &[8], &[1]), "power of two above 1"),
        (scrypt(&[3], &[8], &[1]), "power of two above 1"),
        (scrypt(&[2], &[0], &[1]), "r = 0"),
        (scrypt(&[2], &[1], &[0]), "p = 0"),
        (with_aes(algorithm("1.2.840.113549.1.5.12", &iterations)), "the limit is"),
        (with_aes(algorithm("1.2.840.113549.1.5.12", &[5, 0])), "parameters"),
        (with_aes(algorithm("1.3.9999.1", &[])), "1.3.9999.1"),
        (pbes2(&pbkdf2(&[7; 8], &[]), camellia, &[7; 16]), camellia),
        (pbes2(&pbkdf2(&[7; 8], &[]), "1.2.840.113549.3.7", &[7; 3]), "parameters"),
        (algorithm("1.2.840.113549.1.5.3", &iterations), "pbeWithMD5AndDES-CBC"),
    ] {
        sandbox.write("locked", encrypted_key(&scheme, &[0; 144]));
        // No passphrase is given, since none may be asked for.
        let outcome = sandbox.refuses("sign --key locked a", found);
        assert_eq!(
            outcome.stderr.contains("-provider legacy"),
            found.starts_with("pbe"),
            "{found}"
        );
    }
}
