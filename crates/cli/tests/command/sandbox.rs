//! A temporary folder in which to run the command.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// Its trees have only 32 leaves.
pub(crate) const ALG: &str = "XMSSMT-SHA2_20/4_256";
pub(crate) const CAPACITY: u64 = 1 << 20;

pub(crate) struct Sandbox(TempDir);

pub(crate) struct Outcome {
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

impl Sandbox {
    /// Holds the key pair `k` and the messages `a` and `b`.
    pub(crate) fn new() -> Self {
        let sandbox = Self::without_key();
        sandbox.run(0, &format!("keygen --alg {ALG} --out k"));
        sandbox
    }

    /// Holds only the messages `a` and `b`.
    pub(crate) fn without_key() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("a", "first message");
        sandbox.write("b", "second message");
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// A sparse file that would take long to read.
    pub(crate) fn write_huge(&self, name: &str) {
        fs::File::create(self.path(name)).unwrap().set_len(1 << 30).unwrap();
    }

    /// Every small regular file, with its content.
    pub(crate) fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(Result::unwrap);
        entries
            .filter(|entry| entry.metadata().is_ok_and(|m| m.is_file() && m.len() < 1 << 24))
            .map(|entry| entry.file_name().into_string().unwrap())
            .map(|name| (name.clone(), self.read(&name)))
            .collect()
    }

    /// `line` is split at spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tatu"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// A shell that runs `script`, and finds `tatu` on its path.
    #[cfg(target_os = "linux")]
    pub(crate) fn shell(&self, script: &str) -> Command {
        let folder = PathBuf::from(env!("CARGO_BIN_EXE_tatu")).with_file_name("");
        let mut path = folder.into_os_string();
        path.extend([":".into(), std::env::var_os("PATH").unwrap()]);
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).env("PATH", path).current_dir(self.0.path());
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        shell
    }

    #[track_caller]
    pub(crate) fn run(&self, status: i32, line: &str) -> Outcome {
        Outcome::expect(status, line, self.command(line).output().unwrap())
    }

    #[track_caller]
    pub(crate) fn pipe(&self, status: i32, line: &str, input: &[u8]) -> Outcome {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        // A command that refuses need not read.
        let _ = child.stdin.take().unwrap().write_all(input);
        Outcome::expect(status, line, child.wait_with_output().unwrap())
    }

    /// Asserts status 2, `cause` in the message, and that no file was made or changed.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, cause: &str) -> Outcome {
        let before = self.files();
        let outcome = self.run(2, line);
        outcome.says(cause);
        assert!(outcome.stdout.is_empty(), "`{line}` wrote to standard output");
        assert!(before == self.files(), "`{line}` changed a file");
        outcome
    }

    /// Does what a careless operator could: removes every seal, and vouches for an old state.
    pub(crate) fn vouch_without_seal(&self, key: &str, index: u64) {
        for name in self.files().keys().filter(|name| name.ends_with(".seal")) {
            fs::remove_file(self.path(name)).unwrap();
        }
        self.run(0, &format!("xmss advance --key {key} --to {index}"));
    }

    #[track_caller]
    pub(crate) fn info(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.run(0, &format!("info --json {arguments}")).stdout).unwrap()
    }
}

impl Outcome {
    #[track_caller]
    pub(crate) fn expect(status: i32, line: &str, output: Output) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "`{line}` said:\n{stderr}");
        Self { stdout: output.stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn says(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "expected {words:?} in:\n{}", self.stderr);
        self
    }

    /// The command that the message proposes, without `tatu`.
    #[track_caller]
    pub(crate) fn proposal(&self) -> &str {
        self.stderr.lines().find_map(|line| line.trim().strip_prefix("tatu ")).unwrap()
    }
}

/// The index in a signature of [`ALG`].
pub(crate) fn index_of(signature: &[u8]) -> u64 {
    u32::from_be_bytes([0, signature[0], signature[1], signature[2]]).into()
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

/// One DER element.
pub(crate) fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let length = match content.len() {
        short @ ..128 => vec![short as u8],
        medium @ ..256 => vec![0x81, medium as u8],
        long => vec![0x82, (long >> 8) as u8, long as u8],
    };
    [&[tag], &length[..], &content].concat()
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    <base64ct::Base64 as base64ct::Encoding>::encode_string(bytes)
}

pub(crate) fn pem(label: &str, der: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", base64(der))
}

/// The bytes inside a PEM block that stands alone.
pub(crate) fn pem_content(text: &str) -> Vec<u8> {
    let digits = String::from_iter(text.lines().filter(|line| !line.starts_with('-')));
    <base64ct::Base64 as base64ct::Encoding>::decode_vec(&digits).unwrap()
}

pub(crate) fn oid(dotted: &str) -> Vec<u8> {
    der(6, &[const_oid::ObjectIdentifier::new_unwrap(dotted).as_bytes()])
}
