//! Keys, seeds and signatures in every form that is read.

use crate::sandbox::{ALG, Sandbox, base64, der, hex, pem};

/// `text` as editors, shells and mail leave it.
pub(crate) fn variants(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let quoted: String = text.lines().map(|line| format!("> {line}  \n")).collect();
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\u{a0}").into(),
        quoted.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

fn wrap(text: &str, width: usize, separator: &str) -> String {
    let lines = text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap());
    lines.collect::<Vec<_>>().join(separator)
}

pub(crate) fn hex_forms(bytes: &[u8]) -> Vec<Vec<u8>> {
    let digits = hex(bytes);
    let mut forms = variants(&wrap(&digits.to_uppercase(), 61, "\n"));
    forms.extend([format!("0x{digits}\n").into(), wrap(&digits, 2, ":").into()]);
    forms
}

pub(crate) fn certificate(spki: &[u8], version: &[u8]) -> Vec<u8> {
    let empty = der(0x30, &[]);
    let tbs = der(0x30, &[version, &[2, 1, 7], &empty, &empty, &empty, &empty, spki]);
    der(0x30, &[&tbs, &empty, &der(3, &[&[0; 300]])])
}

#[test]
fn signatures_read_the_same_in_every_form() {
    let sandbox = Sandbox::new();
    let signature = sandbox.run(0, "sign --key k.key --out - a").stdout;
    let mut forms = hex_forms(&signature);
    forms.extend(variants(&wrap(&base64(&signature), 76, "\n")));
    forms.push(base64(&signature).replace('+', "-").replace('/', "_").replace('=', "").into());
    for form in forms {
        sandbox.write("a.sig", form);
        sandbox.run(0, "verify --pub k.pub a");
    }
}

#[test]
fn public_keys_read_the_same_in_every_form() {
    let sandbox = Sandbox::new();
    let expected = sandbox.info("k.pub");
    let spki = sandbox.run(0, "pubkey --key k.key --format der").stdout;
    let mail = format!("Olá,\n\nthe key:\n{}\n-- \nsent by hand\n", sandbox.read_text("k.pub"));
    let version_3 = certificate(&spki, &[0xa0, 3, 2, 1, 2]);
    let mut forms = variants(&mail);
    forms.push(mail.chars().map(|latin_1| latin_1 as u8).collect());
    forms.push(format!("-----BEGIN FORWARDED MESSAGE-----\n{mail}").into());
    forms.push(pem("CERTIFICATE", &version_3).into());
    forms.extend([base64(&spki).into(), certificate(&spki, &[]), version_3, spki]);
    for form in forms {
        sandbox.write("form", form);
        assert_eq!(sandbox.info("form"), expected);
    }

    let raw = sandbox.run(0, "pubkey --key k.key --format raw").stdout;
    for form in hex_forms(&raw).into_iter().chain([raw]) {
        sandbox.write("form", form);
        assert_eq!(sandbox.info(&format!("--alg {ALG} form")), expected);
    }
    sandbox.refuses("info form", &format!("--alg XMSS-SHA2_16_256 or --alg {ALG}"));
    sandbox.refuses("info --alg XMSSMT-SHA2_20/2_256 form", "--alg says");
}

#[test]
fn seeds_read_the_same_in_every_form() {
    let sandbox = Sandbox::new();
    for (number, form) in hex_forms(&Vec::from_iter(100..196)).iter().enumerate() {
        sandbox.pipe(0, &format!("keygen --alg {ALG} --seed-file - --out v1.{number}"), form);
        assert_eq!(sandbox.read(&format!("v1.{number}.pub")), sandbox.read("v1.0.pub"));
    }
}

#[test]
fn unclear_public_keys_are_refused_by_cause() {
    let sandbox = Sandbox::new();
    sandbox.run(0, &format!("keygen --alg {ALG} --out other"));
    let key = sandbox.read_text("k.pub");
    let ed25519 = der(0x30, &[&der(0x30, &[&[6, 3, 0x2b, 0x65, 0x70]]), &der(3, &[&[0; 33]])]);
    for (content, cause) in [
        (String::new(), "empty"),
        (key[..80].into(), "cut short"),
        (key.clone() + &sandbox.read_text("other.pub"), "holds 2 keys"),
        (pem("PUBLIC KEY", &ed25519), "not supported"),
    ] {
        sandbox.write("form", content);
        sandbox.refuses("info form", cause);
    }
}

#[test]
fn the_verdict_says_that_a_certificate_was_not_checked() {
    let sandbox = with_curve_key();
    let spki = sandbox.run(0, "pubkey --key e.pub --format der").stdout;
    sandbox.write("certificate", pem("CERTIFICATE", &certificate(&spki, &[])));
    let outcome = sandbox.run(0, "verify --json --pub k.pub --pub certificate a");
    outcome.says("valid signature under certificate (only the certificate's key was used");
    assert!(String::from_utf8_lossy(&outcome.stdout).contains(r#""certificate_checked":false"#));
    assert_eq!(sandbox.run(0, "verify --pub e.pub a").stderr, "a: valid signature\n");
    sandbox.write(
        "chain",
        [
            certificate(&spki, &[]),
            certificate(&sandbox.run(0, "pubkey --key k.pub --format der").stdout, &[]),
        ]
        .concat(),
    );
    sandbox.refuses("verify --pub chain a", "holds 2 keys");
}

#[test]
fn a_truncated_certificate_is_no_key() {
    let sandbox = Sandbox::new();
    let whole = certificate(&sandbox.run(0, "pubkey --key k.key --format der").stdout, &[]);
    let line = format!("info --alg {ALG} -");
    sandbox.pipe(0, &line, &whole);
    for length in (0..whole.len()).rev().step_by(11) {
        sandbox.pipe(2, &line, &whole[..length]);
    }
}

/// Also holds the key pair `e` on a curve, and its signature of `a`.
pub(crate) fn with_curve_key() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(0, "keygen --alg P-384 --out e");
    sandbox.run(0, "sign --key e.key a");
    sandbox
}

#[test]
fn escaped_and_encoded_pem_loads() {
    let sandbox = with_curve_key();
    for name in ["e.pub", "e.key", "k.pub"] {
        let (text, expected) = (sandbox.read_text(name), sandbox.info(name));
        let json = serde_json::json!({ "key": text }).to_string();
        for form in [
            text.replace('\n', "\\n"),
            text.replace('\n', "\\r\\n"),
            text.replace('\n', "\\\\n"),
            text.replace('\n', " "),
            json.replace('/', "\\/").replace('+', "\\u002b"),
            format!("KEY=\"{text}\"\n"),
            format!("key: |\n  {}", text.replace('\n', "\n  ")),
            base64(text.as_bytes()),
            hex(text.as_bytes()),
        ] {
            sandbox.write("form", &form);
            assert_eq!(sandbox.info("form"), expected, "{form}");
        }
    }
}

#[test]
fn the_wrappings_of_tokens_and_trust_stores_load() {
    let sandbox = with_curve_key();
    let [spki, point] = ["der", "raw"]
        .map(|to| sandbox.run(0, &format!("pubkey --key e.pub --format {to}")).stdout);
    let trusted = [certificate(&spki, &[]), der(0x30, &[&der(0x30, &[&[6, 1, 42]])])].concat();
    for form in [
        der(4, &[&point]),
        hex(&der(4, &[&point])).into(),
        der(4, &[&spki]),
        [&spki[..], &[0; 40]].concat(),
        pem("TRUSTED CERTIFICATE", &trusted).into(),
        trusted,
    ] {
        sandbox.write("form", form);
        sandbox.run(0, "verify --pub form --alg P-384 a");
    }
}
