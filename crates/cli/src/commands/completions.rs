//! `tatu completions` writes a shell's completion script.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::output;
use crate::report::Result;

pub(super) fn run(shell: Shell) -> Result<()> {
    // Into memory, since the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tatu", &mut script);
    output::print_listing(&String::from_utf8_lossy(&script))
}
