//! A client and a server agree on a secret, and the server signs the exchange with its identity key.
//!
//! `cargo run -p tatu-ecc --example handshake`

use std::error::Error;

use getrandom::SysRng;
use tatu_ecc::signature::Signer;
use tatu_ecc::{P256, ecdh, ecdsa};

fn main() -> Result<(), Box<dyn Error>> {
    let identity = ecdsa::SigningKey::<P256>::generate(&mut SysRng)?;
    let trusted = identity.public_key().clone();

    let client = ecdh::EphemeralKey::<P256>::generate(&mut SysRng)?;
    let hello = client.public_key().to_compressed_bytes();

    let server = ecdh::EphemeralKey::<P256>::generate(&mut SysRng)?;
    let reply = server.public_key().to_compressed_bytes();
    let transcript = [&hello[..], &reply[..]].concat();
    let signature: ecdsa::Signature<P256> = identity.sign(&transcript);
    let proof = signature.to_bytes();
    let at_server = server.agree(&ecdh::PublicKey::from_sec1_bytes(&hello)?);

    trusted.verify(&transcript, &ecdsa::Signature::from_bytes(&proof)?)?;
    let at_client = client.agree(&ecdh::PublicKey::from_sec1_bytes(&reply)?);

    // A real protocol passes the secret and the transcript through a key derivation function.
    assert_eq!(at_client.as_bytes(), at_server.as_bytes());
    println!("Agreed on a secret, with {} bytes sent.", transcript.len() + proof.len());
    Ok(())
}
