//! Exponentiation with fixed windows. Every entry of the table is read for each window.

use tatu_simd_util::ct::Mask;
use tatu_simd_util::{Kernel, Portable, Simd, Vector};

use crate::Multiplier;
use crate::scratch::with_scratch;

/// The most limbs of the table: 64 KiB.
const TABLE_LIMBS: usize = 8192;

/// Multiplies `power`, which is 1, by `base` to the big-endian `exponent`.
pub(crate) fn raise<M: Multiplier>(
    multiplier: &M,
    power: &mut [u64],
    base: &[u64],
    exponent: &[u8],
) {
    let (n, bits) = (base.len(), 8 * exponent.len());
    // In products, of which scanning one entry costs about `1 / (8n)`.
    let cost =
        |width: &usize| (1 << width) + bits.div_ceil(*width) * (8 * n + (1 << width)) / (8 * n);
    let width = (1..=6).filter(|width| n << width <= TABLE_LIMBS).min_by_key(cost).unwrap_or(1);
    let bit =
        |i: usize| exponent.iter().nth_back(i / 8).map_or(0, |byte| u64::from(byte >> (i % 8) & 1));

    with_scratch(n << width, |table| {
        table[..n].copy_from_slice(power);
        table[n..2 * n].copy_from_slice(base);
        for i in 2..1 << width {
            let source = if i % 2 == 0 { i / 2 } else { i - 1 };
            table.copy_within(source * n..(source + 1) * n, i * n);
            let entry = &mut table[i * n..][..n];
            if i % 2 == 0 { multiplier.square(entry) } else { multiplier.multiply(entry, base) }
        }
        with_scratch(n + (1 << width), |scratch| {
            let (entry, masks) = scratch.split_at_mut(n);
            for (done, lowest) in (0..bits).step_by(width).rev().enumerate() {
                if done > 0 {
                    (0..width).for_each(|_| multiplier.square(power));
                }
                let index = (0..width).fold(0, |index, i| index | bit(lowest + i) << i);
                for (i, mask) in (0..).zip(masks.iter_mut()) {
                    *mask = Mask::equal(i, index).select(u64::MAX, 0);
                }
                multiplier.modulus().backend.amid_serial_work().run(Scan { entry, table, masks });
                multiplier.multiply(power, entry);
            }
        });
    });
}

/// Copies the one entry whose mask is all ones.
struct Scan<'a> {
    entry: &'a mut [u64],
    table: &'a [u64],
    masks: &'a [u64],
}

impl Kernel for Scan<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        match self.entry.len() / S::U64::LANES {
            0 => self.in_columns::<_, 1>(Portable),
            1..4 => self.in_columns::<_, 1>(simd),
            _ => self.in_columns::<_, 4>(simd),
        }
    }
}

impl Scan<'_> {
    /// Goes down the table with `VECTORS` vectors of the entry in registers, which it must fill.
    #[inline(always)]
    fn in_columns<S: Simd, const VECTORS: usize>(self, simd: S) {
        let (n, lanes) = (self.entry.len(), S::U64::LANES);
        for column in 0..n.div_ceil(VECTORS * lanes) {
            // The last column may overlap the one before.
            let start = (column * VECTORS * lanes).min(n - VECTORS * lanes);
            let mut found = [S::U64::splat(simd, 0); VECTORS];
            for (i, &mask) in self.masks.iter().enumerate() {
                let limbs = &self.table[i * n + start..][..VECTORS * lanes];
                for vector in 0..VECTORS {
                    let candidate = S::U64::load(simd, &limbs[vector * lanes..]);
                    found[vector] = found[vector] | (candidate & S::U64::splat(simd, mask));
                }
            }
            for vector in 0..VECTORS {
                found[vector].store(&mut self.entry[start + vector * lanes..]);
            }
        }
    }
}
