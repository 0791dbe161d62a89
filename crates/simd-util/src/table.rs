//! Reading the entry of a table that a secret names, by reading them all.

use crate::ct::Mask;
use crate::{Backend, Kernel, Portable, Simd, Vector};

/// How a table is cut up. A type that returns constants gets a scan that is compiled for them.
pub trait Shape: Copy {
    /// The number of entries.
    fn entries(self) -> usize;
    /// The limbs in each.
    fn entry_len(self) -> usize;
}

/// The number of entries, and the limbs in each.
impl Shape for (usize, usize) {
    #[inline(always)]
    fn entries(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn entry_len(self) -> usize {
        self.1
    }
}

/// Copies entry `index` of `table` to `entry`, or zeros if there is no such entry. No branch or
/// address depends on `index`.
///
/// ```
/// use tatu_simd_util::{Backend, table};
///
/// let mut entry = [0; 2];
/// table::scan(Backend::detect(), (3, 2), &[10, 11, 20, 21, 30, 31], 1, &mut entry);
/// assert_eq!(entry, [20, 21]);
/// ```
#[inline(always)]
pub fn scan(backend: Backend, shape: impl Shape, table: &[u64], index: u64, entry: &mut [u64]) {
    backend.amid_serial_work().run(Scan { shape, table, index, entry });
}

struct Scan<'a, T> {
    shape: T,
    table: &'a [u64],
    index: u64,
    entry: &'a mut [u64],
}

impl<T: Shape> Kernel for Scan<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (limbs, lanes) = (self.shape.entry_len(), S::U64::LANES);
        if usize::BITS < 64 && lanes == 1 {
            return self.in_rows();
        } else if limbs < lanes {
            return self.in_columns::<_, 2>(Portable);
        }
        match limbs.div_ceil(lanes) {
            1 => self.in_columns::<_, 1>(simd),
            2 => self.in_columns::<_, 2>(simd),
            3 | 5 | 6 | 9 => self.in_columns::<_, 3>(simd),
            _ => self.in_columns::<_, 4>(simd),
        }
    }
}

impl<T: Shape> Scan<'_, T> {
    /// Goes through the table in order, for a CPU whose registers hold too little of an entry.
    #[inline(always)]
    fn in_rows(self) {
        let limbs = self.shape.entry_len();
        let entry = &mut self.entry[..limbs];
        entry.fill(0);
        for i in 0..self.shape.entries() {
            let is_wanted = Mask::equal(i as u64, self.index);
            let (runs, rest) = entry.as_chunks_mut::<4>();
            let (candidate_runs, candidate_rest) =
                self.table[i * limbs..][..limbs].as_chunks::<4>();
            let keep = |(found, &limb): (&mut u64, &u64)| *found |= is_wanted.select(limb, 0);
            for (run, candidate) in runs.iter_mut().zip(candidate_runs) {
                run.iter_mut().zip(candidate).for_each(keep);
            }
            rest.iter_mut().zip(candidate_rest).for_each(keep);
        }
    }

    /// Goes down the table once for each `VECTORS` vectors of the entry, which stay in registers.
    /// An entry must fill one vector at least.
    #[inline(always)]
    fn in_columns<S: Simd, const VECTORS: usize>(self, simd: S) {
        let (limbs, lanes) = (self.shape.entry_len(), S::U64::LANES);
        let table = &self.table[..self.shape.entries() * limbs];
        for column in 0..limbs.div_ceil(VECTORS * lanes) {
            // A vector that would pass the entry's end overlaps the one before.
            let mut starts = [0; VECTORS];
            for vector in 0..VECTORS {
                starts[vector] = ((column * VECTORS + vector) * lanes).min(limbs - lanes);
            }
            let mut found = [S::U64::splat(simd, 0); VECTORS];
            for i in 0..self.shape.entries() {
                let mask = Mask::equal(i as u64, self.index).select(u64::MAX, 0);
                let (mask, candidate) = (S::U64::splat(simd, mask), &table[i * limbs..][..limbs]);
                for vector in 0..VECTORS {
                    let part = S::U64::load(simd, &candidate[starts[vector]..]);
                    found[vector] = found[vector] | (part & mask);
                }
            }
            for vector in 0..VECTORS {
                found[vector].store(&mut self.entry[starts[vector]..]);
            }
        }
    }
}
