//! Sixteen powers, each with its own modulus, base and exponent.

use std::hint::black_box;

use tatu_modmul::batch::{self, Options};
use tatu_modmul::{Backend, Multiplier};

use super::job::numbers;
use super::ours;
use crate::{Case, Work};

const POWERS: u32 = 16;

pub(super) fn case(bits: usize) -> Case {
    let case = Case::new(format!("modmul/{bits}/pow-batch"), move |backend| ours(bits, backend));
    #[cfg(feature = "peers")]
    let case = peers::added_to(case, bits);
    case.standing_for(POWERS)
}

/// The moduli, the bases and the exponents.
fn inputs(bits: usize) -> [Vec<Vec<u8>>; 3] {
    let all: Vec<_> = (0..POWERS).map(|index| numbers(&format!("{index} "), bits)).collect();
    [0, 1, 2].map(|place| all.iter().map(|numbers| numbers[place].clone()).collect())
}

fn ours(bits: usize, backend: Backend) -> Work {
    let [moduli, bases, exponents] = inputs(bits);
    let rings: Vec<_> = moduli.iter().map(|modulus| ours::montgomery(modulus, backend)).collect();
    Work::repeating(move || {
        let bases = rings.iter().zip(black_box(&bases)).map(|(ring, base)| ring.residue(base));
        let bases = bases.collect::<Result<Vec<_>, _>>().expect("reduced bases");
        let powers = batch::pow(&bases, black_box(&exponents), Options::new());
        Vec::from_iter(
            powers.expect("as many of each").iter().flat_map(|power| power.to_be_bytes()),
        )
    })
}

#[cfg(feature = "peers")]
mod peers {
    use super::super::gmp::Gmp;
    use super::super::job::Implementation;
    use super::super::openssl::OpenSsl;
    use super::{Case, Work, black_box, inputs};

    pub(super) fn added_to(mut case: Case, bits: usize) -> Case {
        case.add_peer("gmp", move || {
            in_pairs(bits, Gmp::constant_time, |sides, bases, exponents| {
                [0, 1].map(|i| sides[i].power(&bases[i], &exponents[i]))
            })
        });
        case.add_peer("openssl", move || in_pairs(bits, OpenSsl::new, OpenSsl::two_powers));
        case
    }

    /// Two powers, from their moduli's constants, their bases and their exponents.
    type TwoPowers<I> = fn(&mut [I; 2], &[Vec<u8>; 2], &[Vec<u8>; 2]) -> [Vec<u8>; 2];

    /// OpenSSL uses IFMA only when it is given two powers at once.
    fn in_pairs<I: Implementation>(
        bits: usize,
        set_up: fn(&[u8]) -> I,
        powers: TwoPowers<I>,
    ) -> Work {
        let [moduli, bases, exponents] = inputs(bits);
        let mut sides: Vec<_> = moduli.iter().map(|modulus| set_up(modulus)).collect();
        Work::repeating(move || {
            let operands = black_box(&bases).as_chunks().0.iter().zip(exponents.as_chunks().0);
            let pairs = sides.as_chunks_mut().0.iter_mut().zip(operands);
            let powers =
                pairs.flat_map(|(sides, (bases, exponents))| powers(sides, bases, exponents));
            powers.collect::<Vec<_>>().concat()
        })
    }
}
