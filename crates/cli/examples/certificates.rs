//! With `x509-cert`, makes a self-signed LMS root and a self-signed XMSS root, and has each issue a
//! certificate for a firmware signer. It checks all four, and writes them to a folder if one is named:
//!
//! `cargo run -p tatu --example certificates -- FOLDER`
//!
//! A real root would live in a `FileStore`. These keys are forgotten at the end, and so is their state.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use getrandom::SysRng;
use tatu_lms::hazmat::MemoryStore;
use tatu_lms::signature::{Keypair, Signer, Verifier};
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::pem::LineEnding;
use x509_cert::der::{Encode, EncodePem};
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, KeyUsage, KeyUsages, SubjectKeyIdentifier,
};
use x509_cert::ext::{Extension, ToExtension};
use x509_cert::name::Name;
use x509_cert::spki::{
    DynSignatureAlgorithmIdentifier, EncodePublicKey, SignatureBitStringEncoding,
    SubjectPublicKeyInfo, SubjectPublicKeyInfoRef,
};
use x509_cert::time::Validity;
use x509_cert::{TbsCertificate, builder};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let options = tatu_lms::Options::new();
    let lms_key =
        || tatu_lms::SigningKey::generate("LMS-SHA256_M32_H5_W8".parse()?, &mut SysRng, &options);
    let xmss_key =
        tatu_xmss::SigningKey::generate("XMSS-SHA2_10_256".parse()?, &mut SysRng, &options)?;
    let lms_root = tatu_lms::Signer::new(lms_key()?, MemoryStore::new(0..32), options.clone());
    let xmss_root = tatu_xmss::Signer::new(xmss_key, MemoryStore::new(0..1024), options.clone());

    let firmware_key = lms_key()?;
    make_chain::<_, tatu_lms::Signature>("lms", &lms_root, firmware_key.verifying_key())?;
    make_chain::<_, tatu_xmss::Signature>("xmss", &xmss_root, firmware_key.verifying_key())
}

fn make_chain<Root, Signature>(
    scheme: &str,
    root: &Root,
    firmware_key: &impl EncodePublicKey,
) -> Result
where
    Root: Signer<Signature> + Keypair + DynSignatureAlgorithmIdentifier,
    Root::VerifyingKey: EncodePublicKey + Verifier<Vec<u8>>,
    Signature: SignatureBitStringEncoding,
{
    let name = |role: &str| format!("CN=Example {scheme} {role},O=Example").parse::<Name>();
    let keys = [
        (1u32, "root", SubjectPublicKeyInfo::from_key(&root.verifying_key())?),
        (2, "signer", SubjectPublicKeyInfo::from_key(firmware_key)?),
    ];
    for (serial, role, key) in keys {
        let profile = Profile { issuer: name("root")?, subject: name(role)? };
        let validity = Validity::from_now(Duration::from_secs(365 * 86_400))?;
        let certificate =
            CertificateBuilder::new(profile, serial.into(), validity, key)?.build(root)?;

        let signature = certificate.signature().raw_bytes().to_vec();
        root.verifying_key().verify(&certificate.tbs_certificate().to_der()?, &signature)?;
        println!("{}, issued by {}", name(role)?, name("root")?);
        if let Some(folder) = std::env::args_os().nth(1) {
            let path = Path::new(&folder).join(format!("{scheme}-{role}.pem"));
            std::fs::write(path, certificate.to_pem(LineEnding::LF)?)?;
        }
    }
    Ok(())
}

/// A certificate for signing certificates if it is self-signed, and otherwise one for signing data.
struct Profile {
    issuer: Name,
    subject: Name,
}

impl BuilderProfile for Profile {
    fn get_issuer(&self, _: &Name) -> Name {
        self.issuer.clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        key: SubjectPublicKeyInfoRef<'_>,
        issuer_key: SubjectPublicKeyInfoRef<'_>,
        _: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        let ca = self.issuer == self.subject;
        let usage = if ca { KeyUsages::KeyCertSign } else { KeyUsages::DigitalSignature };
        Ok(vec![
            BasicConstraints { ca, path_len_constraint: None }.to_extension(&self.subject, &[])?,
            KeyUsage(usage.into()).to_extension(&self.subject, &[])?,
            SubjectKeyIdentifier::try_from(key)?.to_extension(&self.subject, &[])?,
            AuthorityKeyIdentifier::try_from(issuer_key)?.to_extension(&self.subject, &[])?,
        ])
    }
}
