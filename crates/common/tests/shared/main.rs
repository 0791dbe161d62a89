//! The tests of what the schemes share. The `signature` traits have theirs in each scheme's crate.

mod chains;
mod executor;
mod fork;
mod guard;
mod merkle;
mod registers;
