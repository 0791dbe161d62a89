//! The indices that one signer has had from its store.

use alloc::vec::Vec;
use core::ops::Range;

/// Signers that share a store leave gaps in each other's indices. Beyond this many ranges, the
/// lowest gap counts as taken, which can only refuse more.
const MAX_RANGES: usize = 4096;

/// Ascending ranges, with gaps between them. The highest index alone would not do, since threads
/// come back from the store in any order.
#[derive(Debug, Default)]
pub(crate) struct Taken(Vec<Range<u64>>);

impl Taken {
    /// Adds `new`, which is not empty, unless any of it is taken already.
    pub(crate) fn insert(&mut self, new: Range<u64>) -> bool {
        let at = self.0.partition_point(|range| range.end <= new.start);
        if self.0.get(at).is_some_and(|after| after.start < new.end) {
            return false;
        }
        self.0.insert(at, new);
        for before in [at, at.saturating_sub(1)] {
            if self.0.get(before + 1).is_some_and(|after| after.start == self.0[before].end) {
                self.join(before);
            }
        }
        if self.0.len() > MAX_RANGES {
            self.join(0);
        }
        true
    }

    fn join(&mut self, before: usize) {
        self.0[before].end = self.0.remove(before + 1).end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_come_in_any_order_and_only_once() {
        let mut taken = Taken::default();
        for range in [10..12, 2..4, 6..8, 4..6, 8..9, 0..1] {
            assert!(taken.insert(range));
        }
        assert_eq!(taken.0, [0..1, 2..9, 10..12]);
        for range in [0..1, 1..3, 5..6, 8..10, 9..11, 11..20, 1..30] {
            assert!(!taken.insert(range));
        }
        assert!(taken.insert(9..10) && taken.insert(1..2));
        assert_eq!((taken.0.len(), &taken.0[0]), (1, &(0..12)));
    }

    #[test]
    fn the_bound_on_memory_forgets_no_index() {
        let mut taken = Taken::default();
        let every_other = || (0..2 * MAX_RANGES as u64).map(|n| 2 * n..2 * n + 1);
        assert!(every_other().all(|range| taken.insert(range)));
        assert_eq!(taken.0.len(), MAX_RANGES);
        assert!(every_other().all(|range| !taken.insert(range)));
    }
}
