//! Scalars as signed digits. Negating a point costs almost nothing, so signed digits halve the size
//! of a table.

use tatu_modmul::fields::word_from_bit;

/// The bits of a scalar that one addition takes care of, as a digit from -16 to 16.
pub(crate) const WINDOW: usize = 5;

/// The multiples of a point, from 1 up, that such a digit chooses among.
pub(crate) const ROW: usize = 1 << (WINDOW - 1);

/// The digits of a scalar of `bits` bits, with room for the last one's carry.
pub(crate) const fn windows(bits: usize, width: usize) -> usize {
    bits / width + 1
}

/// Limbs from the lowest up, or big-endian bytes. Past its end a number's bits are 0.
pub(crate) trait Number {
    /// `count` bits from `lowest` up, for a count below 64.
    fn bits(&self, lowest: usize, count: usize) -> u64;
}

impl Number for [u64] {
    #[inline(always)]
    fn bits(&self, lowest: usize, count: usize) -> u64 {
        word_from_bit(self, lowest) & ((1 << count) - 1)
    }
}

impl Number for [u8] {
    fn bits(&self, lowest: usize, count: usize) -> u64 {
        let bit = |place| self.iter().nth_back(place / 8).map_or(0, |byte| byte >> (place % 8) & 1);
        (0..count).fold(0, |all, i| all | u64::from(bit(lowest + i)) << i)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Digit {
    pub(crate) size: u64,
    /// 1 or 0.
    pub(crate) is_negative: u64,
}

impl Digit {
    /// Booth's digit: `width` bits from `lowest` up as a signed number, plus the bit below them,
    /// which repays what the digit below has borrowed. Its size is `2^(width - 1)` at most.
    #[inline(always)]
    pub(crate) fn at(number: &(impl Number + ?Sized), lowest: usize, width: usize) -> Self {
        let window = match lowest {
            0 => number.bits(0, width) << 1,
            _ => number.bits(lowest - 1, width + 1),
        };
        let is_negative = window >> width;
        let folded = (window ^ is_negative.wrapping_neg()) & ((1 << width) - 1);
        Self { size: folded.wrapping_add(1) >> 1, is_negative }
    }
}

/// The digits that are not 0 and their places, from the top, in variable time: the windowed mutual
/// opposite form. Each is odd and below `2^(width - 1)` in size, and one comes for every `width + 1`
/// bits on average.
pub(crate) fn sliding_digits_vartime(
    number: &[u64],
    bits: usize,
    width: usize,
) -> impl Iterator<Item = (usize, Digit)> {
    let mut remaining = bits + 1;
    core::iter::from_fn(move || {
        // A digit of width 1 is 0 within a run of equal bits, and a window starts where that ends.
        let top = (0..remaining).rev().find(|&place| Digit::at(number, place, 1).size != 0)?;
        remaining = (top + 1).saturating_sub(width);
        let digit = Digit::at(number, remaining, top + 1 - remaining);
        let zeros = digit.size.trailing_zeros();
        Some((remaining + zeros as usize, Digit { size: digit.size >> zeros, ..digit }))
    })
}
