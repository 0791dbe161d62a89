//! What an output may and may not replace, and outputs that are not files.

use std::fs;
use std::io::{self, Write};

use crate::sandbox::{ALG, Outcome, Sandbox, der, hex, index_of, pem};

#[test]
fn a_signature_replaces_no_key_log_or_input() {
    let sandbox = Sandbox::new();
    sandbox.run(0, &format!("keygen --alg {ALG} --out other --log journal"));
    let pkcs8 = der(0x30, &[&[2, 1, 0], &der(0x30, &[&[6, 1, 42]]), &der(4, &[&[1; 32]])]);
    let raw = sandbox.run(0, "pubkey --key k.key --format raw").stdout;
    let keys = [
        sandbox.read("other.key"),
        sandbox.read("other.pub"),
        sandbox.run(0, "pubkey --key k.key --format der").stdout,
        pem("OPENSSH PRIVATE KEY", b"anything").into(),
        format!("-----BEGIN NOTE-----\n{}", pem("PRIVATE KEY", &pkcs8)).into(),
        hex(&raw).into(),
        raw,
        pkcs8,
    ];
    for key in keys {
        sandbox.write("a.sig", key);
        sandbox.refuses("sign --key k.key b a", "a.sig: this is a key file");
    }
    for name in ["k.key", "k.pub", "k.key.log", "k.key.cache", "journal", "a", "./a"] {
        sandbox.refuses(&format!("sign --key k.key --out {name} a"), "no output may replace");
    }
    sandbox.write("b.sig", "also an input");
    sandbox.refuses("sign --key k.key b b.sig", "one of the files to sign");
    fs::rename(sandbox.path("k.key"), sandbox.path("renamed.key")).unwrap();
    sandbox.refuses("sign --key renamed.key --out k.key.cache a", "the key's cache");
}

#[test]
fn a_signature_replaces_an_older_one_and_leaves_no_other_file() {
    let sandbox = Sandbox::new();
    for index in 0..4 {
        sandbox.run(0, "sign --key k.key a");
        assert_eq!(index_of(&sandbox.read("a.sig")), index);
    }
    let names: Vec<_> = sandbox.files().into_keys().filter(|n| !n.ends_with(".seal")).collect();
    assert_eq!(names, ["a", "a.sig", "b", "k.key", "k.key.cache", "k.key.log", "k.pub"]);
}

/// The shell turns `--out *.bin` into the output `first.bin` and the input `second.bin`.
#[test]
fn a_signature_replaces_only_an_empty_file_or_a_signature() {
    let sandbox = Sandbox::new();
    for algorithm in ["P-256", "PERK-I-fast3", "picnic-L1-FS", "SLH-DSA-SHA2-128f"] {
        sandbox.run(0, &format!("keygen --alg {algorithm} --out {algorithm}"));
    }
    for key in ["k", "P-256", "PERK-I-fast3", "picnic-L1-FS", "SLH-DSA-SHA2-128f"] {
        let line = format!("sign --key {key}.key --out first.bin a");
        for image in [vec![0x7f; 64], vec![0x7f; 4096], b"release notes".into()] {
            sandbox.write("first.bin", image);
            sandbox.refuses(&line, "first.bin: the file exists");
        }
        sandbox.write("first.bin", "");
        sandbox.run(0, &line);
        sandbox.run(0, &line);
        sandbox.write("first.bin", hex(&sandbox.read("first.bin")));
        sandbox.run(0, &line);
        sandbox.run(0, &format!("verify --pub {key}.pub --sig first.bin a"));
    }
    sandbox.write_huge("first.bin");
    sandbox.refuses("sign --key P-256.key --out first.bin a", "first.bin: the file exists");
    for (name, options) in [("other.sig", "--out other.sig"), ("a.p256", "--suffix .p256")] {
        sandbox.write(name, "anything");
        sandbox.run(0, &format!("sign --key P-256.key {options} a"));
        sandbox.run(0, &format!("verify --pub P-256.pub --sig {name} a"));
    }
}

#[cfg(unix)]
#[test]
fn a_key_may_come_through_a_named_pipe() {
    let sandbox = Sandbox::without_key();
    sandbox.run(0, "keygen --alg P-256 --out e");
    assert!(
        std::process::Command::new("mkfifo").arg(sandbox.path("fifo")).status().unwrap().success()
    );
    let signer = sandbox.command("sign --key fifo a").spawn().unwrap();
    sandbox.write("fifo", sandbox.read("e.key"));
    Outcome::expect(0, "sign", signer.wait_with_output().unwrap());
    sandbox.run(0, "verify --pub e.pub a");
}

#[test]
fn links_do_not_hide_a_protected_file() {
    let sandbox = Sandbox::new();
    for target in ["k.key", "k.pub", "k.key.log", "a"] {
        fs::hard_link(sandbox.path(target), sandbox.path(&format!("{target}-hard"))).unwrap();
        // Elsewhere a hard link to an input is not seen; replacing it leaves the input whole.
        if cfg!(unix) || target != "a" {
            sandbox.refuses(&format!("sign --key k.key --out {target}-hard a"), "may replace");
        }
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(target, sandbox.path(&format!("{target}-soft"))).unwrap();
            sandbox.refuses(&format!("sign --key k.key --out {target}-soft a"), "may replace");
        }
    }
}

#[test]
fn closed_streams_cause_no_panic() {
    let sandbox = Sandbox::new();
    let closed = || {
        let (_, mut writer) = io::pipe().unwrap();
        // Another test's child may hold the reading end for an instant, between fork and exec.
        while writer.write(b".").is_ok() {}
        writer
    };
    for (status, line) in [
        (0, "algs"),
        (0, "--help"),
        (0, "info k.key"),
        (0, "sign --key k.key a"),
        (0, "verify --pub k.pub a"),
        (2, "verify --pub k.pub b"),
        (2, "pubkey --key k.key"),
        (2, "sign --key k.key --out - a"),
    ] {
        let output = sandbox.command(line).stdout(closed()).stderr(closed()).output().unwrap();
        Outcome::expect(status, line, output);
    }
}

#[cfg(unix)]
#[test]
fn signatures_go_into_pipes_and_redirected_output() {
    use std::os::unix::fs::FileTypeExt;
    let sandbox = Sandbox::new();
    let line = "sign --key k.key --out /dev/stdout a";
    let file = fs::File::create(sandbox.path("a.sig")).unwrap();
    Outcome::expect(0, line, sandbox.command(line).stdout(file).output().unwrap());
    sandbox.run(0, "verify --pub k.pub a");

    let fifo = sandbox.path("fifo");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read(fifo).unwrap());
    sandbox.run(0, "sign --key k.key --out fifo b");
    assert!(sandbox.path("fifo").metadata().unwrap().file_type().is_fifo());
    sandbox.write("b.sig", reader.join().unwrap());
    sandbox.run(0, "verify --pub k.pub b");
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_is_not_appended_to_a_key() {
    let sandbox = Sandbox::new();
    let before = sandbox.files();
    let line = "sign --key k.key --out - a";
    let key = fs::File::options().append(true).open(sandbox.path("k.key")).unwrap();
    Outcome::expect(2, line, sandbox.command(line).stdout(key).output().unwrap());
    assert!(before == sandbox.files());
}

#[cfg(target_os = "linux")]
#[test]
fn binary_output_never_goes_to_a_terminal() {
    let sandbox = Sandbox::new();
    for line in ["sign --key k.key --out - a", "pubkey --key k.key --format der"] {
        // Opening this makes a new pseudo-terminal.
        let terminal = fs::File::options().write(true).open("/dev/ptmx").unwrap();
        let output = sandbox.command(line).stdout(terminal).output().unwrap();
        Outcome::expect(2, line, output).says("terminal");
    }
    assert_eq!(sandbox.info("k.key")["next_index"], 0);
}
