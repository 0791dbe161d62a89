//! Many independent powers, products or squares at once, each in a lane of a vector.
//!
//! Every operation has its own operands and its own odd modulus, as when a server signs with RSA,
//! answers Diffie-Hellman shares, or tests candidates for primes.
//!
//! ```
//! use tatu_modmul::batch::{self, Options};
//! use tatu_modmul::{Dynamic, Modulus, Montgomery, Multiplier};
//!
//! let ring = |byte| Montgomery::new(Modulus::<Dynamic>::from_be_bytes(&[byte; 128])?);
//! let rings = [ring(0xf1)?, ring(0xf3)?, ring(0xf5)?, ring(0xf7)?];
//! let bases = rings.each_ref().map(|ring| ring.reduce(b"any number"));
//! let exponents = [[1; 128], [2; 128], [3; 128], [4; 128]];
//!
//! let powers = batch::pow(&bases, &exponents, Options::new())?;
//! assert_eq!(powers[2], bases[2].pow(&exponents[2]));
//! # Ok::<(), tatu_modmul::Error>(())
//! ```
//!
//! A batch may have any length, and may mix sizes. Operations share vectors if their moduli have the
//! same number of 64-bit limbs and the same [backend](crate::Modulus::with_backend). A vector holds
//! two operations with NEON, four with AVX2 and eight with AVX-512. An operation runs by itself where
//! that is faster: if its modulus is short or above 8192 bits, if too few other operations can share
//! its vectors, or on an Arm core whose scalar multiplier beats its vector one (the backend
//! `neon-sha3`).
//!
//! That choice depends on lengths and never on values, and no branch or address depends on the values
//! in any lane. The lanes' work space is on the heap, and takes up to 1 MiB per thread. Both the work
//! space and the stack are wiped afterwards.

use alloc::vec::Vec;
use core::cmp::Reverse;

use tatu_common::{Executor, guard};

use crate::lanes::side_by_side::{Lane, Operation, operate};
use crate::lanes::{MOST_LIMBS, Shape, Unit};
use crate::method::Products;
use crate::power::Exponent;
use crate::{Backend, Error, Montgomery, Multiplier, Residue, Size};

/// Where a batch does its work. No option changes a result.
///
/// The default is the calling thread. With the feature `rayon`, `Options::new().parallel()` shares the
/// batch among the threads of the caller's pool, one vector of operations at a time. The
/// [module's page](self) has an example.
pub type Options = Executor;

/// Each base to the power of its big-endian exponent, as by [`Residue::pow`].
///
/// Fails unless there are as many exponents as bases.
pub fn pow<'a, Z: Size>(
    bases: &[Residue<'a, Montgomery<Z>>],
    exponents: &[impl AsRef<[u8]>],
    options: Options,
) -> Result<Vec<Residue<'a, Montgomery<Z>>>, Error> {
    same_length(bases.len(), exponents.len())?;
    Ok(run(Operation::Power, bases, |index| (&[], exponents[index].as_ref()), options))
}

/// Each residue of `left` times the one at the same place in `right`.
///
/// Fails unless the two are equally long, and each pair has one modulus.
///
/// ```
/// use tatu_modmul::batch::{self, Options};
/// use tatu_modmul::{Dynamic, Modulus, Montgomery, Multiplier};
///
/// let ring = Montgomery::new(Modulus::<Dynamic>::from_be_bytes(&[0xfd; 256])?)?;
/// let numbers = [2, 3, 5, 7].map(|number| ring.reduce(&[number]));
/// let products = batch::mul(&numbers, &numbers, Options::new())?;
/// assert_eq!(products, batch::square(&numbers, Options::new()));
/// assert_eq!(products[3], ring.reduce(&[49]));
/// # Ok::<(), tatu_modmul::Error>(())
/// ```
pub fn mul<'a, Z: Size>(
    left: &[Residue<'a, Montgomery<Z>>],
    right: &[Residue<'_, Montgomery<Z>>],
    options: Options,
) -> Result<Vec<Residue<'a, Montgomery<Z>>>, Error> {
    same_length(left.len(), right.len())?;
    for (left, right) in left.iter().zip(right) {
        let (left, right) = (left.multiplier(), right.multiplier());
        if !core::ptr::eq(left, right) && left.modulus() != right.modulus() {
            return Err(Error::DifferentModuli);
        }
    }
    Ok(run(Operation::Multiply, left, |index| (right[index].limbs(), &[]), options))
}

/// The square of each residue. [`mul`] has an example.
pub fn square<'a, Z: Size>(
    residues: &[Residue<'a, Montgomery<Z>>],
    options: Options,
) -> Vec<Residue<'a, Montgomery<Z>>> {
    run(Operation::Square, residues, |_| (&[], &[]), options)
}

fn same_length(left: usize, right: usize) -> Result<(), Error> {
    if left == right { Ok(()) } else { Err(Error::BatchLengths { left, right }) }
}

/// `second` gives the factor and the exponent at an index.
fn run<'a, 'b, Z: Size>(
    operation: Operation,
    residues: &[Residue<'a, Montgomery<Z>>],
    second: impl Fn(usize) -> (&'b [u64], &'b [u8]),
    options: Options,
) -> Vec<Residue<'a, Montgomery<Z>>> {
    let size = |index: usize| {
        let modulus = residues[index].multiplier().modulus();
        (modulus.limbs().len(), modulus.backend.name(), Reverse(second(index).1.len()))
    };
    let mut results = residues.to_vec();
    // Like goes with like, and the longest exponents first.
    let mut sorted: Vec<_> = results.iter_mut().enumerate().collect();
    sorted.sort_by_key(|&(index, _)| size(index));
    let (mut rings, mut lanes) = (Vec::<Ring<'_>>::new(), Vec::new());
    for (index, result) in sorted {
        let (ring, (factor, exponent)) = (result.multiplier(), second(index));
        rings.push(ring);
        lanes.push(Lane { ring: ring.constants(), value: result.limbs_mut(), factor, exponent });
    }
    work_through(operation, &rings, &mut lanes, options);
    results
}

/// What does an operation by itself.
type Ring<'a> = &'a (dyn Products + Sync);

fn work_through(
    operation: Operation,
    rings: &[Ring<'_>],
    lanes: &mut [Lane<'_>],
    options: Options,
) {
    let (mut groups, mut rest) = (Vec::new(), lanes);
    while !rest.is_empty() {
        let ring = rings[rings.len() - rest.len()];
        let count = sharing_a_vector(operation, rest);
        groups.push((ring, rest.split_off_mut(..count).expect("they were counted")));
    }
    let work = |(ring, group): (Ring<'_>, &mut [Lane<'_>])| match group {
        [lane] => match operation {
            Operation::Multiply => ring.multiply(lane.value, lane.factor),
            Operation::Square => ring.square(lane.value),
            Operation::Power => {
                ring.raise(lane.ring.backend, lane.value, Exponent::Secret(lane.exponent));
            }
        },
        _ => operate(group[0].ring.backend, operation, group),
    };
    guard::BATCH.run(|| options.for_each(guard::BATCH, groups, work));
}

/// How many of the first operations to do side by side, or 1 if the first is faster by itself.
fn sharing_a_vector(operation: Operation, lanes: &[Lane<'_>]) -> usize {
    let (backend, n) = (lanes[0].ring.backend, lanes[0].value.len());
    let Some(shape) = backend.shape() else { return 1 };
    let is_alike = |lane: &&Lane<'_>| lane.ring.backend == backend && lane.value.len() == n;
    let group = &lanes[..lanes.iter().take(shape.lanes).take_while(is_alike).count()];
    // In the lanes, all take as long as the first. Entering and leaving is worth a byte of exponent.
    let work = |lane: &Lane<'_>| lane.exponent.len() as u64;
    let (apart, first) = match operation {
        Operation::Power => (group.iter().map(work).sum(), work(&group[0]) + 1),
        _ => (group.len() as u64, 1),
    };
    match vector_cost(backend, shape, operation, n) {
        Some(tenths) if 10 * apart > tenths * first => group.len(),
        _ => 1,
    }
}

/// The time of a vector of operations on `n` limbs, in tenths of that of one by itself. None if even a
/// full vector loses. Single products gain little, as cutting their operands into digits takes long.
///
/// The x86 figures were timed on a Zen 4.
fn vector_cost(backend: Backend, shape: Shape, operation: Operation, n: usize) -> Option<u64> {
    // Arm's cores with SHA3 multiply whole limbs at full speed. The older ones take seven cycles.
    if !(4..=MOST_LIMBS).contains(&n) || backend.name() == "neon-sha3" {
        return None;
    }
    match (operation == Operation::Power, shape.lanes, shape.is_split, n) {
        (true, 8, true, 8..20) => Some(26),
        (true, 8, true, _) => Some(44),
        (true, 8, false, ..8) => Some(62),
        (true, 8, false, _) => Some(48),
        (true, 4, _, 8..) => Some(28),
        (true, 2, _, 16..) => Some(15),
        (false, 8, true, 16..) | (false, 8, false, 48..) => Some(64),
        (false, 4, _, 64..) => Some(36),
        _ => None,
    }
}
