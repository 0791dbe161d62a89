//! tatu's side.

use tatu_modmul::threaded::{Method, Threaded};
use tatu_modmul::{Backend, Barrett, Modulus, Montgomery, Multiplier, Residue, Rns};

use super::job::Implementation;

pub(super) fn montgomery(modulus: &[u8], backend: Backend) -> Montgomery {
    Montgomery::new(read_modulus(modulus, backend)).expect("an odd modulus")
}

pub(super) fn barrett(modulus: &[u8], backend: Backend) -> Barrett {
    Barrett::new(read_modulus(modulus, backend))
}

pub(super) fn rns(modulus: &[u8], backend: Backend) -> Rns {
    Rns::new(read_modulus(modulus, backend)).expect("an odd modulus")
}

/// The library's own choice for the current pool.
pub(super) fn automatic(modulus: &[u8], backend: Backend) -> Threaded {
    Threaded::automatic(read_modulus(modulus, backend))
}

pub(super) fn threaded(
    modulus: &[u8],
    backend: Backend,
    method: Method,
    threads: usize,
) -> Threaded {
    Threaded::new(read_modulus(modulus, backend), method, threads).expect("an odd modulus")
}

fn read_modulus(bytes: &[u8], backend: Backend) -> Modulus {
    Modulus::from_be_bytes(bytes).expect("a modulus").with_backend(backend)
}

/// A multiplier, and what a chain of its products goes inside.
trait Chains: Multiplier + Send + 'static {
    fn chain(&self, work: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
        work()
    }

    fn read(&self, bytes: &[u8]) -> Residue<'_, Self> {
        self.residue(bytes).expect("a reduced operand")
    }
}

impl Chains for Montgomery {}

impl Chains for Barrett {}

impl Chains for Rns {}

/// Opening and closing the scope is timed too.
impl Chains for Threaded {
    fn chain(&self, work: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
        self.scope(work)
    }
}

impl<M: Chains> Implementation for M {
    fn products(&mut self, a: &[u8], b: &[u8], count: u32) -> Vec<u8> {
        self.chain(|| {
            let (mut a, b) = (self.read(a), self.read(b));
            (0..count).for_each(|_| a *= &b);
            a.to_be_bytes()
        })
    }

    fn squares(&mut self, a: &[u8], count: u32) -> Vec<u8> {
        self.chain(|| {
            let mut a = self.read(a);
            (0..count).for_each(|_| a.square_in_place());
            a.to_be_bytes()
        })
    }

    fn power(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        self.chain(|| self.read(base).pow(exponent).to_be_bytes())
    }

    fn power_vartime(&mut self, base: &[u8], exponent: &[u8]) -> Vec<u8> {
        self.chain(|| self.read(base).pow_vartime(exponent).to_be_bytes())
    }
}
