//! Signs and verifies in every set that may sign, and shows what that gives.
//!
//! `cargo run -p tatu-picnic --example picnic_sets`

use getrandom::SysRng;
use tatu_picnic::{Error, ParameterSet, SigningKey, VerifyingKey};

fn main() -> Result<(), Error> {
    for set in ParameterSet::all() {
        let key = match SigningKey::generate(set, &mut SysRng) {
            Err(refusal @ Error::VerifyOnly) => {
                println!("{set:14}  {refusal}");
                continue;
            }
            key => key?,
        };
        let (public, signature) =
            (key.verifying_key().as_bytes(), key.sign_hedged(&mut SysRng, b"hello")?);

        // The other side needs nothing but the bytes.
        let verifier = VerifyingKey::from_bytes(set, public)?;
        verifier.verify_message(b"hello", &signature)?;
        assert_eq!(verifier.verify_message(b"hallo", &signature), Err(Error::InvalidSignature));
        println!(
            "{set:14}  {:6} bytes of signature, under a key of {}",
            signature.len(),
            public.len()
        );
    }
    Ok(())
}
