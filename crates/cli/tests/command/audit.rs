//! `tatu xmss audit`.

use serde_json::{Value, json};

use crate::sandbox::{ALG, Sandbox};

fn audit(sandbox: &Sandbox, status: i32, arguments: &str) -> Value {
    let line = format!("xmss audit --json --pub k.pub --log k.key.log {arguments}");
    serde_json::from_slice(&sandbox.run(status, line.trim()).stdout).unwrap()
}

fn range(first: u64, count: u64) -> Value {
    json!({"first": first, "count": count})
}

#[test]
fn a_release_of_an_encrypted_key_and_its_standby_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("secret", "correct horse");
    sandbox.run(0, "passphrase --key k.key --new-passphrase-file secret");
    sandbox.run(0, "sign --key k.key --passphrase-file secret a");
    sandbox.run(0, "xmss split --key k.key --passphrase-file secret --count 10 --out s");
    sandbox.run(0, "xmss advance --key s.key --to 3");
    sandbox.run(0, "sign --key s.key --passphrase-file secret b");
    sandbox.run(0, "xmss advance --key k.key --to 20");

    let file = |name, index| json!({"file": name, "valid": true, "index": index, "logged": true, "problem": null});
    let expected = json!({
        "passed": true,
        "files": [file("a", 0), file("b", 3)],
        "logged_signatures": 2,
        "repeated_indices": [],
        "contested_indices": [],
        "spent_without_signature": [range(1, 2), range(11, 9)],
        "logged_without_file": [],
        "standbys_without_log": [],
        "failing_lines": [],
        "altered_lines": [],
    });
    assert_eq!(audit(&sandbox, 0, "--log s.key.log a b"), expected);
    let text = sandbox.run(0, "xmss audit --pub k.pub --log s.key.log --log k.key.log a b").stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(text.contains("b: index 3, valid and logged") && text.contains("1 to 2, 11 to 19"));

    let partial = audit(&sandbox, 1, "b");
    assert_eq!(partial["files"][0]["logged"], false);
    assert_eq!(partial["standbys_without_log"], json!([range(1, 10)]));
    assert_eq!(partial["logged_without_file"], json!([range(0, 1)]));
}

#[test]
fn an_index_that_signed_twice_fails() {
    let sandbox = Sandbox::new();
    let snapshot = ["k.key", "k.key.log"].map(|name| (name, sandbox.read(name)));
    sandbox.run(0, "sign --key k.key a");
    sandbox.write("first.log", sandbox.read("k.key.log"));
    snapshot.iter().for_each(|(name, content)| sandbox.write(name, content));
    sandbox.vouch_without_seal("k.key", 0);
    sandbox.run(0, "sign --key k.key b");

    audit(&sandbox, 0, "--log k.key.log b b");
    for arguments in ["a b", "a", "--log first.log"] {
        assert_eq!(audit(&sandbox, 1, arguments)["repeated_indices"], json!([0]));
    }
}

#[test]
fn signing_inside_a_range_that_was_handed_over_fails() {
    let sandbox = Sandbox::new();
    let snapshot = ["k.key", "k.key.log"].map(|name| (name, sandbox.read(name)));
    sandbox.run(0, "xmss split --key k.key --count 10 --out s");
    sandbox.write("first.log", sandbox.read("k.key.log"));
    snapshot.iter().for_each(|(name, content)| sandbox.write(name, content));
    sandbox.vouch_without_seal("k.key", 4);
    sandbox.run(0, "sign --key k.key a");

    let report = audit(&sandbox, 1, "--log first.log --log s.key.log a");
    assert_eq!(report["contested_indices"], json!([range(4, 1)]));
    assert_eq!(report["repeated_indices"], json!([]));
}

#[test]
fn changed_files_and_lines_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "sign --key k.key a b");
    let log = sandbox.read_text("k.key.log");
    sandbox.write("k.key.log", log.replace("sign index=1", "sign index=7"));
    let report = audit(&sandbox, 1, "a b");
    assert_eq!(report["failing_lines"], json!([{"log": "k.key.log", "line": 4}]));
    assert_eq!([0, 1].map(|file| &report["files"][file]["logged"]), [true, false]);
    assert_eq!(audit(&sandbox, 1, "a")["altered_lines"], report["failing_lines"]);

    sandbox.write("k.key.log", &log[..log.len() - 5]);
    assert_eq!(audit(&sandbox, 0, "a")["failing_lines"], report["failing_lines"]);
    sandbox.write("k.key.log", format!("\u{feff}{}", log.replace('\n', "\r\n")));
    assert_eq!(audit(&sandbox, 0, "a b")["failing_lines"], json!([]));
    sandbox.write("a", "another message");
    assert_eq!(audit(&sandbox, 1, "a b")["files"][0]["valid"], false);
    assert_eq!(audit(&sandbox, 2, "absent b")["passed"], false);
}

#[test]
fn another_keys_lines_are_no_damage_and_its_log_alone_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run(0, &format!("keygen --alg {ALG} --out other"));
    sandbox.refuses("xmss audit --pub k.pub --log other.key.log", "no intact line of this key");
    sandbox.run(0, "xmss advance --key other.key --to 0 --log k.key.log");
    sandbox.run(0, "sign --key other.key b");
    sandbox.run(0, "sign --key k.key a");
    let report = audit(&sandbox, 0, "a");
    assert_eq!((&report["failing_lines"], &report["logged_signatures"]), (&json!([]), &json!(1)));

    sandbox.write("text", "no log\n".repeat(10_001));
    sandbox.refuses("xmss audit --pub k.pub --log text", "over 10 000");
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox.refuses("xmss audit --pub e.pub --log k.key.log", "has an index or a log");
}
