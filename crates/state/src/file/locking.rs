//! Files that are locked against other processes and other threads.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use tatu_common::fork::Process;

use super::FileError;
use super::disk::{FileId, Handle};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

/// An open, locked file. Each has a descriptor of its own, so a forked child is excluded like any
/// other process.
pub(super) struct Locked {
    // Closed before the turn ends: where locks belong to the process, any close releases them.
    handle: Handle,
    _turn: Turn,
}

impl Locked {
    /// Opens a key, which is of no use without its lock.
    pub(super) fn key(
        path: &Path,
        options: &OpenOptions,
        access: Access,
    ) -> Result<Self, FileError> {
        Self::open(path, options, access, |_| false)
    }

    /// Opens a log. Its lock only stops copies of a key, so a volume without locks still serves.
    pub(super) fn log(
        path: &Path,
        options: &OpenOptions,
        access: Access,
    ) -> Result<Self, FileError> {
        Self::open(path, options, access, means_no_locks)
    }

    fn open(
        path: &Path,
        options: &OpenOptions,
        access: Access,
        is_harmless: fn(&io::Error) -> bool,
    ) -> Result<Self, FileError> {
        let handle = Handle::open(path, options)?;
        let id = handle.id()?;
        let turn = Turn::take(id.clone()).ok_or_else(|| FileError::Exists { path: path.into() })?;
        let locked = Self { handle, _turn: turn };
        loop {
            let outcome = match access {
                Access::Read => locked.file.lock_shared(),
                Access::Write => locked.file.lock(),
            };
            match outcome {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if !is_harmless(&error) => {
                    return Err(FileError::io("lock", path)(error));
                }
                _ => break,
            }
        }
        // Another file may have been renamed over this one while we waited.
        if FileId::of(path).map_err(FileError::io("examine", path))? != id {
            return Err(FileError::Replaced { path: path.into() });
        }
        Ok(locked)
    }
}

/// Whether `error` says that the volume has no locks. NFS without its lock service answers ENOLCK,
/// and SMB on macOS answers ENOTSUP.
fn means_no_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        let no_locks = [Errno::NOLCK, Errno::NOTSUP, Errno::OPNOTSUPP];
        if Errno::from_io_error(error).is_some_and(|number| no_locks.contains(&number)) {
            return true;
        }
    }
    error.kind() == ErrorKind::Unsupported
}

impl Deref for Locked {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.handle
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing alone would leave the lock with a child that another thread has just forked.
        let _ = self.handle.file.unlock();
    }
}

/// One thread's right to lock a file. On some systems, such as Solaris, a file's lock belongs to
/// the process, and would let all of its threads in at once.
struct Turn(Claim);

/// A file, and the process: a forked child must not wait for its parent's threads.
type Claim = (FileId, Process);

static TURNS: Mutex<Vec<(Claim, ThreadId)>> = Mutex::new(Vec::new());
static TURN_ENDED: Condvar = Condvar::new();

fn turns() -> MutexGuard<'static, Vec<(Claim, ThreadId)>> {
    TURNS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Turn {
    /// `None` if this thread has the file already, as when a key is named as its own log.
    fn take(file: FileId) -> Option<Self> {
        let (claim, thread) = ((file, Process::current()), thread::current().id());
        let mut turns = turns();
        while let Some((_, holder)) = turns.iter().find(|(held, _)| *held == claim) {
            if *holder == thread {
                return None;
            }
            turns = TURN_ENDED.wait(turns).unwrap_or_else(PoisonError::into_inner);
        }
        turns.push((claim.clone(), thread));
        Some(Self(claim))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        turns().retain(|(held, _)| *held != self.0);
        TURN_ENDED.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_volume_without_locks_is_told_from_a_failing_one() {
        use rustix::io::Errno;
        let answers = [Errno::NOLCK, Errno::NOTSUP, Errno::NOSYS, Errno::IO, Errno::BADF];
        let verdicts = answers.map(|number| means_no_locks(&number.into()));
        assert_eq!(verdicts, [true, true, true, false, false]);
    }

    #[test]
    fn threads_take_turns_without_the_systems_lock() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (id, is_inside) = (FileId::of(file.path()).unwrap(), AtomicBool::new(false));
        let visit = || {
            let _turn = Turn::take(id.clone()).unwrap();
            assert!(!is_inside.swap(true, SeqCst));
            assert!(Turn::take(id.clone()).is_none());
            thread::yield_now();
            is_inside.store(false, SeqCst);
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..200).for_each(|_| visit()));
            }
        });
    }
}
