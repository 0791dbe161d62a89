//! The S-box, on any type of bit.

use core::ops::{BitAnd, BitXor};

use tatu_common::guard;

use crate::padding::check_string;
use crate::{Error, Parameters};

/// LowMC's S-box, which takes three AND gates. `T` can be a `bool`, a word that holds many bits side
/// by side, or your own type for a shared bit or a wire.
///
/// The bits are in the order of the state. Box `j` takes the bits `3j`, `3j + 1` and `3j + 2`, which
/// the cipher's authors call `c`, `b` and `a`:
///
/// | bit of the state | name | becomes |
/// |---|---|---|
/// | `3j` | `c` | `a + b + c + ab` |
/// | `3j + 1` | `b` | `a + b + ac` |
/// | `3j + 2` | `a` | `a + bc` |
///
/// On the number `4a + 2b + c` that is the table `0 1 3 6 7 4 5 2`. Bit 0 of a state is the top bit
/// of its first byte. [`Parameters::substitute`] does a whole layer.
///
/// ```
/// let (c, b, a) = (true, true, false); // 3
/// assert_eq!(tatu_lowmc::sbox([c, b, a]), [false, true, true]); // 6
/// ```
#[inline(always)]
pub fn sbox<T: Clone + BitAnd<Output = T> + BitXor<Output = T>>(bits: [T; 3]) -> [T; 3] {
    let [c, b, a] = bits;
    let [ab, ac, bc] = [a.clone() & b.clone(), a.clone() & c.clone(), b.clone() & c.clone()];
    let a_plus_b = a.clone() ^ b;
    [a_plus_b.clone() ^ c ^ ab, a_plus_b ^ ac, a ^ bc]
}

impl Parameters {
    /// Applies a round's S-box layer to one block: [`sbox`] changes its first `3m` bits, and the rest
    /// stay. No branch or address depends on the block.
    ///
    /// ```
    /// let mut block = [0b110_010_11];
    /// tatu_lowmc::Parameters::new(8, 8, 2, 1)?.substitute(&mut block)?;
    /// assert_eq!(block, [0b011_110_11]);
    /// # Ok::<(), tatu_lowmc::Error>(())
    /// ```
    pub fn substitute(self, block: &mut [u8]) -> Result<(), Error> {
        check_string(block, self.block_bits())?;
        guard::ONE_BLOCK.run(|| {
            for first in (0..3 * self.sboxes()).step_by(3) {
                let places = [first, first + 1, first + 2].map(|bit| (bit / 8, 7 - bit % 8));
                let input = places.map(|(byte, shift)| block[byte] >> shift & 1);
                for ((byte, shift), output) in places.into_iter().zip(sbox(input)) {
                    block[byte] = block[byte] & !(1 << shift) | output << shift;
                }
            }
        });
        Ok(())
    }
}
