//! Reading conformance data from the folder that `TATU_VECTORS` names.
//!
//! A file holds records separated by blank lines. A record is a run of `name = value` lines, and
//! lines that start with `#` are comments. A line `[a,b]` starts a section. Anything missing is a
//! panic, never a skip.

use std::fmt::{self, Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// The path of a file or folder under `TATU_VECTORS`, which must exist.
pub fn vector_path(relative: &str) -> PathBuf {
    let root = std::env::var_os("TATU_VECTORS").expect("set TATU_VECTORS to the vectors' folder");
    let path = Path::new(&root).join(relative);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// The files of `folder` with the given extension, sorted. There must be at least one.
pub fn vector_files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = vector_path(folder).read_dir().expect("the vectors' folder is readable");
    let mut files: Vec<_> = entries.map(|entry| entry.expect("a folder entry").path()).collect();
    files.retain(|path| path.extension().is_some_and(|found| found == extension));
    assert!(!files.is_empty(), "no .{extension} files in {folder}");
    files.sort();
    files
}

/// One record. It displays as its file and line.
#[derive(Clone, Debug)]
pub struct Record {
    origin: String,
    section: String,
    fields: Vec<(String, String)>,
}

/// Every record of a file. There must be at least one.
pub fn read_records(path: &Path) -> Vec<Record> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    let mut records: Vec<Record> = Vec::new();
    let (mut in_record, mut section) = (false, "");
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() {
            in_record = false;
        } else if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            (in_record, section) = (false, name);
        } else if !line.starts_with('#') {
            let origin = format!("{}:{number}", path.display());
            let (name, value) = line.split_once('=').unwrap_or_else(|| panic!("{origin}: no '='"));
            if !std::mem::replace(&mut in_record, true) {
                records.push(Record { origin, section: section.to_owned(), fields: Vec::new() });
            }
            let record = records.last_mut().expect("a record is open");
            record.fields.push((name.trim().to_owned(), value.trim().to_owned()));
        }
    }
    assert!(!records.is_empty(), "{} has no records", path.display());
    records
}

impl Record {
    /// What stands between the brackets of the last section header. It is empty if there is none.
    pub fn section(&self) -> &str {
        &self.section
    }

    /// The value of a field that may be absent.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.as_str())
    }

    /// The value of a field.
    pub fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_else(|| panic!("{self}: no field {name}"))
    }

    /// The bytes of a field in hex.
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        hex::decode(self.text(name)).unwrap_or_else(|error| panic!("{self}: {name}: {error}"))
    }

    /// A field as any type that reads from text.
    pub fn parse<T: FromStr<Err: Debug>>(&self, name: &str) -> T {
        self.text(name).parse().unwrap_or_else(|error| panic!("{self}: {name}: {error:?}"))
    }
}

impl Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)
    }
}
