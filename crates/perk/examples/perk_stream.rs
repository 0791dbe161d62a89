//! Signs a message as it streams by, and verifies it with nothing but the bytes that were sent.
//!
//! `cargo run -p tatu-perk --example perk_stream`

use std::error::Error;
use std::io::{self, Read};

use getrandom::SysRng;
use tatu_perk::{IFast3, SigningKey, VerifyingKey};

/// Stands in for a large file.
fn message() -> impl Read {
    io::repeat(0x5a).take(1 << 20)
}

fn main() -> Result<(), Box<dyn Error>> {
    let key = SigningKey::generate(IFast3, &mut SysRng)?;
    let mut signing = key.sign_stream(&mut SysRng)?;
    io::copy(&mut message(), &mut signing)?;
    let (public, signature) = (key.verifying_key().as_bytes(), signing.finish()?.to_vec());

    let verifier = VerifyingKey::from_bytes(IFast3, public)?;
    let mut verification = verifier.verify_stream(&signature)?;
    io::copy(&mut message(), &mut verification)?;
    verification.finish()?;
    assert!(verifier.verify(b"another message", &signature).is_err());
    println!("Valid: a signature of {} bytes, under a key of {}.", signature.len(), public.len());
    Ok(())
}
