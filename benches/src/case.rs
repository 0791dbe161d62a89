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

/// Another crate's way to do a case's job, or a floor under it.
pub struct Peer {
    name: &'static str,
    setup: Box<dyn Fn(Backend) -> Work + Sync>,
    is_floor: bool,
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
        self.peers.push(Peer { name, setup: Box::new(move |_| setup()), is_floor: false });
    }

    /// Adds a peer that does only the unavoidable part of the job, with tatu's own code.
    pub fn add_floor(
        &mut self,
        name: &'static str,
        setup: impl Fn(Backend) -> Work + Sync + 'static,
    ) {
        self.peers.push(Peer { name, setup: Box::new(setup), is_floor: true });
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

    /// The floors, and with the feature `peers` the crates that do the same job.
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

    /// Whether this is a floor, which has no output to agree on.
    pub fn is_floor(&self) -> bool {
        self.is_floor
    }

    /// Sets up the peer's side. Only a floor follows `backend`.
    pub fn work(&self, backend: Backend) -> Work {
        (self.setup)(backend)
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
