//! Issues a self-signed root certificate with `x509-cert`, checks its signature, and prints it.
//!
//! `cargo run -p tatu-ecc --example certificate | openssl x509 -text`

use std::error::Error;
use std::time::Duration;

use getrandom::SysRng;
use tatu_ecc::P256;
use tatu_ecc::ecdsa::{DerSignature, SigningKey};
use x509_cert::builder::profile::cabf::Root;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::pem::LineEnding;
use x509_cert::der::{Encode, EncodePem};
use x509_cert::spki::SubjectPublicKeyInfo;
use x509_cert::time::Validity;

fn main() -> Result<(), Box<dyn Error>> {
    let key = SigningKey::<P256>::generate(&mut SysRng)?;
    let builder = CertificateBuilder::new(
        Root::new(false, "CN=Example root,O=Example,C=BR".parse()?)?,
        1u32.into(),
        Validity::from_now(Duration::from_secs(365 * 86_400))?,
        SubjectPublicKeyInfo::from_key(key.public_key())?,
    )?;
    let certificate = builder.build::<_, DerSignature<P256>>(&key)?;

    let signature = DerSignature::from_der(certificate.signature().raw_bytes())?;
    key.public_key().verify(&certificate.tbs_certificate().to_der()?, &signature)?;
    print!("{}", certificate.to_pem(LineEnding::LF)?);
    Ok(())
}
