//! A progress bar that appears only on a terminal, and only once the work has proved slow.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::quoting::Name;

const DELAY: Duration = Duration::from_millis(250);

/// The bar is erased when the work ends or the meter is dropped.
pub(crate) struct Meter {
    label: String,
    /// When the bar may appear: never, without a terminal.
    due: Option<Instant>,
    bar: Mutex<Option<ProgressBar>>,
}

impl Meter {
    pub(crate) fn new(label: impl Into<String>) -> Self {
        let due = io::stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self { label: label.into(), due, bar: Mutex::new(None) }
    }

    pub(crate) fn for_bytes(path: &Path) -> Self {
        Self::new(format!("reading {}", Name(path)))
    }

    /// Only a stream of bytes has no `total`.
    pub(crate) fn show(&self, done: u64, total: Option<u64>) {
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let Ok(mut bar) = self.bar.lock() else { return };
        if total.is_some_and(|total| done >= total) {
            *bar = None;
        } else {
            bar.get_or_insert_with(|| self.start(done, total)).set_position(done);
        }
    }

    fn start(&self, done: u64, total: Option<u64>) -> ProgressBar {
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {percent}%, {eta} left"),
            None => (ProgressBar::no_length(), "{msg}: {bytes}"),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = bar.with_style(style).with_message(self.label.clone()).with_position(done);
        bar.reset_eta();
        bar
    }
}
