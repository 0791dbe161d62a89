//! A user's program, built outside the workspace. Its time is for comparing with `ecc/P-256/ecdh`.

use std::time::Instant;

use tatu_ecc::{Error, P256, ecdh};

fn main() -> Result<(), Error> {
    let ours = ecdh::SecretKey::<P256>::from_bytes(&[1; 32])?;
    let theirs = ecdh::SecretKey::<P256>::from_bytes(&[2; 32])?;
    let (received, expected) =
        (theirs.public_key().to_uncompressed_bytes(), theirs.agree(ours.public_key()));
    let mut times = Vec::new();
    for _ in 0..5000 {
        let start = Instant::now();
        let secret = ours.agree(&ecdh::PublicKey::from_sec1_bytes(&received)?);
        times.push(start.elapsed());
        assert_eq!(secret.as_bytes(), expected.as_bytes());
    }
    println!("P-256 ECDH in {:?}", times.iter().min().expect("it ran"));
    Ok(())
}
