//! `--digest`: a hash is read in each of its usual forms, and other text is never signed as one.

use sha2::{Digest, Sha224, Sha256, Sha384, Sha512};

use crate::formats::variants;
use crate::sandbox::{Sandbox, base64, hex};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::without_key();
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox
}

#[test]
fn every_form_of_a_hash_signs_the_file() {
    let sandbox = sandbox();
    let digest = Sha256::digest(sandbox.read("a"));
    let (digits, grouped) = (hex(&digest), Vec::from_iter(digest.chunks(1).map(hex)).join(" "));
    let mut forms = variants(&format!("{digits}  relatório (final).bin\n"));
    forms.push(digest.to_vec());
    forms.extend(
        [
            digits.to_uppercase(),
            format!("{digits} *a\n"),
            format!("{digits}  abcd\n"),
            format!("\\{digits}  line\\nbreak\n"),
            format!("SHA256 (a) = {digits}\n"),
            format!("SHA2-256(a)= {digits}\n"),
            format!("{}\n{}\n", &digits[..60], &digits[60..]),
            grouped,
            base64(&digest) + "\r\n",
        ]
        .map(String::into_bytes),
    );
    for form in forms {
        sandbox.write("hash", &form);
        sandbox.run(0, "sign --key e.key --digest --out a.sig hash");
        sandbox.run(0, "verify --pub e.pub a");
    }
    sandbox.run(0, "verify --pub e.pub --digest --sig a.sig hash");

    sandbox.write("hash", base64(&Sha384::digest(sandbox.read("a"))));
    sandbox.run(0, "sign --key e.key --digest --hash sha384 --out a.sig hash");
    sandbox.run(0, "verify --pub e.pub --hash sha384 a");
}

#[test]
fn text_whose_length_fits_is_not_a_raw_hash() {
    let sandbox = sandbox();
    sandbox.run(0, "sign --key e.key a");
    let (md5, sha256) = ("0123456789abcdef".repeat(2), hex(&Sha256::digest("x")));
    for (content, hash, found) in [
        (base64(&Sha384::digest("x")).into_bytes(), "sha512", "48 bytes (in base64)"),
        (md5.clone().into(), "sha256", "16 bytes (in hex)"),
        (sha256.clone().into(), "sha512", "add --hash sha256"),
        // As base64, this would be 48 bytes.
        (sha256.clone().into(), "sha384", "32 bytes (in hex)"),
        (format!("{md5}  firmwarebin").into(), "sha256", "16 bytes (in hex)"),
        (format!("{}  deadbeef", hex(&Sha224::digest("x"))).into(), "sha256", "28 bytes (in hex)"),
        (format!("{sha256}  a\n{sha256}  b\n").into(), "sha256", "other text"),
        (format!("SHA3-256(a)= {sha256}\n").into(), "sha256", "other text"),
        ("sha256sum: a: No such file here\n".into(), "sha256", "other text"),
        ("arquivo não encontrado, então\n".into(), "sha256", "other text"),
        (md5.encode_utf16().flat_map(u16::to_le_bytes).collect(), "sha512", "other text"),
        (Sha512::digest("x").to_vec(), "sha256", "64 bytes (raw)"),
        (Vec::new(), "sha256", "0 bytes"),
    ] {
        sandbox.write("hash", content);
        sandbox.refuses(&format!("sign --key e.key --digest --hash {hash} hash"), found);
        sandbox
            .refuses(&format!("verify --pub e.pub --sig a.sig --digest --hash {hash} hash"), found);
    }
}
