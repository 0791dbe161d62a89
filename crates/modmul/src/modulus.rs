//! A modulus and its constants. Throughout the crate, `r` is 2^64 and `n` is the number of limbs in
//! the modulus.

use core::fmt;

use tatu_simd_util::Backend;
use tatu_simd_util::ct::Mask;
use tatu_simd_util::valgrind::declassify;
use tatu_simd_util::wiped::{wipe, with_scratch};

use crate::arch::Kernel;
use crate::{Error, Size, division, limbs};

/// A number from 2 up to 131,072 bits, with the constants that reduce by it.
///
/// It may be secret but for its length in bits and its parity: it is set up in constant time,
/// hidden from `Debug` and wiped on drop. The [crate's front page](crate) has an example.
#[derive(Clone)]
pub struct Modulus<
    #[cfg(feature = "alloc")] Z: Size = crate::Dynamic,
    #[cfg(not(feature = "alloc"))] Z: Size,
> {
    limbs: Z::Limbs,
    /// `-1 / M` modulo `r^n`, if `M` is odd.
    mu: Z::Limbs,
    /// `floor((r^(2n) - 1) / M)`.
    nu: Z::Wide,
    length: usize,
    bits: usize,
    is_odd: bool,
    kernel: Kernel,
    pub(crate) backend: Backend,
}

impl<Z: Size> Modulus<Z> {
    /// Reads a big-endian number, which may have leading zeros.
    pub fn from_be_bytes(bytes: &[u8]) -> Result<Self, Error> {
        // These reveal where the top bit is, and no bit below it. That length is public by design, as
        // it sets the size of every loop.
        let is_zero = |byte: &u8| Mask::equal((*byte).into(), 0).declassify();
        let bytes = &bytes[bytes.iter().take_while(|byte| is_zero(byte)).count()..];
        let top_bits =
            bytes.first().map_or(0, |top| (0..8).take_while(|bit| !is_zero(&(top >> bit))).count());
        let bits = bytes.len().saturating_sub(1).saturating_mul(8).saturating_add(top_bits);
        if bits < 2 {
            return Err(Error::ModulusTooSmall);
        } else if bits > 64 * Z::MOST_LIMBS {
            return Err(Error::ModulusTooLarge { most_bits: 64 * Z::MOST_LIMBS });
        }
        let (n, backend) = (bits.div_ceil(64), Backend::detect());
        let (mut limbs, mut mu, kernel) = (Z::zeroed(n), Z::zeroed(n), Kernel::of(backend));
        limbs::read_be_bytes(limbs.as_mut(), bytes);
        let modulus = &limbs.as_ref()[..n];
        // This reveals the parity, which decides the methods that apply. A secret prime is always odd.
        let is_odd = declassify(modulus[0] & 1) == 1;
        if is_odd {
            mu.as_mut()[0] = 1;
            division::negated_exact_quotient(kernel, &mut mu.as_mut()[..n], modulus);
        }
        let nu = with_scratch(n + 1, |nu| {
            division::reciprocal(kernel, nu, modulus, (64 * n - bits) as u32);
            Z::wide_from(nu)
        });
        Ok(Self { limbs, mu, nu, length: n, bits, is_odd, kernel, backend })
    }

    /// Takes a `BigUint`, which is not constant-time.
    #[cfg(feature = "num-bigint")]
    pub fn from_biguint(modulus: &num_bigint::BigUint) -> Result<Self, Error> {
        Self::from_be_bytes(&modulus.to_bytes_be())
    }

    /// Multiplies with `backend` instead of the fastest one. The ADX instructions go with `avx2` and
    /// later backends, and Arm's `umulh` with all but `portable`.
    #[must_use]
    pub fn with_backend(mut self, backend: Backend) -> Self {
        (self.backend, self.kernel) = (backend, Kernel::of(backend));
        self
    }

    /// The instructions that multiply: `portable`, `adx`, `umulh` or `umaal`.
    pub fn kernel_name(&self) -> &'static str {
        self.kernel.name()
    }

    /// The length in bits.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The length in bytes.
    pub fn byte_len(&self) -> usize {
        self.bits.div_ceil(8)
    }

    /// Whether the modulus is odd.
    pub fn is_odd(&self) -> bool {
        self.is_odd
    }

    /// Writes the modulus, big-endian, with leading zeros to fill `bytes`.
    pub fn write_be_bytes(&self, bytes: &mut [u8]) -> Result<(), Error> {
        if bytes.len() < self.byte_len() {
            return Err(Error::OutputLength { needed: self.byte_len() });
        }
        limbs::write_be_bytes(self.limbs(), bytes);
        Ok(())
    }

    /// The modulus, big-endian, with no leading zero. The bytes are yours to wipe.
    ///
    /// ```
    /// use tatu_modmul::{Dynamic, Modulus};
    ///
    /// assert_eq!(Modulus::<Dynamic>::from_be_bytes(&[0, 1, 2])?.to_be_bytes(), [1, 2]);
    /// # Ok::<(), tatu_modmul::Error>(())
    /// ```
    #[cfg(feature = "alloc")]
    pub fn to_be_bytes(&self) -> alloc::vec::Vec<u8> {
        let mut bytes = alloc::vec![0; self.byte_len()];
        limbs::write_be_bytes(self.limbs(), &mut bytes);
        bytes
    }

    /// The modulus as a `BigUint`, which is not constant-time.
    #[cfg(feature = "num-bigint")]
    pub fn to_biguint(&self) -> num_bigint::BigUint {
        num_bigint::BigUint::from_bytes_be(&self.to_be_bytes())
    }

    /// The top one is not zero.
    #[inline]
    pub(crate) fn limbs(&self) -> &[u64] {
        &self.limbs.as_ref()[..self.length]
    }

    #[inline]
    pub(crate) fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// `n` limbs. Its low `u` are the constant for `u` limbs.
    #[inline]
    pub(crate) fn mu(&self) -> &[u64] {
        &self.mu.as_ref()[..self.length]
    }

    /// `n + 1` limbs. Its top `u + 1` are the constant for `u` limbs.
    #[inline]
    pub(crate) fn nu(&self) -> &[u64] {
        &Z::wide_limbs(&self.nu)[..=self.length]
    }

    /// `r^exponent` modulo `M`, for an exponent of `2n` at most.
    pub(crate) fn power_of_radix(&self, exponent: usize) -> Z::Limbs {
        let (mut power, n) = (Z::zeroed(self.length), self.length);
        self.with_double_width(|wide, scratch| {
            // In two steps, since `r^(2n)` has a limb too many.
            let first = exponent.min(2 * n - 1);
            wide[first] = 1;
            self.reduce_fully(wide, scratch);
            wide.rotate_right(exponent - first);
            self.reduce_fully(wide, scratch);
            power.as_mut()[..n].copy_from_slice(&wide[..n]);
        });
        power
    }

    /// A copy on the heap.
    #[cfg(feature = "rayon")]
    pub(crate) fn to_dynamic(&self) -> Modulus {
        let Self { length, bits, is_odd, kernel, backend, .. } = *self;
        let (limbs, mu, nu) = (self.limbs().into(), self.mu().into(), self.nu().into());
        Modulus { limbs, mu, nu, length, bits, is_odd, kernel, backend }
    }
}

impl<Z: Size> PartialEq for Modulus<Z> {
    fn eq(&self, other: &Self) -> bool {
        // This reveals whether they are equal, which the caller asked; where they differ stays hidden.
        self.bits == other.bits && limbs::equal(self.limbs(), other.limbs()).declassify()
    }
}

impl<Z: Size> Eq for Modulus<Z> {}

impl<Z: Size> Drop for Modulus<Z> {
    fn drop(&mut self) {
        wipe(self.limbs.as_mut());
        wipe(self.mu.as_mut());
        wipe(Z::wide_limbs_mut(&mut self.nu));
    }
}

impl<Z: Size> zeroize::ZeroizeOnDrop for Modulus<Z> {}

impl<Z: Size> fmt::Debug for Modulus<Z> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Modulus").field("bits", &self.bits).finish_non_exhaustive()
    }
}
