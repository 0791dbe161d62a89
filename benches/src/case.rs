//! A named job, and who can do it.

use std::fmt;

use tatu_simd_util::Backend;

use crate::Work;

/// A named job. Nothing is set up until a runner asks for its [`Work`].
pub struct Case {
    name: String,
    operations: u32,
    setup: Box<dyn Fn(Backend) -> Work + Sync>,
    peers: Vec<Peer>,
}

/// Another crate's way to do a case's job.
pub struct Peer {
    name: &'static str,
    setup: Box<dyn Fn() -> Work + Sync>,
}

impl Case {
    /// A case without peers, in which a pass is one operation.
    pub fn new(name: String, setup: impl Fn(Backend) -> Work + Sync + 'static) -> Self {
        Self { name, operations: 1, setup: Box::new(setup), peers: Vec::new() }
    }

    /// Says that a pass is `operations` operations. Runners report the time of one.
    pub fn standing_for(self, operations: u32) -> Self {
        Self { operations, ..self }
    }

    /// Adds a peer, whose pass must do the same work and give the same output as ours.
    pub fn add_peer(&mut self, name: &'static str, setup: impl Fn() -> Work + Sync + 'static) {
        self.peers.push(Peer { name, setup: Box::new(setup) });
    }

    /// A name such as `xmss/SHA2_10_256/keygen`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many operations a pass holds.
    pub fn operations(&self) -> u32 {
        self.operations
    }

    /// For a case on two threads, the name of the one that does its job on a single thread.
    pub fn single_threaded_twin(&self) -> Option<&str> {
        self.name.strip_suffix("/2t")
    }

    /// The size of the pool that the case runs in.
    pub fn threads(&self) -> usize {
        if self.single_threaded_twin().is_some() { 2 } else { 1 }
    }

    /// The crates that do the same job. There are none without the feature `peers`.
    pub fn peers(&self) -> &[Peer] {
        &self.peers
    }

    /// Sets up tatu's side.
    pub fn work(&self, backend: Backend) -> Work {
        (self.setup)(backend)
    }
}

impl Peer {
    /// The name in reports.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Sets up the peer's side.
    pub fn work(&self) -> Work {
        (self.setup)()
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case").field("name", &self.name).finish_non_exhaustive()
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peer").field("name", &self.name).finish_non_exhaustive()
    }
}
