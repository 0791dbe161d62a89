//! The recodings have their numbers' values, and their defining properties.

use num_bigint::{BigInt, BigUint};
use tatu_ecc::methods::Width;
use tatu_ecc::methods::recoding::{
    dbns_vartime, jsf_vartime, mbns_vartime, naf_vartime, wmof_vartime, wnaf_vartime,
};
use tatu_testkit::TestRng;

fn value(digits: &[i8]) -> i32 {
    digits.iter().rev().fold(0, |high, &digit| 2 * high + i32::from(digit))
}

fn weight(digits: &[i8]) -> usize {
    digits.iter().filter(|&&digit| digit != 0).count()
}

#[test]
fn windowed_forms_are_right_and_equally_sparse() {
    assert_eq!([0, 1, 9].map(Width::new), [None; 3]);
    for bits in 2..=8 {
        let width = Width::new(bits).unwrap();
        assert!(wnaf_vartime(&[], width).is_empty() && wmof_vartime(&[], width).is_empty());
        for number in 0..=u16::MAX {
            let bytes = number.to_be_bytes();
            let (naf, mof) = (wnaf_vartime(&bytes, width), wmof_vartime(&bytes, width));
            for digits in [&naf, &mof] {
                assert_eq!(value(digits), number.into());
                assert_ne!(digits.last(), Some(&0));
                let fits = |d: &i8| *d == 0 || d % 2 != 0 && d.unsigned_abs() < 1 << (bits - 1);
                assert!(digits.iter().all(fits), "{number}, width {bits}");
            }
            assert!(naf.windows(bits.into()).all(|window| weight(window) <= 1));
            // Both have the least weight that these digits allow.
            assert_eq!(weight(&naf), weight(&mof), "{number}, width {bits}");
            assert!(bits > 2 || naf == naf_vartime(&bytes));
        }
    }
}

/// The three rules single out one form for each pair.
#[test]
fn the_joint_form_is_solinass() {
    for (a, b) in (0..600u16).flat_map(|a| (0..=255u8).map(move |b| (a, b))) {
        let columns = jsf_vartime(&a.to_be_bytes(), &[b]);
        assert!(columns.windows(3).all(|three| three.contains(&[0, 0])), "{a}, {b}");
        for (row, number) in [a.into(), b.into()].into_iter().enumerate() {
            let digits: Vec<_> = columns.iter().map(|column| column[row]).collect();
            assert_eq!(value(&digits), number);
            assert!(digits.iter().all(|digit| digit.abs() <= 1));
            for two in columns.windows(2).filter(|two| two[0][row] * two[1][row] != 0) {
                assert_eq!(two[0][row], two[1][row], "{a}, {b}");
                assert!(two[0][1 - row] == 0 && two[1][1 - row] != 0, "{a}, {b}");
            }
        }
    }
}

/// The number of terms, once the chain is seen to add up to `number` with exponents that never rise.
fn chain_len<const BASES: usize>(number: &[u8], terms: &[(i8, [usize; BASES])]) -> usize {
    let value = |&(sign, exponents): &(i8, [usize; BASES])| -> BigInt {
        let powers = exponents.iter().zip([2, 3, 5]).map(|(&e, b)| BigInt::from(b).pow(e as u32));
        sign * powers.product::<BigInt>()
    };
    assert_eq!(terms.iter().map(value).sum::<BigInt>(), BigUint::from_bytes_be(number).into());
    assert!(terms.iter().all(|(sign, _)| sign.abs() == 1));
    assert!(terms.windows(2).all(|two| (0..BASES).all(|base| two[0].1[base] >= two[1].1[base])));
    terms.len()
}

#[test]
fn chains_in_several_bases_are_right_and_short() {
    let lens = |k: &[u8]| [chain_len(k, &dbns_vartime(k)), chain_len(k, &mbns_vartime(k))];
    let mut rng = TestRng::new("chains");
    assert_eq!([lens(&[]), lens(&[0; 9])], [[0; 2]; 2]);
    for number in 1..3000u16 {
        lens(&number.to_be_bytes());
    }
    for len in [7, 8, 9, 16, 66, 192] {
        for number in [vec![0xff; len], [vec![1], vec![0; len]].concat(), rng.bytes(len)] {
            assert!(lens(&number).iter().all(|&terms| terms <= 3 * len), "{number:?}");
        }
    }
    let all: Vec<_> = (0..100).map(|_| lens(&rng.bytes(32))).collect();
    let means = [0, 1].map(|i| all.iter().map(|both| both[i]).sum::<usize>() / all.len());
    // The non-adjacent form has 85.
    assert!(means[0] <= 60 && means[1] <= 54, "{means:?}");
}
