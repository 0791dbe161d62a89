//! Signs an image as a release server would, and checks it as a bootloader would.

use std::error::Error;

use tatu_slh_dsa::spki::EncodePublicKey;
use tatu_slh_dsa::{Message, Sha2_128s, SigningKey, VerifyingKey, pkcs8::LineEnding};

/// Keeps a signature that this key made for another purpose from passing as a firmware's.
const CONTEXT: &[u8] = b"firmware";

/// This half needs neither a heap nor `std`, and links only the set that it names.
fn is_genuine(raw_key: &[u8], image: &[u8], signature: &[u8]) -> Result<(), tatu_slh_dsa::Error> {
    let key = VerifyingKey::from_bytes(Sha2_128s, raw_key)?;
    let mut verification = key.verify_stream(CONTEXT, signature)?;
    image.chunks(512).for_each(|page| verification.update(page));
    verification.finish()
}

fn main() -> Result<(), Box<dyn Error>> {
    let key = SigningKey::generate(Sha2_128s, &mut getrandom::SysRng)?;
    let public = key.verifying_key();
    print!("{}", public.to_public_key_pem(LineEnding::LF)?);

    let mut image = vec![0x90; 64 << 10];
    let message = Message::new(&image).with_context(CONTEXT)?;
    let signature = key.sign_hedged(&mut getrandom::SysRng, message)?;
    is_genuine(public.as_bytes(), &image, &signature)?;
    println!("a signature of {} bytes is accepted", signature.len());

    image[1000] ^= 1;
    let refusal = is_genuine(public.as_bytes(), &image, &signature).expect_err("a changed image");
    println!("with one bit of the image changed: {refusal}");
    Ok(())
}
