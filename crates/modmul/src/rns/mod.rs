//! Montgomery's method in a residue number system.

mod bases;
mod channel;
mod product;

use alloc::vec;
use core::fmt;

use tatu_simd_util::Portable;
use tatu_simd_util::wiped::{wipe, with_scratch};

use crate::arch::with_rows;
use crate::lanes::radix::Radix;
use crate::method::Products;
use crate::power::{self, Exponent};
use crate::{Backend, Barrett, Error, Modulus, Multiplier, Size, limbs, schoolbook};
use bases::Bases;
use channel::PRIME_BITS;
use product::{Enter, Product};

/// The longest modulus: a lane must hold a product for each prime of a base.
const MOST_BITS: usize = 16_384;

/// Montgomery's method in a residue number system (RNS), for an odd modulus of up to 16,384 bits.
///
/// A number is held as its remainders by many small primes, the *channels*, with one in each vector
/// lane. No carry passes between them. A power stays in that form throughout, while a single product
/// converts its operands and its result, which takes longer than the product does.
///
/// It is for study: [`Montgomery`](crate::Montgomery) is faster. Its tables take 120 KiB at 2048 bits,
/// and grow with the square of the length.
///
/// ```
/// use tatu_modmul::{Dynamic, Modulus, Multiplier, Rns};
///
/// let field = Rns::new(Modulus::<Dynamic>::from_be_bytes(&65_537u32.to_be_bytes())?)?;
/// assert_eq!(field.residue(&[3])?.pow(&65_536u32.to_be_bytes()), field.one());
/// # Ok::<(), tatu_modmul::Error>(())
/// ```
#[derive(Clone)]
pub struct Rns<Z: Size = crate::Dynamic> {
    modulus: Modulus<Z>,
    bases: Bases,
    /// A residue `x` is kept as `x·P`, where `P` is the product of the first base. So this is `P`.
    one: Z::Limbs,
    entry_factor: Z::Limbs,
}

impl<Z: Size> Rns<Z> {
    /// Fails for a modulus that is even or too long.
    ///
    /// The channels are the primes just below 2^27 that do not divide the modulus. So if one does, as
    /// none does a large prime or an RSA modulus, the time shows it.
    pub fn new(modulus: Modulus<Z>) -> Result<Self, Error> {
        if !modulus.is_odd() {
            return Err(Error::EvenModulus);
        } else if modulus.bits() > MOST_BITS {
            return Err(Error::ModulusTooLarge { most_bits: MOST_BITS });
        }
        let (bases, n) = (Bases::new(&modulus), modulus.limbs().len());
        let mut bytes = vec![0; 8 * bases.first_product.len()];
        limbs::write_be_bytes(&bases.first_product, &mut bytes);
        let plain = Barrett::new(modulus.clone());
        let product = plain.reduce(&bytes);
        let (mut one, mut entry_factor) = (Z::zeroed(n), Z::zeroed(n));
        one.as_mut()[..n].copy_from_slice(product.limbs());
        entry_factor.as_mut()[..n].copy_from_slice(product.square().limbs());
        Ok(Self { modulus, bases, one, entry_factor })
    }

    /// Calls `work` with room for two numbers in channels and for a product's work. Then sets `a` to
    /// the result of the last product.
    fn in_channels(&self, a: &mut [u64], work: impl FnOnce(&[u64], [&mut [u64]; 3])) {
        let len = 2 * self.bases.padded_len;
        with_scratch(3 * len, |memory| {
            let (first, memory) = memory.split_at_mut(len);
            let (second, scratch) = memory.split_at_mut(len);
            work(a, [first, second, scratch]);
            self.read_out(a, &scratch[..=self.bases.len]);
        });
    }

    fn enter(&self, channels: &mut [u64], limbs: &[u64], scratch: &mut [u64]) {
        let radix = Radix { width: PRIME_BITS, digits: self.bases.padded_len, excess: 0 };
        let digits = &mut scratch[..radix.digits];
        radix.split(Portable, digits, limbs, 0);
        self.modulus.backend.run(Enter { bases: &self.bases, channels, digits });
    }

    fn channel_product(&self, a: &mut [u64], b: Option<&[u64]>, scratch: &mut [u64]) {
        self.modulus.backend.run(Product { bases: &self.bases, a, b, scratch });
    }

    /// Reduces `z = Σ x_j·P'/m'_j - g·P'`, given each `x_j` and then `g`.
    fn read_out(&self, a: &mut [u64], coefficients: &[u64]) {
        self.modulus.with_double_width(|wide, scratch| {
            let z = &mut wide[..=a.len()];
            for (term, &factor) in self.bases.terms.chunks_exact(z.len()).zip(coefficients) {
                with_rows!(self.modulus.kernel(), |rows| schoolbook::add_row(
                    rows, z, term, factor
                ));
            }
            self.modulus.reduce_fully(z, scratch);
            a.copy_from_slice(&z[..a.len()]);
        });
    }
}

impl<Z: Size> Products for Rns<Z> {
    fn multiply(&self, a: &mut [u64], b: &[u64]) {
        self.in_channels(a, |a, [first, second, scratch]| {
            self.enter(first, a, scratch);
            self.enter(second, b, scratch);
            self.channel_product(first, Some(second), scratch);
        });
    }

    fn square(&self, a: &mut [u64]) {
        self.in_channels(a, |a, [first, _, scratch]| {
            self.enter(first, a, scratch);
            self.channel_product(first, None, scratch);
        });
    }

    /// `P` is no power of `r`. It depends on the modulus alone, so any number but 0 will do.
    fn scale(&self) -> usize {
        usize::MAX
    }

    fn entry_factor(&self) -> &[u64] {
        &self.entry_factor.as_ref()[..self.modulus.limbs().len()]
    }

    fn raise(&self, backend: Backend, a: &mut [u64], exponent: Exponent<'_>) {
        let one = &self.one.as_ref()[..a.len()];
        self.in_channels(a, |a, [power, base, scratch]| {
            self.enter(power, one, scratch);
            self.enter(base, a, scratch);
            let mut chain = |a: &mut [u64], b: Option<&[u64]>| self.channel_product(a, b, scratch);
            power::raise(&mut chain, backend, [power, base], exponent);
            // The power may have come straight from the table, and only a product can be read out.
            self.enter(base, one, scratch);
            self.channel_product(power, Some(base), scratch);
        });
    }
}

impl<Z: Size> Multiplier for Rns<Z> {
    type Size = Z;

    fn modulus(&self) -> &Modulus<Z> {
        &self.modulus
    }
}

impl<Z: Size> Drop for Rns<Z> {
    fn drop(&mut self) {
        wipe(self.one.as_mut());
        wipe(self.entry_factor.as_mut());
    }
}

impl<Z: Size> fmt::Debug for Rns<Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rns").field(&self.modulus).finish()
    }
}
