//! Exponentiation with fixed windows. Every entry of the table is read for each window.

use tatu_simd_util::table::scan;
use tatu_simd_util::wiped::with_scratch;

use crate::Multiplier;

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
        with_scratch(n, |entry| {
            for (done, lowest) in (0..bits).step_by(width).rev().enumerate() {
                if done > 0 {
                    (0..width).for_each(|_| multiplier.square(power));
                }
                let index = (0..width).fold(0, |index, i| index | bit(lowest + i) << i);
                scan(multiplier.modulus().backend, (1 << width, n), table, index, entry);
                multiplier.multiply(power, entry);
            }
        });
    });
}
