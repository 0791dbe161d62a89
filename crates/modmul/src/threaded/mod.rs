//! One product on several threads, for moduli of thousands of bits.
//!
//! Handing a job to rayon takes longer than most products do. So run a chain of products inside
//! [`Threaded::scope`], where threads of the current pool stay awake and receive their parts of each
//! product through shared memory. If your products are independent, it is better to give each whole
//! product to one thread.
//!
//! ```
//! use tatu_modmul::threaded::Threaded;
//! use tatu_modmul::{Dynamic, Modulus, Multiplier};
//!
//! let ring = Threaded::automatic(Modulus::<Dynamic>::from_be_bytes(&[0xfd; 8192])?);
//! let x = ring.reduce(b"any number");
//! let cube = ring.scope(|| x.pow(&[3]));
//! assert_eq!(cube, x.square() * &x);
//! # Ok::<(), tatu_modmul::Error>(())
//! ```
//!
//! Which thread does what depends on lengths and on the scheduler, never on a value.

mod alone;
mod handoff;
mod layout;
mod method;
mod plan;
mod reduction;
mod round;
mod scope;
mod sync;
mod term;

use core::fmt;
use std::sync::Arc;

use alone::{Alone, with_multiplier};
pub use method::Method;
use plan::Plan;
use scope::SharedPlan;

use crate::lanes::across;
use crate::method::Products;
use crate::power::Exponent;
use crate::{Backend, Dynamic, Error, Modulus, Multiplier, Size};

/// A product is cut into no more shares than this.
const MOST_THREADS: usize = 64;

// The fewest limbs for which two threads beat one, as measured with ADX.
const BIPARTITE_WINS: usize = 256;
const BARRETT_WINS: usize = 256;

/// A multiplier that shares each product among threads, within a [`scope`](Self::scope).
///
/// ```
/// use tatu_modmul::threaded::{Method, Threaded};
/// use tatu_modmul::{Dynamic, Modulus, Multiplier};
///
/// let modulus = Modulus::<Dynamic>::from_be_bytes(&[0xfd; 512])?;
/// let ring = Threaded::new(modulus, Method::MultipartiteV2 { parts: 2 }, 3)?;
/// let x = ring.residue(&[12])?;
/// assert_eq!(ring.scope(|| x.square()), ring.residue(&[144])?);
/// # Ok::<(), tatu_modmul::Error>(())
/// ```
#[derive(Clone)]
pub struct Threaded<Z: Size = Dynamic> {
    alone: Alone<Z>,
    /// None if the automatic choice is a sequential method.
    shared: Option<Arc<SharedPlan>>,
    method: Method,
    threads: usize,
}

impl<Z: Size> Threaded<Z> {
    /// Cuts products by `method` into shares for up to `threads` threads, the caller included,
    /// whether or not that is faster.
    ///
    /// Fails for no threads, for parts other than 2 to 8, and for an even modulus unless the method
    /// is Barrett's.
    pub fn new(modulus: Modulus<Z>, method: Method, threads: usize) -> Result<Self, Error> {
        if let Method::MultipartiteV1 { parts } | Method::MultipartiteV2 { parts } = method
            && !(2..=8).contains(&parts)
        {
            return Err(Error::PartsOutOfRange { parts });
        } else if threads == 0 {
            return Err(Error::NoThreads);
        }
        let plan = Plan::new(modulus.to_dynamic(), method, threads.min(MOST_THREADS));
        let (alone, threads) = (Alone::new(modulus, plan.scale)?, plan.shares());
        Ok(Self { alone, shared: Some(SharedPlan::new(plan)), method, threads })
    }

    /// Uses two threads where they win, if the current pool and the machine both have two:
    /// from 16,384 bits, [`Method::Bipartite`], or for an even modulus [`Method::Barrett`]. With AVX-512
    /// IFMA, one core keeps an odd modulus up to 32,768 bits. Outside a scope, or while the second core
    /// is busy, the bipartite method is about a quarter slower than [`Montgomery`](crate::Montgomery).
    ///
    /// Otherwise it is that, or for an even modulus [`Barrett`](crate::Barrett), and a scope costs
    /// nothing.
    pub fn automatic(modulus: Modulus<Z>) -> Self {
        const SUITS: &str = "the method suits the modulus's parity";
        let n = modulus.limbs().len();
        let (threaded, crossover, method, scale) = match modulus.is_odd() {
            true => (Method::Bipartite, BIPARTITE_WINS, Method::Montgomery, n),
            false => (Method::Barrett, BARRETT_WINS, Method::Barrett, 0),
        };
        if n >= crossover
            && !(modulus.is_odd() && across::wins(modulus.backend, n, 1))
            && rayon_core::current_num_threads() > 1
            && std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
        {
            return Self::new(modulus, threaded, 2).expect(SUITS);
        }
        Self { alone: Alone::new(modulus, scale).expect(SUITS), shared: None, method, threads: 1 }
    }

    /// The method, as given or chosen.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The most threads that a product has work for, the caller included. It can be fewer than
    /// were asked for, and is 64 at most.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` on this thread, with threads of the current rayon pool helping in the products
    /// that it does by this multiplier. Outside a scope, and on other threads, the same products
    /// are done sequentially. Residues pass freely in and out.
    ///
    /// The caller does whatever share no helper has claimed, so the pool may be small or busy.
    /// Scopes may nest, call rayon, and be open on several threads at once.
    ///
    /// A helper spins between products, and leaves when the scope ends or unwinds, or after half a
    /// millisecond without work. Opening a scope allocates, and so does calling a helper back;
    /// products do not. The shared memory is wiped as the scope ends, and a helper's as it leaves.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        match &self.shared {
            Some(shared) => shared.scope(work),
            None => work(),
        }
    }

    #[inline]
    fn product_in_scope(&self, a: &mut [u64], b: Option<&[u64]>) -> bool {
        self.shared.as_ref().is_some_and(|shared| shared.product_in_scope(a, b))
    }
}

impl<Z: Size> Products for Threaded<Z> {
    #[inline]
    fn multiply(&self, a: &mut [u64], b: &[u64]) {
        if !self.product_in_scope(a, Some(b)) {
            with_multiplier!(&self.alone, |alone| alone.multiply(a, b));
        }
    }

    #[inline]
    fn square(&self, a: &mut [u64]) {
        if !self.product_in_scope(a, None) {
            with_multiplier!(&self.alone, |alone| alone.square(a));
        }
    }

    fn scale(&self) -> usize {
        with_multiplier!(&self.alone, |alone| alone.scale())
    }

    fn entry_factor(&self) -> &[u64] {
        with_multiplier!(&self.alone, |alone| alone.entry_factor())
    }

    fn leave(&self, plain: &mut [u64], a: &[u64]) {
        with_multiplier!(&self.alone, |alone| alone.leave(plain, a));
    }

    fn raise(&self, backend: Backend, a: &mut [u64], exponent: Exponent<'_>) {
        match self.shared {
            Some(_) => crate::method::raise_by_products(self, backend, a, exponent),
            None => with_multiplier!(&self.alone, |alone| alone.raise(backend, a, exponent)),
        }
    }
}

impl<Z: Size> Multiplier for Threaded<Z> {
    type Size = Z;

    #[inline]
    fn modulus(&self) -> &Modulus<Z> {
        with_multiplier!(&self.alone, |alone| alone.modulus())
    }
}

impl<Z: Size> fmt::Debug for Threaded<Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Threaded")
            .field("modulus", self.modulus())
            .field("method", &self.method)
            .field("threads", &self.threads)
            .finish()
    }
}
