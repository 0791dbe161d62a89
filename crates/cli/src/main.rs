//! The `tatu` command.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    tatu::run()
}
