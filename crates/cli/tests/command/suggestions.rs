//! Runs each command line that a message suggests, as it is printed.

use std::io::Write;
use std::process::Stdio;

use crate::sandbox::{Outcome, Sandbox};

/// A name that a shell would split and expand.
const OLD: &str = "it's $old";

/// Runs `script` with no terminal, so that OpenSSL takes the answers to its prompts from `answers`.
#[track_caller]
fn run(sandbox: &Sandbox, status: i32, script: &str, answers: &str) -> Outcome {
    let mut shell = sandbox.shell(r#"setsid -w sh -c "$SCRIPT""#);
    let mut child =
        shell.env("SCRIPT", script).env("OLD", OLD).stdin(Stdio::piped()).spawn().unwrap();
    // A script that asks nothing may have ended already.
    let _ = child.stdin.take().unwrap().write_all(answers.as_bytes());
    Outcome::expect(status, script, child.wait_with_output().unwrap())
}

/// The rest of the message's line that has `start`, from there on.
#[track_caller]
fn suggested<'a>(outcome: &'a Outcome, start: &str) -> &'a str {
    let message = &outcome.says(start).stderr;
    message[message.find(start).unwrap()..].lines().next().unwrap()
}

#[test]
#[ignore = "needs OpenSSL 3 with its legacy provider, ssh-keygen and setsid"]
fn suggested_conversions_give_a_file_that_is_read() {
    let sandbox = Sandbox::without_key();
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox.write("my phrase", "correct horse\n");
    run(&sandbox, 0, "openssl req -x509 -key e.key -subj /CN=test -out certificate", "");
    let (legacy, locked) =
        ("-provider legacy -provider default", "-in e.key -passout 'file:my phrase'");
    let pubkey =
        |name: &str| format!(r#"tatu pubkey --passphrase-file 'my phrase' --key "$OLD"{name}"#);
    for (make, found, start) in [
        (
            format!("openssl pkcs8 -topk8 -v1 PBE-MD5-DES {legacy} {locked}"),
            "1.2.840.113549.1.5.3",
            "openssl",
        ),
        (
            format!("openssl pkcs8 -topk8 -v1 PBE-SHA1-3DES -outform DER {locked}"),
            "1.2.840.113549.1.12.1.3",
            "openssl",
        ),
        (format!("openssl ec -aes128 {locked}"), "DEK-Info", "openssl"),
        (
            "openssl pkcs12 -export -inkey e.key -in certificate -passout 'file:my phrase'".into(),
            "PKCS#12",
            "openssl",
        ),
        ("openssl crl2pkcs7 -nocrl -certfile certificate".into(), "PKCS#7", "openssl"),
        ("openssl crl2pkcs7 -nocrl -certfile certificate -outform DER".into(), "PKCS#7", "openssl"),
        ("openssl req -new -key e.key -subj /CN=test".into(), "certificate request", "openssl"),
        (
            "openssl req -new -key e.key -subj /CN=test -outform DER".into(),
            "certificate request",
            "openssl",
        ),
        ("ssh-keygen -y -f e.key".into(), "OpenSSH", "ssh-keygen"),
        ("cp e.key ssh && ssh-keygen -q -p -N '' -f ssh >&2 && cat ssh".into(), "OpenSSH", "cp "),
    ] {
        run(&sandbox, 0, &format!(r#"rm -f "$OLD"*; umask 077; {{ {make}; }} >"$OLD""#), "");
        // The suggestion depends on whether a passphrase's file is known.
        for command in [pubkey(""), r#"rm "$OLD.new"; tatu pubkey --key "$OLD""#.into()] {
            let refusal = run(&sandbox, 2, &command, "");
            run(&sandbox, 0, suggested(refusal.says(found), start), &"correct horse\n".repeat(3));
            let converted = run(&sandbox, 0, &pubkey(".new"), "");
            assert_eq!(converted.stdout, sandbox.read("e.pub"), "{make}");
        }
        // A second conversion must not replace the first.
        run(&sandbox, 2, &pubkey(""), "").says(".new.new");
    }
}

#[test]
#[ignore = "needs setsid"]
fn suggested_repairs_work() {
    let sandbox = Sandbox::without_key();
    let keygen = r#"tatu keygen --alg P-256 --out "$OLD""#;
    let public =
        run(&sandbox, 0, &format!(r#"{keygen} && cat "$OLD.pub" && rm "$OLD.pub""#), "").stdout;
    assert_eq!(
        run(&sandbox, 0, suggested(&run(&sandbox, 2, keygen, ""), "tatu pubkey"), "").stdout,
        public
    );

    let info = r#"tatu info "$OLD.key""#;
    let warning = run(&sandbox, 0, &format!(r#"chmod 644 "$OLD.key" && {info}"#), "");
    run(&sandbox, 0, suggested(&warning, "chmod"), "");
    assert_eq!(run(&sandbox, 0, info, "").stderr, "");

    sandbox.write(OLD, crate::keys::foreign_key(&sandbox));
    let refusal = run(&sandbox, 2, r#"tatu sign --key "$OLD" a"#, "");
    run(&sandbox, 0, suggested(&refusal, "tatu xmss import"), "");
    assert_eq!(sandbox.read("PREFIX.pub"), sandbox.read("apart/seeded.pub"));
}
