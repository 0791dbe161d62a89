//! Passphrases that are typed on a terminal.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::sandbox::Sandbox;

/// Runs the shell command `line` on a terminal, and types an answer at each prompt. Returns the exit
/// status, and what the terminal showed after the last answer.
fn converse(sandbox: &Sandbox, line: &str, answers: &[&[u8]]) -> (Option<i32>, String) {
    let mut script = sandbox.shell(r#"script -qec "$LINE" /dev/null"#);
    let mut child = script.env("LINE", line).stdin(Stdio::piped()).spawn().unwrap();
    let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    for answer in answers {
        let mut shown = Vec::new();
        while !shown.ends_with(b": ") {
            shown.push(0);
            screen.read_exact(shown.last_chunk_mut::<1>().unwrap()).unwrap();
        }
        keys.write_all(&[answer, &b"\n"[..]].concat()).unwrap();
    }
    let mut rest = Vec::new();
    screen.read_to_end(&mut rest).unwrap();
    (child.wait().unwrap().code(), String::from_utf8_lossy(&rest).into())
}

#[test]
#[ignore = "needs `script` from util-linux"]
fn a_terminal_is_asked() {
    let sandbox = Sandbox::without_key();
    let (keygen, right) = ("tatu keygen --alg P-256 --out e --encrypt", "é um".as_bytes());
    assert_eq!(converse(&sandbox, keygen, &[right, b"two"]).0, Some(2));
    assert_eq!(converse(&sandbox, keygen, &[right, right]).0, Some(0));
    assert_eq!(converse(&sandbox, "tatu sign --key e.key a", &[b"two"]).0, Some(2));
    assert_eq!(converse(&sandbox, "tatu sign --key e.key a", &[right]).0, Some(0));
    sandbox.pipe(0, "pubkey --key e.key --passphrase-file -", right);
}

#[test]
#[ignore = "needs `script` from util-linux"]
fn a_terminal_without_utf8_sets_no_passphrase_but_opens_its_older_keys() {
    let sandbox = Sandbox::without_key();
    // A Russian word in CP1251, and a Portuguese one in Latin-1.
    let (russian, portuguese) = (b"\xea\xeb\xfe\xf7 1", b"a\xe7\xe3o 1");
    for typed in [russian, portuguese] {
        let (status, screen) =
            converse(&sandbox, "tatu keygen --alg P-256 --out e --encrypt", &[typed]);
        assert!(status == Some(2) && screen.contains("does not send UTF-8"), "{screen}");
        assert!(!sandbox.path("e.key").exists());
    }
    // This is what earlier releases made of those keystrokes.
    sandbox.write("altered", "\u{fffd}\u{fffd} 1");
    sandbox.run(0, "keygen --alg P-256 --out e --passphrase-file altered");
    let (status, screen) = converse(&sandbox, "tatu sign --key e.key a", &[russian]);
    assert!(status == Some(0) && screen.contains("other words would open the key"), "{screen}");
}
