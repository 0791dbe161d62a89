//! Does the operation that its argument names, for `count.c` to count, and checks the result.

use std::array;
use std::hint::black_box;
use std::os::unix::process::parent_id;

use tatu_ecc::{P256, ecdh};
use tatu_modmul::{Dynamic, Modulus, Montgomery, Multiplier};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    // The last 128 bits of each result, as Python's integers give them.
    let (result, expected): (_, u128) = match std::env::args().nth(1).as_deref() {
        Some("p256-ecdh") => (p256_ecdh()?, 0x29f771b3_48278171_477df22c_75c0486e),
        Some("pow-2048") => (pow_2048()?, 0x43325b30_2b03e8ea_fa56f184_d6a65081),
        _ => return Err("name p256-ecdh or pow-2048".into()),
    };
    if result.ends_with(&expected.to_be_bytes()) { Ok(()) } else { Err("a wrong result".into()) }
}

/// From the other party's bytes, which are checked, to the shared secret.
fn p256_ecdh() -> Result<Vec<u8>> {
    let ours = ecdh::SecretKey::<P256>::from_bytes(&number::<32>(1))?;
    let theirs = ecdh::SecretKey::<P256>::from_bytes(&number::<32>(2))?;
    let received = theirs.public_key().to_uncompressed_bytes();
    counted(|| {
        let public = ecdh::PublicKey::from_sec1_bytes(black_box(&received))?;
        Ok(ours.agree(&public).as_bytes().to_vec())
    })
}

/// With an exponent as long as the modulus, whose constants are set up beforehand.
fn pow_2048() -> Result<Vec<u8>> {
    let ring = Montgomery::new(Modulus::<Dynamic>::from_be_bytes(&number::<256>(0xc4))?)?;
    let (base, exponent) = (number::<256>(3), number::<256>(0xf1));
    counted(|| Ok(ring.residue(black_box(&base))?.pow(black_box(&exponent)).to_be_bytes()))
}

fn number<const BYTES: usize>(first_byte: usize) -> [u8; BYTES] {
    array::from_fn(|i| (first_byte + 167 * i) as u8)
}

/// Runs `work` once to warm up, and once between the two system calls that the counter waits for.
fn counted<T>(work: impl Fn() -> T) -> T {
    black_box(work());
    black_box(parent_id());
    let result = black_box(work());
    black_box(parent_id());
    result
}
