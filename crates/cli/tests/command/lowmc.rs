//! `lowmc encrypt` and `lowmc decrypt`.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use tatu_lowmc::{Instance, Keys, Parameters};
use tatu_testkit::bristol::Circuit;
use tatu_testkit::{TestRng, backends};

use crate::sandbox::{Outcome, Sandbox, hex};

const ENCRYPT: &str = "lowmc encrypt --instance 129-129-4";

/// Keys, plaintexts and the library's ciphertexts, in hex.
fn samples(name: &str, sboxes: Option<usize>, count: usize) -> Vec<[String; 3]> {
    let parameters = Parameters::from_name(name, sboxes).unwrap();
    let instance = Instance::new(parameters);
    let mut rng = TestRng::new(name);
    let sample = |_| {
        let [key, plaintext] = [parameters.key_bits(), parameters.block_bits()].map(|bits| {
            let mut bytes = rng.bytes(bits.div_ceil(8));
            *bytes.last_mut().unwrap() &= 0xff << (bits.next_multiple_of(8) - bits);
            bytes
        });
        let mut block = plaintext.clone();
        instance.encrypt(Keys::One(&key), &mut block).unwrap();
        [hex(&key), hex(&plaintext), hex(&block)]
    };
    (0..count).map(sample).collect()
}

/// A line for each sample, with the given fields.
fn lines(samples: &[[String; 3]], fields: &[usize]) -> String {
    let line = |sample: &[String; 3]| {
        Vec::from_iter(fields.iter().map(|&field| sample[field].as_str())).join(" ") + "\n"
    };
    samples.iter().map(line).collect()
}

/// Reads from a file, since a long input would fill both pipes.
#[track_caller]
fn feed(sandbox: &Sandbox, status: i32, line: &str, input: impl AsRef<[u8]>) -> Outcome {
    sandbox.write("input", input);
    let input = File::open(sandbox.path("input")).unwrap();
    Outcome::expect(status, line, sandbox.command(line).stdin(input).output().unwrap())
}

#[test]
fn listed_and_other_instances_work_both_ways() {
    let sandbox = Sandbox::without_key();
    let listing = String::from_utf8(sandbox.run(0, "algs").stdout).unwrap();
    let listed = listing.lines().filter_map(|row| row.split(' ').next()?.strip_prefix("LowMC-"));
    let listed = Vec::from_iter(listed.map(|name| (name, None, format!("lowMC-{name}"))));
    assert_eq!(listed.len(), 6);
    for (name, sboxes, words) in
        listed.into_iter().chain([("21-70-3", Some(5), "21-70-3 --sboxes 5".into())])
    {
        let samples = samples(name, sboxes, 19);
        for (verb, from, to) in [("encrypt", 1, 2), ("decrypt", 2, 1)] {
            let line = format!("lowmc {verb} --instance {words}");
            let outcome = feed(&sandbox, 0, &line, lines(&samples, &[0, from]));
            assert_eq!(outcome.stdout, lines(&samples, &[to]).as_bytes(), "{line}");
        }
    }
}

#[test]
fn long_input_is_the_same_on_every_backend_and_keeps_its_line_numbers() {
    let (sandbox, samples) = (Sandbox::without_key(), samples("129-129-4", None, 101));
    let (input, output) = (lines(&samples, &[0, 1]).repeat(160), lines(&samples, &[2]).repeat(160));
    assert!(input.len() > 1 << 20);
    for (backend, threads) in backends().into_iter().zip([1, 3].into_iter().cycle()) {
        let line = format!("{ENCRYPT} --backend {backend} --threads {threads}");
        assert!(feed(&sandbox, 0, &line, &input).stdout == output.as_bytes(), "{line}");
    }
    let outcome = feed(&sandbox, 2, ENCRYPT, input + "oops");
    assert!(outcome.says("line 16161:").stdout == output.as_bytes());
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let sandbox = Sandbox::without_key();
    let mut child = sandbox.command(ENCRYPT).stdin(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for [key, plaintext, ciphertext] in samples("129-129-4", None, 3) {
        writeln!(child.stdin.as_ref().unwrap(), "{key} {plaintext}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), ciphertext);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn text_reads_the_same_in_any_form() {
    let (sandbox, samples) = (Sandbox::without_key(), samples("129-129-4", None, 3));
    let plain = lines(&samples, &[0, 1]);
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        plain.to_uppercase().replace('\n', "\r\n"),
        plain.replace('\n', "\r").replace(' ', "\t"),
        format!("\u{feff}# keys\n\n  {}", plain.trim_end().replace(' ', " \u{a0}0x")),
        plain.replace(' ', ",").replace('\n', " # note\n\n"),
        plain.lines().map(|line| format!("\"{}\"\n", line.replace(' ', "\";\""))).collect(),
    ];
    for input in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(feed(&sandbox, 0, ENCRYPT, input).stdout, lines(&samples, &[2]).as_bytes());
    }
    assert_eq!(sandbox.run(0, ENCRYPT).stdout, b"");
}

#[test]
fn a_line_end_may_arrive_in_pieces() {
    let (sandbox, samples) = (Sandbox::without_key(), samples("129-129-4", None, 1));
    let [key, plaintext, ciphertext] = &samples[0];
    let text = format!("\u{feff}{key} {plaintext}\r\noops\r\n");
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    // The first piece ends after the carriage return and half of the line feed.
    let (first, rest) = utf16.split_at(utf16.len() - 2 * "oops\r\n".len() - 1);
    let mut child = sandbox.command(ENCRYPT).stdin(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    child.stdin.as_ref().unwrap().write_all(first).unwrap();
    assert_eq!(&answers.next().unwrap().unwrap(), ciphertext);
    child.stdin.take().unwrap().write_all(rest).unwrap();
    Outcome::expect(2, ENCRYPT, child.wait_with_output().unwrap()).says("line 2:");
}

#[test]
fn the_first_bad_line_is_named_and_not_quoted() {
    let (sandbox, samples) = (Sandbox::without_key(), samples("129-129-4", None, 2));
    let [key, block, _] = &samples[0];
    let (good, start) = (lines(&samples, &[0, 1]), &key[..32]);
    for (bad, cause) in [
        (key.clone(), "found one field"),
        (format!("{key} {block} {key}"), "found 3 fields"),
        (format!("{start} {block}"), "the key has 32 characters, not 34"),
        (format!("{key} {key}0"), "the block has 35 characters, not 34"),
        (format!("{start}g0 {block}"), "the key is not hex"),
        (format!("{start}40 {block}"), "the key has padding"),
        (format!("{key} {start}01"), "the block has padding"),
        (key.repeat(40_000), "longer than 1 MiB"),
    ] {
        let input = format!("\r\n{good}{bad}\n{start}01 {block}\n{good}oops\n");
        let outcome = feed(&sandbox, 2, ENCRYPT, input);
        outcome.says("line 4:").says(cause);
        assert!(!outcome.stderr.contains(&key[..8]), "{}", outcome.stderr);
        assert_eq!(outcome.stdout, lines(&samples, &[2]).as_bytes(), "{cause}");
    }
}

#[test]
fn impossible_instances_are_refused() {
    let sandbox = Sandbox::without_key();
    sandbox.refuses("lowmc encrypt --instance 128-80-12", "--sboxes");
    sandbox.refuses("lowmc encrypt --instance aes", "tatu algs");
    sandbox.refuses("lowmc decrypt --instance 2000-80-12 --sboxes 1", "1024");
    sandbox.refuses("lowmc decrypt --instance 128-80-12 --sboxes 43", "128-80-12");
    sandbox.refuses("keygen --alg LowMC-129-129-4 --out n", "tatu lowmc");
}

#[test]
fn the_exported_circuit_encrypts() {
    let sandbox = Sandbox::without_key();
    let export = |name: &str| {
        let text = sandbox.run(0, &format!("lowmc circuit --instance {name}")).stdout;
        let circuit = Circuit::parse(str::from_utf8(&text).unwrap());
        move |key: &str, block: &str| {
            let [key, block] = [key, block].map(|hex| base16ct::lower::decode_vec(hex).unwrap());
            hex(&circuit.evaluate(&[&key, &block]))
        }
    };
    let (key, block) = ("80000000000000000000000000000000", "abff0000000000000000000000000000");
    assert_eq!(export("128-128-20")(key, block), "0e30720b9f64d5c2a7771c8c238d8f70");
    for name in ["129-129-4", "21-70-3-m5"] {
        let encrypt = export(name);
        for [key, plaintext, ciphertext] in samples(name, None, 3) {
            assert_eq!(encrypt(&key, &plaintext), ciphertext, "{name}");
        }
    }
    sandbox.refuses("lowmc circuit --instance 21-70-3", "S-boxes must be given");
    sandbox.refuses("lowmc circuit --instance 21-70-3-m5 --sboxes 4", "another number of S-boxes");
}

/// From too little memory to enough, the command refuses or answers, and never aborts.
#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_is_an_error() {
    let sandbox = Sandbox::without_key();
    let run = |mebibytes: usize, words: &str| {
        let script =
            format!("ulimit -d {}; exec \"$0\" lowmc {words} --threads 1", mebibytes << 10);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tatu")]);
        shell.stdin(File::open(sandbox.path("input")).unwrap()).output().unwrap()
    };
    sandbox.write("input", format!("{0} {0}\n", "00".repeat(32)).repeat(70));
    for verb in ["encrypt", "decrypt", "circuit"] {
        let words = format!("{verb} --instance 1024-1024-1024-m341");
        Outcome::expect(2, &words, run(200, &words)).says("MiB of memory").says("Raise the limit");
    }
    let words = "decrypt --instance 256-256-100-m85";
    let statuses = [8, 16, 20, 24, 48].map(|mebibytes| run(mebibytes, words).status.code());
    assert!(statuses.iter().all(|status| matches!(status, Some(0 | 2))), "{statuses:?}");
    assert_eq!([statuses[0], statuses[4]], [Some(2), Some(0)]);
}
