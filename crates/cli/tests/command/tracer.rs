//! Runs the command under `ptrace`, so that a test can act between any two of its system calls.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::fs::FileExt;
use std::process::Stdio;

use nix::sys::ptrace::{self, Event, Options};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::Pid;

use crate::sandbox::Sandbox;

/// The command, stopped before or after a system call of its first thread.
pub(crate) struct Stopped {
    pid: Pid,
    /// It has called `exit`, and its memory is about to be released.
    pub(crate) is_exiting: bool,
}

impl Stopped {
    pub(crate) fn kill(&self) {
        kill(self.pid, Signal::SIGKILL).unwrap();
    }

    /// Every page that the command can write and that is not all zeros.
    pub(crate) fn memory(&self) -> Vec<u8> {
        let memory = File::open(format!("/proc/{}/mem", self.pid)).unwrap();
        let maps = fs::read_to_string(format!("/proc/{}/maps", self.pid)).unwrap();
        let (mut content, mut page) = (Vec::new(), [0; 4096]);
        for (range, _) in maps.lines().filter_map(|line| line.split_once(" rw")) {
            let (start, end) = range.split_once('-').unwrap();
            let [start, end] = [start, end].map(|hex| u64::from_str_radix(hex, 16).unwrap());
            for address in (start..end).step_by(page.len()) {
                memory.read_exact_at(&mut page, address).unwrap();
                if page != [0; 4096] {
                    content.extend(page);
                }
            }
        }
        content
    }
}

/// Runs `tatu` with the shell words in `line`, and calls `act` at every stop. Returns the exit status,
/// unless the command was killed, and its messages.
#[expect(clippy::zombie_processes, reason = "`waitpid` reaps it")]
pub(crate) fn trace(
    sandbox: &Sandbox,
    line: &str,
    mut act: impl FnMut(&Stopped),
) -> (Option<i32>, String) {
    // The shell waits for a line, so that the tracer is in place before the command starts.
    let mut child =
        sandbox.shell(&format!("read _; exec tatu {line}")).stdin(Stdio::piped()).spawn().unwrap();
    let pid = Pid::from_raw(child.id() as i32);
    ptrace::attach(pid).unwrap();
    waitpid(pid, None).unwrap();
    let events =
        Options::PTRACE_O_TRACESYSGOOD | Options::PTRACE_O_TRACEEXEC | Options::PTRACE_O_TRACEEXIT;
    ptrace::setoptions(pid, events | Options::PTRACE_O_EXITKILL).unwrap();
    writeln!(child.stdin.take().unwrap()).unwrap();
    let status = loop {
        // This fails once the command has been killed.
        let _ = ptrace::syscall(pid, None);
        match waitpid(pid, None).unwrap() {
            WaitStatus::Exited(_, status) => break Some(status),
            WaitStatus::Signaled(..) => break None,
            WaitStatus::PtraceEvent(_, _, event) if event == Event::PTRACE_EVENT_EXIT as i32 => {
                act(&Stopped { pid, is_exiting: true });
            }
            _ => act(&Stopped { pid, is_exiting: false }),
        }
    };
    let mut messages = String::new();
    child.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
    (status, messages)
}
