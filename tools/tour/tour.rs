//! A short tour of the crates on a real file: `cargo run --release --example tour [FILE]`.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use tatu_ecc::sha2::{Digest, Sha256};
use tatu_ecc::signature::RandomizedSigner;
use tatu_ecc::{P256, P384, batch, ecdh, ecdsa};
use tatu_lowmc::{Keys, Lowmc128_128_20};
use tatu_modmul::{Dynamic, Modulus, Montgomery, Multiplier};
use tatu_simd_util::Backend;
use tatu_slh_dsa::Message;
use tatu_xmss::file::FileStore;
use tatu_xmss::{Options, ParameterSet, SigningKey, Strategy};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let readme = concat!(env!("CARGO_MANIFEST_DIR"), "/../../README.md");
    match tour(env::args_os().nth(1).map_or(readme.into(), PathBuf::from)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn tour(path: PathBuf) -> Result<()> {
    let path = path.canonicalize().unwrap_or(path);
    let message = fs::read(&path).map_err(|error| format!("{path:?}: {error}"))?;
    println!("file: {path:?} ({} bytes)", message.len());
    simd_util();
    xmss(&message)?;
    lms(&message)?;
    slh_dsa(&message)?;
    perk(&message)?;
    lowmc(&message)?;
    picnic(&message)?;
    modmul(&message)?;
    ecc(&message)
}

fn simd_util() {
    let all: Vec<_> = Backend::all().map(Backend::name).collect();
    println!("backend: {} (this CPU has {})", Backend::detect(), all.join(", "));
}

fn xmss(message: &[u8]) -> Result<()> {
    let set: ParameterSet = "XMSS-SHA2_10_256".parse()?;
    println!("\n{set}: a throwaway key for {} signatures", set.capacity());
    let options = Options::new().parallel(Strategy::Ots);
    let key = timed("generate", || SigningKey::generate(set, &mut getrandom::SysRng, &options))?;
    let public_key = key.verifying_key().clone();

    // A key signs only through a store, which saves each index before it is used.
    let folder = tempfile::tempdir()?;
    let signer = FileStore::create(folder.path().join("tour.key"), key, None)?.signer(options)?;
    signer.prepare()?;
    let signature = timed("sign, with the disk syncs", || signer.sign(message))?;
    show_verdicts(message, signature.as_bytes(), |message, signature| {
        public_key.verify(message, signature)
    })
}

fn lms(message: &[u8]) -> Result<()> {
    let set: tatu_lms::ParameterSet = "LMS-SHA256_M24_H10_W4".parse()?;
    println!("\n{set}: the same kind of key, which takes fewer hashes");
    let (options, rng) = (Options::new().parallel(Strategy::Ots), &mut getrandom::SysRng);
    let key = timed("generate", || tatu_lms::SigningKey::generate(set, rng, &options))?;
    // An index in memory is safe only for a key that is thrown away with it.
    let signer = tatu_lms::Signer::new(key, tatu_lms::hazmat::MemoryStore::new(0..1), options);
    let signature = timed("sign", || signer.sign(message))?;
    show_verdicts(message, &signature, |message, signature| {
        signer.verifying_key().verify(message, signature)
    })
}

fn slh_dsa(message: &[u8]) -> Result<()> {
    let (set, rng) = (tatu_slh_dsa::ParameterSet::Sha2_128s, &mut getrandom::SysRng);
    println!("\n{set}: hash-based too, but with no state, and with slower and longer signatures");
    let options = tatu_slh_dsa::Options::new().parallel();
    let key = timed("generate", || tatu_slh_dsa::SigningKey::generate_with(set, rng, options))?;
    let signature = timed("sign", || key.sign_hedged(rng, Message::new(message)))?;
    show_verdicts(message, signature.as_ref(), |message, signature| {
        key.verifying_key().verify_message(Message::new(message), signature)
    })
}

fn perk(message: &[u8]) -> Result<()> {
    let set: tatu_perk::ParameterSet = "PERK-I-fast3".parse()?;
    println!("\n{set}: a key without state, for any number of signatures; not a standard");
    let key = timed("generate", || tatu_perk::SigningKey::generate(set, &mut getrandom::SysRng))?;
    let signature = timed("sign", || key.sign(&mut getrandom::SysRng, message))?;
    show_verdicts(message, signature.as_bytes(), |message, signature| {
        key.verifying_key().verify(message, signature)
    })
}

fn lowmc(message: &[u8]) -> Result<()> {
    println!("\nLowMC-128-128-20: a research cipher, safe for one block per key only");
    let instance = timed("generate the matrices", Lowmc128_128_20::instance);
    let mut plaintext = message[..message.len().min(1 << 14)].to_vec();
    plaintext.resize(plaintext.len().next_multiple_of(16), 0);
    let mut keys = vec![0; plaintext.len()];
    getrandom::fill(&mut keys)?;

    let mut blocks = plaintext.clone();
    timed("encrypt, with table setup", || instance.encrypt(Keys::PerBlock(&keys), &mut blocks))?;
    timed("decrypt, with table setup", || instance.decrypt(Keys::PerBlock(&keys), &mut blocks))?;
    if blocks != plaintext {
        return Err("decryption did not restore the blocks".into());
    }
    println!("  the file's first {} blocks came back, each under its own key", blocks.len() / 16);
    Ok(())
}

fn picnic(message: &[u8]) -> Result<()> {
    let (set, rng) = (tatu_picnic::ParameterSet::L1Fs, &mut getrandom::SysRng);
    println!("\n{set}: a proof that the signer knows a key of that cipher; not a standard");
    let key = timed("generate", || tatu_picnic::SigningKey::generate(set, rng))?;
    let signature = timed("sign", || key.sign_hedged(rng, message))?;
    show_verdicts(message, &signature, |message, signature| {
        key.verifying_key().verify_message(message, signature)
    })
}

fn modmul(message: &[u8]) -> Result<()> {
    // 4423 ones: a Mersenne prime.
    let mut prime = [0xff; 553];
    prime[0] = 0x7f;
    let field = Montgomery::new(Modulus::<Dynamic>::from_be_bytes(&prime)?)?;
    let kernel = field.modulus().kernel_name();
    println!("\nArithmetic modulo the prime p = 2^4423 - 1, with the {kernel} kernel");
    let x = timed("read the file as a number x", || field.reduce(message));
    if timed("raise x to the power p", || x.pow(&prime)) != x {
        return Err("x^p is not x".into());
    }
    println!("  x^p = x, as Fermat's little theorem says");
    match timed("invert x", || x.invert()) {
        Some(inverse) if &inverse * &x == field.one() => println!("  x times its inverse is 1"),
        None if x == field.zero() => println!("  x is 0, which has no inverse"),
        _ => return Err("the inverse of x is wrong".into()),
    }
    Ok(())
}

fn ecc(message: &[u8]) -> Result<()> {
    let rng = &mut getrandom::SysRng;
    println!("\nECDSA on P-256, with the key as PEM and the signature as DER");
    let key = timed("generate", || ecdsa::SigningKey::<P256>::generate(rng))?;
    let signature: ecdsa::DerSignature<P256> =
        timed("sign", || key.try_sign_with_rng(rng, message))?;
    let public_key = ecdsa::VerifyingKey::<P256>::from_pem(key.public_key().to_pem())?;
    show_verdicts(message, signature.as_bytes(), |message, signature| {
        public_key.verify_hash(&Sha256::digest(message), &ecdsa::Signature::from_der(signature)?)
    })?;

    println!("\nA batch of 64 on P-256, each item with its own key and in its own vector lane");
    let options = batch::Options::new();
    let hashes: Vec<_> = (0..64u8)
        .map(|item| Sha256::new_with_prefix([item]).chain_update(message).finalize())
        .collect();
    let keys: Vec<ecdsa::SigningKey<P256>> =
        timed("generate", || batch::generate(64, rng, options))?;
    let signatures = timed("sign", || batch::sign_hashes::<_, Sha256>(&keys, &hashes, options))?;
    let keys: Vec<_> = keys.iter().map(ecdsa::SigningKey::public_key).collect();
    timed("verify", || batch::verify_hashes(&keys, &hashes, &signatures, options))?.all()?;
    let mut items = keys.iter().zip(&hashes).zip(&signatures);
    timed("verify one by one", || {
        items.try_for_each(|((key, hash), it)| key.verify_hash(hash, it))
    })?;
    let keys: Vec<ecdh::SecretKey<P256>> = batch::generate(64, rng, options)?;
    let peers: Vec<_> = keys.iter().rev().map(ecdh::SecretKey::public_key).collect();
    let secrets = timed("agree", || batch::agree(&keys, &peers, options))?;
    if secrets[0].as_bytes() != secrets[63].as_bytes() {
        return Err("the two sides of a pair have different secrets".into());
    }

    println!("\nECDH on P-384, between a reusable key and an ephemeral one");
    let server = timed("generate", || ecdh::SecretKey::<P384>::generate(rng))?;
    let client = ecdh::EphemeralKey::generate(rng)?;
    let at_server = timed("agree", || server.agree(client.public_key()));
    if client.agree(server.public_key()).as_bytes() != at_server.as_bytes() {
        return Err("the two sides have different secrets".into());
    }
    println!("  both sides have the same {} bytes", at_server.as_bytes().len());
    Ok(())
}

fn show_verdicts<E: Error + 'static>(
    message: &[u8],
    signature: &[u8],
    verify: impl Fn(&[u8], &[u8]) -> std::result::Result<(), E>,
) -> Result<()> {
    timed("verify", || verify(message, signature))?;
    println!("  the signature of {} bytes is valid", signature.len());
    match verify(&with_one_byte_changed(message), signature) {
        Ok(()) => return Err("a changed file was accepted".into()),
        Err(error) => println!("  with one byte changed, the file is refused: {error}"),
    }
    Ok(())
}

fn timed<T>(step: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("  {step:<28}{:>10.3} ms", start.elapsed().as_secs_f64() * 1e3);
    result
}

fn with_one_byte_changed(message: &[u8]) -> Vec<u8> {
    let mut changed = message.to_vec();
    match changed.first_mut() {
        Some(byte) => *byte ^= 1,
        None => changed.push(0),
    }
    changed
}
