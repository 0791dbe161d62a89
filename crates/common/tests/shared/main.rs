//! The tests of what the schemes share. The `signature` traits have theirs in each scheme's crate.

mod executor;
mod fork;
mod guard;
