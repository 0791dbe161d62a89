//! What operators do to a key's folder: the acts that must stop the key, and those that must not.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::sandbox::{ALG, Outcome, Sandbox, index_of};

/// A sandbox whose key `keys/r.key` has signed at index 0.
fn with_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("keys")).unwrap();
    sandbox.run(0, &format!("keygen --alg {ALG} --out keys/r")).says("virtual machine");
    assert_eq!(sign(&sandbox, "keys/r.key"), 0);
    sandbox
}

fn sign(sandbox: &Sandbox, key: &str) -> u64 {
    index_of(&sandbox.run(0, &format!("sign --key {key} --out - a")).stdout)
}

/// Runs a script in which `$TATU` is the command.
#[track_caller]
fn shell(sandbox: &Sandbox, status: i32, script: &str) -> Outcome {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(sandbox.path("")).env_clear();
    shell.env("PATH", env::var_os("PATH").unwrap()).env("TATU", env!("CARGO_BIN_EXE_tatu"));
    Outcome::expect(status, script, shell.output().unwrap())
}

fn restores_are_refused(ways: &[(&str, &str)]) {
    for (back_up, restore) in ways {
        let sandbox = with_folder();
        shell(&sandbox, 0, back_up);
        assert_eq!(sign(&sandbox, "keys/r.key"), 1, "after {back_up}");
        shell(&sandbox, 0, restore);
        sandbox.refuses("sign --key keys/r.key a", "seal").says("Only if");
        sandbox.refuses("xmss split --key keys/r.key --count 1 --out s", "seal");
        assert_eq!(sandbox.info("keys/r.key")["can_sign"], false);
        sandbox.run(0, "xmss advance --key keys/r.key --to 2");
        assert_eq!(sign(&sandbox, "keys/r.key"), 2, "after {restore}");
    }
}

#[test]
fn a_folder_that_tar_or_cp_restored_refuses() {
    restores_are_refused(&[
        ("tar cf old.tar keys", "tar xpf old.tar"),
        ("cp -a keys old", "cp -a old/. keys"),
        ("cp -a keys old", "rm -r keys; mv old keys"),
    ]);
}

#[test]
#[ignore = "needs rsync and git"]
fn a_folder_that_rsync_or_git_restored_refuses() {
    let git = "git -c user.name=test -c user.email=test@example.com";
    let commit = |files: &str| format!("git init -q; git add {files}; {git} commit -qm old");
    restores_are_refused(&[
        ("rsync -a keys/ old", "rsync -aI --delete old/ keys"),
        ("rsync -a keys/ old", "rsync -aI --inplace old/ keys"),
        (&commit("keys"), "git checkout -q keys"),
        (&commit("keys"), &format!("{git} stash -q")),
        (&commit("keys/r.key keys/r.key.log"), "git checkout -q keys"),
    ]);
}

#[test]
fn a_copy_refuses_before_its_original_after_it_and_far_from_it() {
    let sandbox = with_folder();
    shell(&sandbox, 0, "cp -a keys copy");
    sandbox.refuses("sign --key copy/r.key a", "copied");
    assert_eq!(sign(&sandbox, "keys/r.key"), 1);
    sandbox.refuses("sign --key copy/r.key a", "behind its log");
    sandbox.refuses("xmss advance --key copy/r.key --to 1", "forwards").says("Only if");

    shell(&sandbox, 0, "rm keys/r.key.log; mkdir keys/r.key.log");
    for line in ["sign --key copy/r.key a", "xmss advance --key copy/r.key --to 2"] {
        sandbox.refuses(line, "keys/r.key.log");
    }
    // A CI runner has no trace of the original.
    shell(&sandbox, 0, "rm -r keys");
    sandbox.refuses("sign --key copy/r.key a", "copied");
}

#[test]
fn a_log_in_utf16_gives_no_index_to_advance_to() {
    let sandbox = Sandbox::new();
    let backup = sandbox.read("k.key");
    sandbox.run(0, "sign --key k.key a");
    let log = sandbox.read_text("k.key.log");
    let utf16 = Vec::from_iter(format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes));
    sandbox.write("k.key.log", utf16);
    sandbox.refuses("sign --key k.key a", "UTF-16");
    sandbox.refuses("xmss audit --pub k.pub --log k.key.log", "UTF-16");
    sandbox.write("k.key", backup);
    assert!(!sandbox.refuses("sign --key k.key a", "seal").stderr.contains("--to 0"));
    sandbox.refuses("xmss advance --key k.key --to 0", "UTF-16");
}

#[test]
fn harmless_acts_ask_no_question() {
    let sandbox = with_folder();
    let acts = [
        ("tar cf old.tar keys; cp -a keys old", "keys"),
        ("chmod -R g+rwX keys; chmod -R go= keys; chown -R \"$(id -u)\" keys", "keys"),
        ("touch keys/*; cp keys/r.key.log log; mv log keys/r.key.log", "keys"),
        ("mkdir deep; mv keys deep/moved", "deep/moved"),
        ("mv deep/moved again; ln -s ../again deep/moved", "again"),
    ];
    for (index, (act, folder)) in (1..).zip(acts) {
        shell(&sandbox, 0, act);
        assert_eq!(sign(&sandbox, &format!("{folder}/r.key")), index, "after {act}");
    }
}

/// The files are those that the release wrote: a key, and a standby that was split off it.
#[test]
fn keys_of_earlier_releases_sign_on_after_one_advance() {
    for release in ["marks-once", "marks-twice"] {
        let sandbox = Sandbox::new();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/unsealed");
        for entry in fs::read_dir(fixtures.join(release)).unwrap().map(Result::unwrap) {
            sandbox.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        for (key, index) in [("source.key", 9), ("standby.key", 2)] {
            let refusal = sandbox.refuses(&format!("sign --key {key} a"), "earlier release");
            assert_eq!(refusal.proposal(), format!("xmss advance --key {key} --to {index}"));
            sandbox.run(0, refusal.proposal());
            assert_eq!(sign(&sandbox, key), index);
        }
        let logs = "--log source.key.log --log standby.key.log";
        sandbox.run(0, &format!("xmss audit --pub source.pub {logs} first second"));
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root"]
fn two_accounts_share_one_key() {
    let sandbox = with_folder();
    fs::set_permissions(sandbox.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    shell(&sandbox, 0, "cp \"$TATU\" tatu; chown -R 6001:6000 keys; chmod -R g+rwX,o= keys");
    let sign_as = |status, user: u64| {
        let account = format!("setpriv --reuid {user} --regid {user} --groups 6000");
        let script = format!("umask 077; {account} ./tatu sign --key keys/r.key --out - a");
        shell(&sandbox, status, &script)
    };
    for index in 1..5 {
        assert_eq!(index_of(&sign_as(0, 6001 + index % 2).stdout), index);
    }
    shell(&sandbox, 0, "chmod g-w keys");
    sign_as(2, 6002).says("seal");
    assert_eq!(index_of(&sign_as(0, 6001).stdout), 5);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root"]
fn a_container_signs_with_a_mounted_key_and_not_with_one_in_its_image() {
    let sandbox = with_folder();
    let in_container = |status, mount: &str, at: &str| {
        let sign = format!("\"$TATU\" sign --key {at}/r.key --out - a");
        shell(&sandbox, status, &format!("mkdir {at}; unshare -m sh -ec '{mount} {at}; {sign}'"))
    };
    for index in 1..3 {
        let outcome = in_container(0, "mount --bind keys", &format!("volume{index}"));
        assert_eq!(index_of(&outcome.stdout), index);
    }
    let layers = "lowerdir=keys,upperdir=top/upper,workdir=top/work";
    let top = "mkdir top; mount -t tmpfs none top; mkdir top/upper top/work";
    in_container(2, &format!("{top}; mount -t overlay -o {layers} none"), "image").says("copied");
    // This file system keeps no birth times.
    let keygen = format!("\"$TATU\" keygen --alg {ALG} --out ram/n");
    let script = format!("mkdir ram; unshare -m sh -ec 'mount -t ramfs none ram; {keygen}'");
    shell(&sandbox, 2, &script).says("birth times");
}
