//! Keys and signatures as other tools hand them over: each loads, or its wrapping is named.

use crate::formats::certificate;
use crate::sandbox::{Sandbox, base64, der, hex, pem};

fn with_curve_key() -> Sandbox {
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

#[test]
fn other_wrappings_are_named_and_never_called_damaged() {
    let sandbox = with_curve_key();
    for (name, command) in [("e.pub", "verify --pub form a"), ("e.key", "sign --key form b")] {
        let text = sandbox.read_text(name);
        let body: String = text.lines().filter(|line| !line.starts_with('-')).collect();
        let each_line = |wrap: fn(&str) -> String| text.lines().map(wrap).collect::<String>();
        for (form, wrapping) in [
            (text.replace(' ', "%20").replace('\n', "%0A"), "URL encoding"),
            (text.replace('\n', "&#10;"), "XML"),
            (each_line(|line| format!("\"{line}\\n\"\n")), "quotes"),
            (each_line(|line| format!("# {line}\n")), "comment marks"),
            (format!("{{\"key\": \"{body}\"}}"), "JSON"),
            (format!("KEY={body}"), "NAME=VALUE"),
            ("unsigned char key[] = {0x30, 0x76};".into(), "source code"),
            ("PK\x03\x04 and so on".into(), "zip"),
            (pem("PKCS7", &der(0x30, &[])), "PKCS#7"),
            (pem("CERTIFICATE REQUEST", &der(0x30, &[])), "certificate request"),
        ] {
            sandbox.write("form", form);
            assert!(!sandbox.refuses(command, wrapping).stderr.contains("damaged"));
        }
    }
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
