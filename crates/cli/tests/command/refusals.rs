//! Files that the command does not read. Each refusal says what was found, and guesses nothing.

use crate::formats::with_curve_key;
use crate::sandbox::{Outcome, Sandbox, base64, der, oid, pem};

#[track_caller]
fn assert_no_guess(outcome: &Outcome) {
    for guess in ["damaged", "fresh copy", "intact copy"] {
        assert!(!outcome.stderr.contains(guess), "{}", outcome.stderr);
    }
}

#[test]
fn text_that_is_not_read_is_described() {
    let sandbox = with_curve_key();
    for (name, command) in [("e.pub", "verify --pub form a"), ("e.key", "sign --key form b")] {
        let text = sandbox.read_text(name);
        let each_line = |wrap: fn(&str) -> String| text.lines().map(wrap).collect::<String>();
        let utf32 =
            format!("\u{feff}{text}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
        for (form, found) in [
            (text.replace('\n', "&#10;").into_bytes(), "the character '&'"),
            (each_line(|line| format!("\"{line}\\n\"\n")).into(), "the character '\"'"),
            (each_line(|line| format!("# {line}\n")).into(), "the character '#'"),
            (text.replacen("\nM", "\n", 1).into(), "too few base64 digits"),
            (text[..70].into(), "cut short"),
            (
                text.replacen("KEY-----", "KEY\u{2014}", 1).into(),
                " KEY is cut short, or lacks dashes",
            ),
            (b"PK\x03\x04 and so on".into(), "its 14 bytes are not a key"),
            (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), "with a byte-order mark"),
            (utf32, "with a byte-order mark"),
            (pem("PKCS7", &der(0x30, &[])).into(), "PKCS#7"),
            (pem("CERTIFICATE REQUEST", &der(0x30, &[])).into(), "certificate request"),
            (pem("X509 CRL", &der(0x30, &[])).into(), "this X509 CRL"),
            (pem("A\x1b[2K", b"x").into(), r"this A\u{1b}[2K"),
        ] {
            sandbox.write("form", form);
            assert_no_guess(&sandbox.refuses(command, found));
        }
    }
}

#[test]
fn a_foreign_algorithm_is_refused_with_its_oid() {
    let sandbox = Sandbox::without_key();
    let secp256k1 = [oid("1.2.840.10045.2.1"), oid("1.3.132.0.10")].concat();
    for (algorithm, found) in [
        (oid("1.3.101.112"), "1.3.101.112 (id-Ed25519)"),
        // SPHINCS+ from before the standard, and XMSS as Bouncy Castle names it.
        (oid("1.3.9999.6.4.13"), "1.3.9999.6.4.13"),
        (oid("1.3.6.1.4.1.22554.2.2"), "1.3.6.1.4.1.22554.2.2"),
        (secp256k1, "secp256k1, with the OID 1.3.132.0.10"),
    ] {
        let spki = der(0x30, &[&der(0x30, &[&algorithm]), &der(3, &[&[0; 33]])]);
        for form in [pem("PUBLIC KEY", &spki).into(), spki] {
            sandbox.write("form", form);
            assert_no_guess(&sandbox.refuses("info form", found));
        }
    }
}

#[test]
fn another_programs_encryption_is_refused_by_its_label() {
    let sandbox = Sandbox::without_key();
    sandbox.write("form", pem("ENCRYPTED SIGSTORE PRIVATE KEY", br#"{"kdf":{"name":"scrypt"}}"#));
    let outcome = sandbox.refuses("sign --key form a", "ENCRYPTED SIGSTORE PRIVATE KEY");
    assert_no_guess(&outcome);
    assert!(!outcome.stderr.contains("openssl") && !outcome.stderr.contains("botan"));
}

#[test]
fn a_signature_in_a_container_gets_no_verdict() {
    let sandbox = with_curve_key();
    let signed_data = oid("1.2.840.113549.1.7.2");
    let cms = der(0x30, &[&signed_data, &der(0xa0, &[&[0; 700]])]);
    let mail = format!("Content-Type: application/pkcs7-signature\n\n{}\n", base64(&cms));
    for (form, found) in [
        (pem("CMS", &cms).into_bytes(), "CMS or PKCS#7"),
        (base64(&cms).into(), "CMS or PKCS#7"),
        ([&[0x30, 0x80], &signed_data[..], &[0xa0, 0x80]].concat(), "CMS or PKCS#7"),
        (mail.into(), "CMS or PKCS#7"),
        (cms, "CMS or PKCS#7"),
        (pem("SSH SIGNATURE", b"SSHSIG").into(), "labelled SSH SIGNATURE"),
    ] {
        sandbox.write("a.sig", form);
        assert_no_guess(&sandbox.refuses("verify --pub e.pub a", found));
    }
    sandbox.run(0, "sign --key e.key a");
}

#[test]
fn zero_padding_after_a_signature_is_named() {
    let sandbox = with_curve_key();
    sandbox.run(0, "sign --key k.key b");
    for (key, file) in [("e.pub", "a"), ("k.pub", "b")] {
        sandbox.write("padded", [sandbox.read(&format!("{file}.sig")), vec![0; 2]].concat());
        sandbox.run(1, &format!("verify --pub {key} --sig padded {file}")).says("zero padding");
    }
}
