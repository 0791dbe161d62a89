//! The life of an XMSS key: backups, logs, standbys and running out.

use std::fs;

use crate::sandbox::{ALG, CAPACITY, Sandbox, index_of};

#[test]
fn a_restored_backup_signs_only_after_the_proposed_advance() {
    let sandbox = Sandbox::new();
    let backup = sandbox.read("k.key");
    sandbox.run(0, "sign --key k.key a b");
    sandbox.write("k.key", backup);
    assert_eq!(sandbox.info("k.key")["can_sign"], false);
    sandbox.refuses("xmss advance --key k.key --to 1", "forwards");

    let refusal = sandbox.refuses("sign --key k.key a", "behind its log");
    assert_eq!(refusal.proposal(), "xmss advance --key k.key --to 2");
    sandbox.run(0, refusal.proposal());
    sandbox.run(0, "sign --key k.key a");
    assert_eq!(index_of(&sandbox.read("a.sig")), 2);
}

#[test]
fn a_key_without_its_log_signs_only_after_the_proposed_advance() {
    let sandbox = Sandbox::new();
    sandbox.run(0, &format!("keygen --alg {ALG} --out n --log journal"));
    sandbox.run(0, "sign --key n.key a");
    assert!(sandbox.read_text("journal").contains("sign index=0 "));
    fs::remove_file(sandbox.path("journal")).unwrap();

    let refusal = sandbox.refuses("sign --key n.key a", "is missing");
    assert_eq!(refusal.proposal(), "xmss advance --key n.key --to 1");
    sandbox.refuses(&format!("{} --log -", refusal.proposal()), "a file of its own");
    sandbox.run(0, &format!("{} --log moved", refusal.proposal()));
    sandbox.run(0, "sign --key n.key a");
    assert!(sandbox.read_text("moved").contains("sign index=1 "));
}

#[test]
fn a_key_warns_then_signs_with_its_last_index_then_stops() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.run(0, "sign --key k.key a").stderr.contains("warning"));
    sandbox.refuses(&format!("xmss advance --key k.key --to {}", CAPACITY + 1), "past the end");
    sandbox.run(0, &format!("xmss advance --key k.key --to {}", CAPACITY - 2));
    sandbox.run(0, "sign --key k.key a").says("warning: k.key: 1 signature left");
    sandbox.refuses("sign --key k.key a b", "only 1");
    sandbox.run(0, "sign --key k.key b");
    assert_eq!(index_of(&sandbox.read("b.sig")), CAPACITY - 1);
    sandbox.run(0, "verify --pub k.pub a b");

    sandbox.refuses("sign --key k.key a", "exhausted");
    assert_eq!(sandbox.info("k.key")["remaining"], 0);
    assert_eq!(sandbox.run(0, "pubkey --key k.key").stdout, sandbox.read("k.pub"));
}

#[test]
fn split_hands_the_next_indices_to_a_standby() {
    let sandbox = Sandbox::new();
    sandbox.write("taken.pub", "");
    sandbox.refuses("xmss split --key k.key --count 2 --out taken", "exists");
    sandbox.refuses("xmss split --key k.key --count 0 --out standby", "--count");
    sandbox.refuses("xmss split --key k.key --count 2000000 --out standby", "cannot split");
    sandbox.run(0, "xmss split --key k.key --count 2 --out standby");
    assert_eq!(sandbox.read("standby.pub"), sandbox.read("k.pub"));

    sandbox.run(0, "sign --key standby.key a b");
    sandbox.refuses("sign --key standby.key a", "exhausted");
    sandbox.run(0, "sign --key k.key a");
    assert_eq!(["b.sig", "a.sig"].map(|name| index_of(&sandbox.read(name))), [1, 2]);
    sandbox.run(0, "verify --pub k.pub a b");
}

#[test]
fn damage_is_survived_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("k.key.cache", "not a cache");
    let mut key = sandbox.read("k.key");
    key[0] ^= 1;
    sandbox.write("k.key", &key);
    sandbox.run(0, "sign --key k.key a").says("one of the two copies");
    sandbox.run(0, "verify --pub k.pub a");

    sandbox.write("k.key", &key[4096..5000]);
    sandbox.refuses("sign --key k.key a", "damaged");
    sandbox.write_huge("k.key");
    sandbox.refuses("sign --key k.key a", "too large");
}

#[test]
fn a_log_that_is_left_open_is_named_with_the_danger() {
    let sandbox = Sandbox::new();
    let backup = sandbox.read("k.key");
    fs::remove_file(sandbox.path("k.key.log")).unwrap();
    let line = "xmss advance --key k.key --to 5 --log moved";
    sandbox.run(0, line).says("warning").says("k.key.log").says("backup");

    sandbox.write("k.key", backup);
    fs::create_dir(sandbox.path("k.key.log")).unwrap();
    sandbox.refuses(line, "--abandon-log");
    sandbox.run(0, &format!("{line} --abandon-log")).says("warning").says("k.key.log");
    sandbox.run(0, "sign --key k.key a");
}
