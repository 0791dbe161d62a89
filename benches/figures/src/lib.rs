//! The results of `cargo compare`, and the tables and chart that are made of them.

pub mod chart;
mod comparison;
mod figures;
mod line;
pub mod page;
pub mod published;
mod tables;

use std::process::ExitCode;

pub use comparison::{Comparison, Rival};
pub use figures::{Figures, Machine, Row};
pub use line::{Line, Round, SpeedUp, Verdict, median, median_by, with_unit};
pub use tables::read_figures;

/// A tool's result. The error is a message for the user.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Prints the error, if there is one, and gives the tool's exit status.
pub fn exit_status(result: Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
