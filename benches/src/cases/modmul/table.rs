//! Every method of multiplying, by size.

use std::fmt;
use std::thread::available_parallelism;

use tatu_modmul::Backend;
use tatu_modmul::threaded::Method;

use super::job::Job;
use super::ours;
use crate::Work;

/// A method of modular multiplication on a number of threads.
#[derive(Clone, Copy, Debug)]
pub enum ModmulRow {
    /// Montgomery's method on one thread.
    Montgomery,
    /// Barrett's method on one thread.
    Barrett,
    /// Montgomery's method in a residue number system, on one thread.
    Rns,
    /// A threaded method, and its threads.
    Threaded(Method, usize),
}

impl ModmulRow {
    /// The lengths of the modulus: the table's columns.
    pub const BITS: [usize; 10] = [128, 256, 512, 768, 1024, 1536, 2048, 4096, 8192, 16384];

    /// The sequential methods, every threaded one on two threads, and each again on the three or
    /// four that it has work for.
    pub fn all() -> Vec<Self> {
        let mut methods =
            vec![Method::Montgomery, Method::Barrett, Method::Bipartite, Method::Tripartite];
        methods.extend([2, 4, 8].map(|parts| Method::MultipartiteV1 { parts }));
        methods.extend([2, 4, 8].map(|parts| Method::MultipartiteV2 { parts }));
        let most_threads = |method| match method {
            Method::Tripartite
            | Method::MultipartiteV1 { parts: 2 }
            | Method::MultipartiteV2 { parts: 2 } => 3,
            _ => 4,
        };
        let mut rows = vec![Self::Montgomery, Self::Barrett, Self::Rns];
        rows.extend(methods.iter().map(|&method| Self::Threaded(method, 2)));
        rows.extend(methods.iter().map(|&method| Self::Threaded(method, most_threads(method))));
        rows
    }

    /// The size of the pool that the row runs in.
    pub fn threads(self) -> usize {
        if let Self::Threaded(_, threads) = self { threads } else { 1 }
    }

    /// How many products a pass holds.
    pub fn products(bits: usize) -> u32 {
        Job::Multiply.operations(bits)
    }

    /// Sets up the chain of the case `modmul/BITS/mul`. Every row gives the same output.
    pub fn work(self, bits: usize, backend: Backend) -> Work {
        self.doing(Job::Multiply, bits, backend)
    }

    /// Sets up a power with an exponent of 256 bits, in which RNS converts only at the ends.
    pub fn power(self, bits: usize, backend: Backend) -> Work {
        self.doing(Job::ShortPower, bits, backend)
    }

    fn doing(self, job: Job, bits: usize, backend: Backend) -> Work {
        match self {
            Self::Montgomery => job.work(bits, |m| ours::montgomery(m, backend)),
            Self::Barrett => job.work(bits, |m| ours::barrett(m, backend)),
            Self::Rns => job.work(bits, |m| ours::rns(m, backend)),
            Self::Threaded(method, threads) => {
                job.work(bits, |m| ours::threaded(m, backend, method, threads))
            }
        }
    }
}

/// A final `*` marks more threads than this machine has cores.
impl fmt::Display for ModmulRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Montgomery => f.write_str("Montgomery"),
            Self::Barrett => f.write_str("Barrett"),
            Self::Rns => f.write_str("RNS Montgomery"),
            Self::Threaded(method, threads) => {
                let cores = available_parallelism().map_or(1, usize::from);
                write!(f, "{method}, {threads} threads{}", if threads > cores { " *" } else { "" })
            }
        }
    }
}
