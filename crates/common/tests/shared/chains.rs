//! Digits and walks of every width, against plain loops.

use sha2::{Digest, Sha256};
use tatu_common::chains::{self, Base2, Base4, Base16, Base256, Digits, Walk};
use tatu_simd_util::hash::{HashKernel, LaneHash};
use tatu_testkit::{TestRng, backends};

/// The numbers are those of RFC 8554, RFC 9858 and RFC 8391.
#[test]
fn the_counts_of_chains_are_the_standards() {
    let counts = |n| [Base2::chains(n), Base4::chains(n), Base16::chains(n), Base256::chains(n)];
    assert_eq!([counts(32), counts(24)], [[265, 133, 67, 34], [200, 101, 51, 26]]);
    assert_eq!([16, 64].map(Base16::chains), [35, 131]);
}

fn check_digits<const POSITIONS: usize, const PER_BYTE: usize>() {
    let value = |digits: &[u8]| digits.iter().fold(0, |high, &low| high * POSITIONS + low as usize);
    for message in [vec![0; 32], vec![0xff; 32], TestRng::new("digits").bytes(24)] {
        let mut digits = vec![0xaa; Digits::<POSITIONS, PER_BYTE>::chains(message.len())];
        Digits::<POSITIONS, PER_BYTE>::write(&message, &mut digits);
        assert!(digits.iter().all(|&digit| usize::from(digit) < POSITIONS));
        let (of_message, checksum) = digits.split_at(PER_BYTE * message.len());
        assert!(of_message.chunks(PER_BYTE).map(value).eq(message.iter().map(|&byte| byte.into())));
        let steps_left = of_message.iter().map(|&digit| POSITIONS - 1 - usize::from(digit));
        assert_eq!(value(checksum), steps_left.sum());

        let mut expected = Vec::from_iter(digits.iter().copied().enumerate());
        expected.retain(|&(_, digit)| digit > 0);
        expected.sort_by_key(|&(_, digit)| std::cmp::Reverse(digit));
        let order = &mut vec![0; digits.len()];
        let sorted = Digits::<POSITIONS, PER_BYTE>::longest_first(&digits, |digit| digit, order);
        assert_eq!(Vec::from_iter(sorted), expected);
    }
}

#[test]
fn digits_spell_the_message_and_its_checksum_and_sort_by_length() {
    check_digits::<2, 8>();
    check_digits::<4, 4>();
    check_digits::<16, 2>();
    check_digits::<256, 1>();
}

/// Each step hashes the value, and leaves the address alone.
struct Walks<'a>(&'a [u8], &'a mut [[u8; 32]]);

impl HashKernel for Walks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<H: LaneHash>(self, hash: H) {
        let walks = self.0.iter().enumerate();
        chains::walk(
            hash,
            walks.map(|(slot, &steps)| Walk { slot, address: [0], steps }),
            self.1,
            #[inline(always)]
            |_, values, steps| {
                for _ in 0..steps {
                    let mut state = hash.start();
                    hash.absorb(&mut state, 0, values, 32);
                    *values = hash.finish(&mut state, 32);
                }
            },
        );
    }
}

#[test]
fn walks_of_up_to_255_steps_share_the_lanes() {
    let steps = [&[255, 0, 1, 254, 16][..], &TestRng::new("steps").bytes(30), &[255]].concat();
    let starts = Vec::from_iter((0..steps.len()).map(|chain| [chain as u8; 32]));
    let end = |(start, &steps): (&[u8; 32], _)| {
        (0..steps).fold(*start, |value, _| Sha256::digest(value).into())
    };
    let expected = Vec::from_iter(starts.iter().zip(&steps).map(end));
    for backend in backends() {
        let mut values = starts.clone();
        backend.sha256(Walks(&steps, &mut values));
        assert_eq!(values, expected, "on {backend}");
    }
}
