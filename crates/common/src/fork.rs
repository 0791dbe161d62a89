//! Telling a forked process from its parent.
//!
//! A fork copies every value, including those that must be used only once, such as a reserved index
//! or a signature that has drawn its randomness. Such a value remembers the process that made it,
//! and refuses to work in any other.

/// The process that made a value.
///
/// ```
/// let owner = tatu_common::fork::Process::current();
/// assert!(owner.is_current());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Process(u32);

impl Process {
    /// The calling process. Only Unix forks, and only `std` can ask for a process's id, so in any
    /// other build all processes count as one.
    pub fn current() -> Self {
        #[cfg(all(feature = "std", unix))]
        return Self(std::process::id());
        #[cfg(not(all(feature = "std", unix)))]
        Self(0)
    }

    /// False in a child that was forked after this value was made.
    #[must_use]
    pub fn is_current(self) -> bool {
        self == Self::current()
    }
}
