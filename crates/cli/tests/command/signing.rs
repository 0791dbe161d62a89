//! `sign` and `verify`: results and exit statuses.

use std::fs;

use tatu_simd_util::Backend;
use tatu_testkit::TestRng;

use crate::sandbox::{ALG, Sandbox, index_of};

#[test]
fn each_file_is_reported_and_the_worst_status_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("empty", "");
    sandbox.run(0, "sign --key k.key a b ./a empty");
    let indices = ["a.sig", "b.sig", "empty.sig"].map(|name| index_of(&sandbox.read(name)));
    assert_eq!(indices, [0, 1, 2]);
    assert_eq!(sandbox.info("k.key")["next_index"], 3);
    sandbox.run(0, "verify --pub k.pub a b empty");

    sandbox.write("a", "first massage");
    sandbox.run(1, "verify --pub k.pub a b").says("a: BAD").says("b: valid");
    sandbox.run(2, "verify --pub k.pub gone a b").says("gone: ").says("a: BAD").says("b: valid");
}

#[test]
fn any_bad_signature_content_is_status_1() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "sign --key k.key a b");
    let good = sandbox.read("a.sig");
    let bad = [
        vec![],
        b"not a signature!".to_vec(),
        b"00ff".to_vec(),
        good[..good.len() - 1].to_vec(),
        [&good[..], b"\n"].concat(),
        [&[0xff], &good[1..]].concat(),
        vec![0; good.len()],
        sandbox.read("b.sig"),
        sandbox.read("k.pub"),
    ];
    for content in bad {
        sandbox.write("bad", content);
        sandbox.run(1, "verify --pub k.pub --sig bad a").says("BAD signature in bad");
    }
    sandbox.run(1, "verify --pub k.pub --sig k.pub a").says("not only hex or base64");
    sandbox.write_huge("huge");
    sandbox.run(1, "verify --pub k.pub --sig huge a").says("larger than");
    sandbox.pipe(1, "verify --pub k.pub --sig - a", &vec![b'0'; 3 << 20]).says("larger than");
    sandbox.run(0, &format!("keygen --alg {ALG} --out other"));
    sandbox.run(1, "verify --pub other.pub a");
}

#[test]
fn other_trouble_in_verify_is_status_2() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "sign --key k.key a");
    sandbox.write_huge("huge");
    sandbox.refuses("verify --pub k.pub b", "b.sig: cannot read");
    sandbox.refuses("verify --pub k.pub --sig b gone", "gone: cannot read");
    sandbox.refuses("verify --pub gone a", "gone: cannot read");
    sandbox.refuses("verify --pub huge a", "too large");
    sandbox.refuses("verify --pub b a", "not a key");
    sandbox.refuses("verify --pub k.key a", "secret key");
    sandbox.refuses("verify --pub k.pub --alg XMSS-SHA2_10_256 a", "--alg says");
    sandbox.refuses("verify --pub k.pub --sig a.sig a b", "several files");
    sandbox.refuses("verify --pub k.pub -", "--sig");
    sandbox.refuses("verify --pub k.pub --sig - -", "more than once");
}

#[test]
fn a_refused_sign_spends_no_index() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("folder")).unwrap();
    fs::create_dir(sandbox.path("b.sig")).unwrap();
    sandbox.refuses("sign --key k.key a gone folder", "gone: ").says("folder: this is a directory");
    sandbox.refuses("sign --key k.key a b", "b.sig: this names a directory");
    sandbox.refuses("sign --key k.key --out nowhere/s a", "nowhere/s: cannot write");
    sandbox.refuses("sign --key k.key --out new/ a", "directory");
    sandbox.refuses(&format!("sign --key k.key --out {} a", "s".repeat(300)), "cannot write");
    sandbox.refuses("sign --key k.key --out s a b", "several files");
    sandbox.refuses("sign --key k.key - -", "more than once");
    sandbox.refuses("sign --key k.pub a", "public key");
    sandbox.refuses("sign --key b a", "are not a key");
    sandbox.pipe(2, "sign --key - a", &sandbox.read("k.key")).says("regular file");
}

#[test]
fn long_messages_stream_through_standard_input_and_output() {
    let sandbox = Sandbox::new();
    let mut message = TestRng::new("long").bytes((2 << 20) + 1);
    sandbox.write("long", &message);
    sandbox.write("long.sig", sandbox.pipe(0, "sign --key k.key -", &message).stdout);
    sandbox.run(0, "verify --pub k.pub long");
    sandbox.pipe(0, "verify --pub - long", &sandbox.read("k.pub"));
    sandbox.pipe(0, "verify --pub k.pub --sig - long", &sandbox.read("long.sig"));
    sandbox.pipe(0, "verify --pub k.pub --sig long.sig -", &message);
    *message.last_mut().unwrap() ^= 1;
    sandbox.pipe(1, "verify --pub k.pub --sig long.sig -", &message);
}

#[test]
fn backends_and_thread_counts_agree() {
    let sandbox = Sandbox::new();
    sandbox.write("seed", "5a".repeat(96));
    for (number, backend) in Backend::all().enumerate() {
        let machine = format!("--backend {backend} --threads {}", 1 + number % 3);
        sandbox.run(0, &format!("{machine} keygen --alg {ALG} --seed-file seed --out {backend}"));
        sandbox.run(0, &format!("sign --key {backend}.key --out {backend}.sig a {machine}"));
        sandbox.run(0, &format!("verify {machine} --pub portable.pub --sig {backend}.sig a"));
        assert_eq!(sandbox.read(&format!("{backend}.sig")), sandbox.read("portable.sig"));
    }
    sandbox.refuses("algs --backend abacus", "portable");
    sandbox.refuses("algs --threads 0", "--threads");
}
