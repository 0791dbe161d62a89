//! `algs`, `keygen`, `info`, `pubkey` and `xmss import`.

use tatu_testkit::TestRng;

use crate::sandbox::{ALG, CAPACITY, Sandbox, der, hex, index_of, pem};

#[test]
fn algs_lists_every_set_with_its_sizes() {
    let listing = String::from_utf8(Sandbox::without_key().run(0, "algs").stdout).unwrap();
    assert_eq!(listing.lines().filter(|line| line.starts_with("XMSS")).count(), 77);
    let row = listing.lines().find(|line| line.starts_with("XMSS-SHA2_10_256 ")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>()[1..4], ["68", "2500", "2^10"]);
}

#[test]
fn info_and_pubkey_describe_one_key() {
    let sandbox = Sandbox::new();
    let (secret, public) = (sandbox.info("k.key"), sandbox.info("k.pub"));
    assert_eq!([&secret["kind"], &public["kind"], &public["algorithm"]], ["secret", "public", ALG]);
    assert_eq!([&secret["next_index"], &secret["remaining"]], [0, CAPACITY]);
    assert_eq!(secret["fingerprint"], public["fingerprint"]);
    sandbox.refuses("info --alg XMSS-SHA2_10_256 k.key", "--alg says");
    let table = String::from_utf8(sandbox.run(0, "info k.key").stdout).unwrap();
    assert!(table.contains(ALG) && table.contains(&CAPACITY.to_string()));

    assert_eq!(sandbox.run(0, "pubkey --key k.key").stdout, sandbox.read("k.pub"));
    let raw = sandbox.run(0, "pubkey --key k.key --format raw").stdout;
    let spki = sandbox.run(0, "pubkey --key k.key --format der").stdout;
    assert_eq!(hex(&spki), format!("3053300a06082b06010505070623034500{}", hex(&raw)));
    let legacy = sandbox.run(0, "pubkey --key k.key --format der --legacy-oid").stdout;
    assert_eq!(hex(&legacy), format!("3056300b060904007f000f01010e000347000444{}", hex(&raw)));
    sandbox.write("legacy", legacy);
    assert_eq!(sandbox.info("legacy"), public);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_a_secret_key() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("k.key"), mode("k.pub")], [0o600, mode("a")]);
}

#[test]
fn keygen_checks_its_names_before_the_long_work() {
    let sandbox = Sandbox::new();
    sandbox.write("taken.pub", "");
    sandbox.write("short", "00ff");
    // Generating this key would take many minutes.
    let slow = "keygen --alg xmss-shake_20_512";
    for (options, cause) in [
        ("--out k", "k.key: the file exists"),
        ("--out taken", "taken.pub: the file exists"),
        ("--out nowhere/n", "cannot create"),
        ("--out ./", "start of a file name"),
        ("--out n --log k.key.log", "exists"),
        ("--out n --log n.pub", "file of its own"),
        ("--out n --log nowhere/log", "cannot create"),
        ("--out n --seed-file short", "needs 384 digits"),
        ("--out n --seed-file a", "hex digits"),
    ] {
        sandbox.refuses(&format!("{slow} {options}"), cause);
    }
    sandbox.refuses("keygen --alg XMSS_SHA2_10_256 --out n", "did you mean XMSS-SHA2_10_256");
    sandbox.refuses("keygen --alg RSA --out n", "tatu algs");
}

/// Makes the key `apart/seeded`, and returns its SK_SEED, SK_PRF, root and PUB_SEED.
fn seeded_key(sandbox: &Sandbox, algorithm: &str) -> [Vec<u8>; 4] {
    let seeds = TestRng::new("import").bytes(96);
    sandbox.write("seed", hex(&seeds));
    std::fs::create_dir(sandbox.path("apart")).unwrap();
    let line = format!("keygen --alg {algorithm} --seed-file seed --out apart/seeded");
    sandbox.run(0, &line).says("restart its index");
    let raw = sandbox.run(0, "pubkey --key apart/seeded.key --format raw").stdout;
    assert_eq!(raw[36..], seeds[64..]);
    [&seeds[..32], &seeds[32..64], &raw[4..36], &seeds[64..]].map(<[u8]>::to_vec)
}

/// A secret key of xmss-reference, at index 300. Its public key is `apart/seeded.pub`.
pub(crate) fn foreign_key(sandbox: &Sandbox) -> Vec<u8> {
    [vec![0, 0, 0, 2, 0, 1, 44], seeded_key(sandbox, ALG).concat()].concat()
}

#[test]
fn import_keeps_the_index_of_a_raw_key() {
    let sandbox = Sandbox::new();
    let mut foreign = foreign_key(&sandbox);
    sandbox.write("foreign", &foreign);
    sandbox.refuses("sign --key foreign a", "tatu xmss import foreign");
    sandbox.run(0, "xmss import foreign --out new").says("foreign must never sign again");
    sandbox.refuses("sign --key new.key --out foreign a", "key file");
    sandbox.run(0, "sign --key new.key a");
    sandbox.run(0, "verify --pub apart/seeded.pub a");
    assert_eq!(index_of(&sandbox.read("a.sig")), 300);

    sandbox.refuses("xmss import foreign --out new", "exists");
    sandbox.refuses("xmss import foreign --out again", "stored here already");
    sandbox.refuses("xmss import k.key --out n", "tatu key already");
    sandbox.refuses("xmss import k.pub --out n", "PRIVATE KEY");
    foreign[10] ^= 1;
    sandbox.write("foreign", &foreign);
    sandbox.refuses(&format!("xmss import foreign --alg {ALG} --out n"), "root");
}

#[test]
fn seeded_and_imported_keys_have_the_trees_for_their_first_signature() {
    let sandbox = Sandbox::new();
    let secret = seeded_key(&sandbox, ALG).concat();
    sandbox.write("foreign", [&[0, 0, 0, 2, 0, 1, 0], &secret[..]].concat());
    sandbox.run(0, "xmss import foreign --out imported");
    for name in ["apart/seeded", "imported"] {
        let cache = sandbox.read(&format!("{name}.key.cache"));
        sandbox.run(0, &format!("sign --key {name}.key a"));
        assert!(cache == sandbox.read(&format!("{name}.key.cache")), "{name} built a tree");
    }

    sandbox.write("spent", [&[0, 0, 0, 2, 16, 0, 0], &secret[..]].concat());
    sandbox.run(0, "xmss import spent --out spent").says("signatures left: 0");
}

/// A secret key of Botan 3 in PKCS#8, at index 9. Its public key is `apart/seeded.pub`.
pub(crate) fn botan_key(sandbox: &Sandbox) -> Vec<u8> {
    let [sk_seed, sk_prf, root, pub_seed] = seeded_key(sandbox, "XMSS-SHA2_10_256");
    let key = der(4, &[&[0, 0, 0, 1], &root, &pub_seed, &[0, 0, 0, 9], &sk_prf, &sk_seed, &[2]]);
    let algorithm = der(0x30, &[&der(6, &[&[4, 0, 0x7f, 0, 15, 1, 1, 13, 0]])]);
    der(0x30, &[&[2, 1, 0], &algorithm, &der(4, &[&key])])
}

#[test]
fn import_reads_pkcs8_as_pem() {
    let sandbox = Sandbox::without_key();
    sandbox.pipe(0, "xmss import - --out new", pem("PRIVATE KEY", &botan_key(&sandbox)).as_bytes());
    assert_eq!(sandbox.read("new.pub"), sandbox.read("apart/seeded.pub"));
    assert_eq!(sandbox.info("new.key")["next_index"], 9);
}
