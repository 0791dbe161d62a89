//! What a release with several keys, algorithms and tools needs.

use serde_json::Value;
use sha2::{Digest, Sha256, Sha384};

use crate::formats::{certificate, hex_forms};
use crate::sandbox::{ALG, Sandbox, pem};

#[test]
fn a_digest_stands_for_its_file() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox.run(0, "sign --key e.key a");
    let digest = Sha256::digest(sandbox.read("a")).to_vec();
    for form in hex_forms(&digest).into_iter().chain([digest]) {
        sandbox.write("hash", form);
        sandbox.run(0, "verify --pub e.pub --digest --sig a.sig hash");
    }
    sandbox.run(0, "sign --key e.key --digest hash");
    sandbox.run(0, "verify --pub e.pub --sig hash.sig a");
    sandbox.run(1, "verify --pub e.pub hash");

    sandbox.write("hash", Sha384::digest(sandbox.read("a")));
    sandbox.refuses("sign --key e.key --digest hash", "add --hash sha384");
    sandbox.run(0, "sign --key e.key --digest --hash sha384 hash");
    sandbox.run(0, "verify --pub e.pub --hash sha384 --sig hash.sig a");
    sandbox.refuses("sign --key k.key --digest hash", "--digest is for");
    sandbox.refuses("verify --pub e.pub --pub k.pub --digest hash", "--digest is for");
}

#[test]
fn two_algorithms_sign_one_file_and_either_key_verifies() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "keygen --alg P-256 --out e");
    sandbox.run(0, "sign --key k.key b a");
    sandbox.run(0, "sign --key e.key --suffix .ecdsa a");
    sandbox.run(0, "verify --pub e.pub --pub k.pub a").says("valid signature under k.pub");
    sandbox.run(0, "verify --pub e.pub --pub k.pub --suffix .ecdsa a").says("under e.pub");
    sandbox.run(1, "verify --pub e.pub --pub k.pub --sig a.ecdsa b").says("each of the 2 keys");
    sandbox.write("a.pem", sandbox.read("k.pub"));
    sandbox.refuses("sign --key e.key --suffix .pem a", "a key file");

    sandbox.write("b", "changed");
    let output = sandbox.run(2, "verify --json --pub e.pub --pub k.pub a b absent").stdout;
    let lines = output.trim_ascii().split(|&byte| byte == b'\n');
    let objects: Vec<Value> = lines.map(|line| serde_json::from_slice(line).unwrap()).collect();
    let field = |name| Vec::from_iter(objects.iter().map(|object| object[name].clone()));
    assert_eq!(field("file"), ["a", "b", "absent"]);
    assert_eq!(field("valid"), [true, false, false]);
    assert_eq!(objects[0]["fingerprint"], sandbox.info("k.pub")["fingerprint"]);
    assert_eq!(objects[0]["index"], 1);
}

#[test]
fn pubkey_converts_public_keys_and_certificates() {
    let sandbox = Sandbox::new();
    let spki = sandbox.run(0, "pubkey --key k.pub --format der").stdout;
    sandbox.write("certificate", pem("CERTIFICATE", &certificate(&spki, &[])));
    sandbox.write("raw", sandbox.run(0, "pubkey --key k.pub --format raw").stdout);
    for key in ["certificate".into(), format!("raw --alg {ALG}")] {
        assert_eq!(sandbox.run(0, &format!("pubkey --key {key}")).stdout, sandbox.read("k.pub"));
    }
}

#[cfg(unix)]
#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    let name = "x\n\u{1b}[2Kfw:valid\u{202e}";
    sandbox.write(name, "message");
    sandbox.run(0, &format!("keygen --alg {ALG} --out {name}"));
    let backup = sandbox.read(&format!("{name}.key"));
    let mut outcomes = vec![
        sandbox.run(0, &format!("sign --key {name}.key {name}")),
        sandbox.run(0, &format!("verify --pub k.pub --pub {name}.pub {name}")),
        sandbox.run(1, &format!("verify --pub k.pub {name}")),
        sandbox.run(2, &format!("verify --pub {name} {name}")),
        sandbox.run(2, &format!("sign --key k.key {name}{name}")),
        sandbox.run(2, &format!("keygen --alg {ALG} --out {name}")),
        sandbox.run(2, &format!("keygen --alg {name} --out n")),
        sandbox.run(2, &format!("info a {name}")),
        sandbox.run(0, &format!("info {name}.key")),
        sandbox.run(0, &format!("xmss audit --pub {name}.pub --log {name}.key.log {name}")),
    ];
    sandbox.write(&format!("{name}.key"), backup);
    let refusal = sandbox.run(2, &format!("sign --key {name}.key a"));
    let line = format!("'{}' {}", env!("CARGO_BIN_EXE_tatu"), refusal.proposal());
    let mut shell = std::process::Command::new("bash");
    assert!(
        shell.args(["-c", &line]).current_dir(sandbox.path("")).output().unwrap().status.success()
    );
    assert_eq!(sandbox.info(&format!("{name}.key"))["next_index"], 1);

    outcomes.push(refusal);
    for outcome in outcomes {
        let text = String::from_utf8(outcome.stdout).unwrap() + &outcome.stderr;
        assert!(!text.contains(['\u{1b}', '\u{202e}']) && !text.contains("x\n"), "{text:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs `prlimit` from util-linux"]
fn everything_works_where_no_thread_may_start() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let sandbox = Sandbox::new();
    let folder = sandbox.path("");
    // The limit does not bind root, so another user must be able to reach the program.
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777)).unwrap();
    assert!(
        Command::new("cp").arg(env!("CARGO_BIN_EXE_tatu")).arg(&folder).status().unwrap().success()
    );
    let run = |status, line: &str| {
        let mut command = Command::new("prlimit");
        command.args(["--nproc=1", "./tatu"]).args(line.split(' ')).current_dir(&folder);
        if folder.metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        crate::sandbox::Outcome::expect(status, line, command.output().unwrap())
    };
    run(2, "--threads 2 algs").says("cannot start 2 threads");
    sandbox.write("long", vec![7; 3 << 20]);
    for (number, alg) in ["XMSS-SHA2_10_256", "PERK-I-fast3", "P-256"].iter().enumerate() {
        run(0, &format!("keygen --alg {alg} --out {number}"));
        run(0, &format!("--threads 1 sign --key {number}.key a long"));
        run(0, &format!("verify --pub {number}.pub a long"));
    }
}
