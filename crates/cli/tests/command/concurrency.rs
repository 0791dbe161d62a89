//! No index is released twice, whatever happens to the signing processes.

use std::collections::BTreeSet;
use std::time::Instant;
use std::{fs, thread};

use tatu_testkit::TestRng;

use crate::sandbox::{ALG, Outcome, Sandbox, index_of};

#[test]
fn eight_processes_sign_at_once_by_different_links() {
    const ROUNDS: u64 = 5;
    let sandbox = Sandbox::new();
    fs::remove_file(sandbox.path("k.key.cache")).unwrap();
    fs::create_dir(sandbox.path("links")).unwrap();
    let mut paths = vec!["k.key".to_string(), "links/../k.key".into()];
    for number in 2..8 {
        let (key, name) = (sandbox.path("k.key"), format!("links/{number}"));
        match number % 2 {
            #[cfg(unix)]
            0 => std::os::unix::fs::symlink(key, sandbox.path(&name)).unwrap(),
            _ => fs::hard_link(key, sandbox.path(&name)).unwrap(),
        }
        paths.push(name);
    }

    let sign_rounds = |path: &str| -> Vec<_> {
        (0..ROUNDS)
            .map(|_| sandbox.run(0, &format!("sign --key {path} --out - a")).stdout)
            .collect()
    };
    let signatures: Vec<_> = thread::scope(|scope| {
        let signers: Vec<_> = paths.iter().map(|path| scope.spawn(|| sign_rounds(path))).collect();
        signers.into_iter().flat_map(|signer| signer.join().unwrap()).collect()
    });
    let indices: BTreeSet<_> = signatures.iter().map(|signature| index_of(signature)).collect();
    assert_eq!(indices, (0..8 * ROUNDS).collect());
    assert_eq!(sandbox.info("k.key")["next_index"], 8 * ROUNDS);
    for signature in signatures {
        sandbox.pipe(0, "verify --pub k.pub --sig - a", &signature);
    }
}

#[test]
#[ignore = "slow"]
fn five_hundred_kills_repeat_no_index() {
    let sandbox = Sandbox::new();
    let mut rng = TestRng::new("kills");
    let start = Instant::now();
    sandbox.run(0, "sign --key k.key a b");
    let mut lifetime = start.elapsed();

    let (mut kills, mut rounds) = (0, 0);
    while kills < 500 {
        rounds += 1;
        assert!(rounds < 5000, "only {kills} kills came in time");
        for name in [format!("{rounds}a"), format!("{rounds}b")] {
            sandbox.write(&name, &name);
        }
        let line = format!("sign --key k.key {rounds}a {rounds}b");
        let mut child = sandbox.command(&line).spawn().unwrap();
        thread::sleep(lifetime.mul_f64(rng.below(1000) as f64 / 1000.0));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        // The span follows the machine's load, so that one run in five ends by itself and the
        // kills fall all over the others. On Windows a killed process has status 1.
        if matches!(output.status.code(), None | Some(1)) {
            kills += 1;
            lifetime = lifetime.mul_f64(1.02);
        } else {
            Outcome::expect(0, &line, output);
            lifetime = lifetime.mul_f64(0.92);
        }
    }
    sandbox.write("last", "the key still works");
    sandbox.run(0, "sign --key k.key last");

    // A draft that a kill left behind has been released too.
    let (mut indices, mut signed) = (BTreeSet::new(), Vec::new());
    let log = sandbox.read_text("k.key.log");
    for (name, content) in sandbox.files() {
        let is_draft = name.starts_with(".tatu-") && content.iter().any(|&byte| byte != 0);
        let message = name.strip_suffix(".sig");
        if is_draft || message.is_some() {
            let index = index_of(&content);
            assert!(indices.insert(index), "{name} repeats index {index}");
            assert!(log.contains(&format!("sign index={index} ")), "{name} is not in the log");
        }
        signed.extend(message.map(String::from));
    }
    for batch in signed.chunks(100) {
        sandbox.run(0, &format!("verify --pub k.pub {}", batch.join(" ")));
    }
    let spent = sandbox.info("k.key")["next_index"].as_u64().unwrap();
    let skipped = spent - indices.len() as u64;
    println!("{kills} kills in {rounds} runs: {} released, {skipped} skipped", indices.len());
    assert_eq!(indices.last(), Some(&(spent - 1)));
    assert!(skipped > 0, "no kill fell between taking an index and releasing its signature");
}

#[test]
#[ignore = "slow"]
fn copies_that_share_a_log_repeat_no_index() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "xmss advance --key k.key --to 0 --log shared");
    let mut state = sandbox.read("k.key");
    for index in 0..100 {
        let names = ["k.key", "copy.key"];
        names.iter().for_each(|name| sandbox.write(name, &state));
        let start = |name| sandbox.command(&format!("sign --key {name} --out - a")).spawn();
        let outputs = names.map(start).map(|child| child.unwrap().wait_with_output().unwrap());
        let winners: Vec<_> = (0..2).filter(|&signer| outputs[signer].status.success()).collect();
        let [winner] = winners[..] else { panic!("{} signed at {index}", winners.len()) };
        assert_eq!(index_of(&outputs[winner].stdout), index);
        state = sandbox.read(names[winner]);
    }
}

#[test]
#[ignore = "slow"]
fn a_killed_keygen_leaves_a_key_or_room_for_the_retry() {
    let sandbox = Sandbox::new();
    let mut rng = TestRng::new("keygen kills");
    for alg in [ALG, "P-256"] {
        let keygen = |name: &str| format!("keygen --alg {alg} --out {name}");
        let start = Instant::now();
        sandbox.run(0, &keygen(&format!("timed{}", alg.len())));
        let lifetime = start.elapsed();
        for round in 0..100 {
            let name = format!("{}-{round}", alg.len());
            let mut child = sandbox.command(&keygen(&name)).spawn().unwrap();
            thread::sleep(lifetime.mul_f64(rng.below(1000) as f64 / 1000.0));
            child.kill().and_then(|()| child.wait()).unwrap();
            if !sandbox.path(&format!("{name}.key")).exists() {
                sandbox.run(0, &keygen(&name));
            }
            sandbox.run(0, &format!("sign --key {name}.key a"));
        }
    }
}
