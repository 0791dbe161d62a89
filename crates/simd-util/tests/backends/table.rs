//! The table scan against plain indexing.

use tatu_simd_util::table::scan;
use tatu_testkit::backends;

#[test]
fn a_scan_finds_every_entry_of_every_length() {
    for (backend, limbs) in backends().into_iter().flat_map(|b| (1..=81).map(move |n| (b, n))) {
        // Entries are read in groups of eight, of which the last may be short.
        for count in [0, 1, 5, 8, 9, 19] {
            let table: Vec<u64> = (1..).take(count * limbs).collect();
            let zeros = vec![0; limbs];
            let past_the_end = [count as u64, 1 << 32, u64::MAX].map(|index| (index, &zeros[..]));
            for (index, expected) in (0..).zip(table.chunks(limbs)).chain(past_the_end) {
                let mut entry = vec![u64::MAX; limbs];
                scan(backend, (count, limbs), &table, index, &mut entry);
                assert_eq!(entry, expected, "{backend}, {count} entries of {limbs} limbs");
            }
        }
    }
}
