//! Sets of indices, as ascending ranges with gaps between them.

use std::ops::Range;

/// The indices that are in any of `ranges`.
pub fn joined(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut ranges = sorted(ranges);
    ranges.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
        touches
    });
    ranges
}

/// The indices of `set`, which is joined already, that are in none of `holes`.
pub fn without(set: &[Range<u64>], holes: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let (holes, mut rest) = (joined(holes), Vec::new());
    for range in set {
        let mut start = range.start;
        let later = &holes[holes.partition_point(|hole| hole.end <= range.start)..];
        for hole in later.iter().take_while(|hole| hole.start < range.end) {
            rest.push(start..hole.start);
            start = hole.end;
        }
        rest.push(start..range.end);
    }
    joined(rest)
}

/// The indices that are in two or more of `ranges`.
pub(super) fn overlaps(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut covered_end = 0;
    joined(sorted(ranges).into_iter().map(|range| {
        let overlap = range.start..range.end.min(covered_end);
        covered_end = covered_end.max(range.end);
        overlap
    }))
}

fn sorted(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut ranges = Vec::from_iter(ranges.into_iter().filter(|range| !range.is_empty()));
    ranges.sort_by_key(|range| range.start);
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_agree_with_counting() {
        let all = || (0..5).flat_map(|start| (start..6).map(move |end| start..end));
        let members = |set: Vec<Range<u64>>| Vec::from_iter(set.into_iter().flatten());
        let those = |wanted: &dyn Fn(&u64) -> bool| Vec::from_iter((0..6).filter(wanted));
        for (a, b) in all().flat_map(|a| all().map(move |b| (a.clone(), b))) {
            for c in all() {
                let three = [a.clone(), b.clone(), c.clone()];
                let count =
                    |index: &u64| three.iter().filter(|range| range.contains(index)).count();
                assert_eq!(members(joined(three.clone())), those(&|index| count(index) > 0));
                assert_eq!(members(overlaps(three.clone())), those(&|index| count(index) > 1));
                let rest = without(&joined([a.clone(), b.clone()]), [c.clone()]);
                assert_eq!(members(rest), those(&|index| count(index) > 0 && !c.contains(index)));
            }
        }
    }
}
