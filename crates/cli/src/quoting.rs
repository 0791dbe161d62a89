//! Puts users' text, such as a file name, into messages and suggested command lines, where it must
//! stay text.

use std::fmt::{self, Display};
use std::path::Path;

use shell_quote::{Bash, Sh};

use crate::paths::{is_special, with_suffix};

/// A file's name that stays text in a message. One that could start a line, steer the terminal or
/// pass for a message about another file is quoted and escaped.
pub(crate) struct Name<'a>(pub(crate) &'a Path);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.to_str().filter(|text| text.chars().all(is_visible) && !text.contains(": ")) {
            Some(text) => f.write_str(text),
            None => write!(f, "{:?}", self.0),
        }
    }
}

/// False for control characters, line separators, marks of direction and their like.
pub(crate) fn is_visible(c: char) -> bool {
    // At the start of a text, an accent that combines with a letter would be escaped too.
    c.is_ascii_graphic() || format!("a{c}").escape_debug().count() == 2
}

/// `text` from a user, with escapes for what is not [visible](is_visible).
pub(crate) fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| if is_visible(c) { c.into() } else { c.escape_debug().to_string() })
        .collect()
}

/// `path` as one word of a command line that the user can paste.
pub(crate) fn shell_word(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    match path.to_str() {
        _ if cfg!(windows) => format!("\"{}\"", escaped(&path.to_string_lossy())),
        _ if bytes.starts_with(b"-") => shell_word(&Path::new(".").join(path)),
        Some(text) if text.chars().all(is_visible) => {
            String::from_utf8_lossy(&Sh::quote_vec(text)).into()
        }
        // Only this form spells a control character with visible ones.
        _ => String::from_utf8_lossy(&Bash::quote_vec(bytes)).into(),
    }
}

/// Advice to run `command`, which converts the file `old`. Its words `OLD`, `NEW` and `file:PASS` are
/// filled in, where `NEW` is a name that is free. A pipe cannot be read again, and gets no such advice.
pub(crate) fn conversion(command: &str, old: &Path, passphrase: Option<&Path>) -> Option<String> {
    let mut names = (1..100).map(|count| with_suffix(old, ".new".repeat(count)));
    let new = names.find(|name| name.symlink_metadata().is_err()).filter(|_| !is_special(old))?;
    let fill = |word| match (word, passphrase) {
        ("OLD", _) => shell_word(old),
        ("NEW", _) => shell_word(&new),
        ("file:PASS", Some(file)) => format!("file:{}", shell_word(file)),
        _ => word.to_owned(),
    };
    let line = Vec::from_iter(command.split(' ').map(fill)).join(" ");
    Some(format!("To convert it to {}, run:\n{line}", Name(&new)))
}
