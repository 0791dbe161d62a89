//! Looking up a table entry at a secret index. Every entry is read, so the addresses do not reveal
//! the index.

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

/// A mask costs more than reading a vector. So an entry is chosen from each group of this many by
/// masks that all groups share, and then a group is. It is a power of two.
const GROUP: usize = 8;

/// All ones in every lane if the two are equal, and else zeros.
#[inline(always)]
fn mask<S: Simd>(simd: S, public: usize, secret: u64) -> S::U64 {
    S::U64::splat(simd, Mask::equal(public as u64, secret).select(u64::MAX, 0))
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
        let mut is_place = [S::U64::splat(simd, 0); GROUP];
        for place in 0..GROUP {
            is_place[place] = mask(simd, place, self.index & (GROUP as u64 - 1));
        }
        for column in 0..limbs.div_ceil(VECTORS * lanes) {
            // A vector that would pass the entry's end overlaps the one before.
            let mut starts = [0; VECTORS];
            for vector in 0..VECTORS {
                starts[vector] = ((column * VECTORS + vector) * lanes).min(limbs - lanes);
            }
            let zeros = [S::U64::splat(simd, 0); VECTORS];
            let mut found = zeros;
            for (number, group) in table.chunks(GROUP * limbs).enumerate() {
                let mut chosen = zeros;
                for place in 0..GROUP {
                    let Some(candidate) = group.get(place * limbs..(place + 1) * limbs) else {
                        break;
                    };
                    for vector in 0..VECTORS {
                        let part = S::U64::load(simd, &candidate[starts[vector]..]);
                        chosen[vector] = chosen[vector] | (part & is_place[place]);
                    }
                }
                let is_group = mask(simd, number, self.index >> GROUP.ilog2());
                for vector in 0..VECTORS {
                    found[vector] = found[vector] | (chosen[vector] & is_group);
                }
            }
            for vector in 0..VECTORS {
                found[vector].store(&mut self.entry[starts[vector]..]);
            }
        }
    }
}
