//! The table scan against plain indexing.

use tatu_simd_util::table::scan;
use tatu_testkit::backends;

#[test]
fn a_scan_finds_every_entry_of_every_length() {
    for (backend, limbs) in backends().into_iter().flat_map(|b| (1..=81).map(move |n| (b, n))) {
        let table: Vec<u64> = (1..).take(5 * limbs).collect();
        let zeros = vec![0; limbs];
        let entries = (0..).zip(table.chunks(limbs));
        for (index, expected) in entries.chain([(5, &zeros[..]), (u64::MAX, &zeros)]) {
            let mut entry = vec![u64::MAX; limbs];
            scan(backend, (5, limbs), &table, index, &mut entry);
            assert_eq!(entry, expected, "{backend}, {limbs} limbs");
        }
    }
}
