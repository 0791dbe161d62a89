//! Running the binary, and seeing what it used.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tatu_benches::Result;

pub(crate) const MIB: usize = 1 << 20;

pub(crate) struct Tatu(PathBuf);

pub(crate) struct Usage {
    pub(crate) time: Duration,
    pub(crate) peak_mib: f64,
    pub(crate) read_mib: f64,
}

impl Tatu {
    pub(crate) fn at(path: &Path) -> Result<Self> {
        Ok(Self(path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?))
    }

    /// Runs a command that must succeed, and returns its standard output.
    pub(crate) fn output(&self, folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
        succeed(Command::new(&self.0).args(arguments).current_dir(folder))
    }

    pub(crate) fn usage(&self, folder: &Path, arguments: &[&str]) -> Result<Usage> {
        let mut command = Command::new("time");
        command.args(["--format=%M", "--output=peak-kib"]).arg(&self.0).args(arguments);
        let read_before = bytes_read()?;
        let start = Instant::now();
        succeed(command.current_dir(folder))?;
        let time = start.elapsed();
        let read_mib = (bytes_read()? - read_before) as f64 / MIB as f64;
        let peak_kib: f64 = fs::read_to_string(folder.join("peak-kib"))?.trim().parse()?;
        Ok(Usage { time, peak_mib: peak_kib / 1024.0, read_mib })
    }
}

impl Usage {
    /// What [`Self::merge`] starts from.
    pub(crate) const NONE: Self = Self { time: Duration::MAX, peak_mib: 0.0, read_mib: 0.0 };

    /// Keeps the least time, since noise only adds to it, and the most of everything else.
    pub(crate) fn merge(&mut self, other: Self) {
        self.time = self.time.min(other.time);
        self.peak_mib = self.peak_mib.max(other.peak_mib);
        self.read_mib = self.read_mib.max(other.read_mib);
    }
}

fn succeed(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| format!("cannot start {command:?}: {error}"))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} ended with {}:\n{message}", output.status).into());
    }
    Ok(output.stdout)
}

/// The bytes read so far by this process and by the children that it has waited for.
fn bytes_read() -> Result<u64> {
    const PATH: &str = "/proc/self/io";
    let counts = fs::read_to_string(PATH).map_err(|error| format!("{PATH}: {error}"))?;
    let count = counts.lines().find_map(|line| line.strip_prefix("rchar: "));
    Ok(count.ok_or_else(|| format!("{PATH} has no rchar line"))?.parse()?)
}
