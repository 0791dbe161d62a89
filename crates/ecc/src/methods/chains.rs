//! The order of doublings, triplings and additions in each method, on any kind of curve.

use alloc::vec;
use alloc::vec::Vec;

use super::{Width, recoding};

/// How `multiply_vartime` goes through a scalar of `l` bits. Each method in base 2 has about `l`
/// doublings. The [module's page](super) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Double-and-add from the top bit: `l / 2` mixed additions.
    LeftToRight,
    /// Double-and-add from the bottom bit: `l / 2` full additions.
    RightToLeft,
    /// Addition and subtraction by the non-adjacent form: `l / 3` mixed additions.
    Naf,
    /// The windowed non-adjacent form: `l / (w + 1)` mixed additions, from `2^(w - 2)` odd
    /// multiples that are made affine with one inversion.
    WindowNaf(Width),
    /// The windowed mutual opposite form, at the same cost.
    WindowMof(Width),
    /// A [double-base chain](recoding::dbns_vartime). For 256 bits that is about 161 doublings, 60
    /// triplings and 59 mixed additions.
    DoubleBase,
    /// A [multi-base chain](recoding::mbns_vartime), with 5 as a third base: about 138 doublings, 45
    /// triplings, 20 quintuplings and 53 mixed additions. A quintupling is `4P + P`.
    MultiBase,
}

/// A point that changes in place. Its steps branch on their exceptions.
pub(super) trait RunningSum: Clone {
    type Affine;

    fn double(&mut self);

    fn triple(&mut self) {
        self.double_and_add(1);
    }

    fn add_vartime(&mut self, other: &Self);

    /// Adds `other` times the sign of `digit`.
    fn add_signed_vartime(&mut self, other: &Self::Affine, digit: i8);

    /// With one inversion for all.
    fn normalize_all(sums: Vec<Self>) -> Vec<Self::Affine>;

    /// Multiplies by `2^doublings + 1`.
    fn double_and_add(&mut self, doublings: usize) {
        let once = self.clone();
        (0..doublings).for_each(|_| self.double());
        self.add_vartime(&once);
    }
}

/// The big-endian `scalar` times `point`, starting from `identity`.
pub(super) fn multiply<S: RunningSum>(
    identity: S,
    point: S::Affine,
    scalar: &[u8],
    method: Method,
) -> S {
    let (digits, width) = match method {
        Method::LeftToRight => (recoding::binary_vartime(scalar), Width::NARROWEST),
        Method::Naf => (recoding::naf_vartime(scalar), Width::NARROWEST),
        Method::WindowNaf(width) => (recoding::wnaf_vartime(scalar, width), width),
        Method::WindowMof(width) => (recoding::wmof_vartime(scalar, width), width),
        Method::RightToLeft => {
            return from_bottom(identity, &point, &recoding::binary_vartime(scalar));
        }
        Method::DoubleBase => return by_terms(identity, &point, &recoding::dbns_vartime(scalar)),
        Method::MultiBase => return by_terms(identity, &point, &recoding::mbns_vartime(scalar)),
    };
    let addends = odd_multiples(identity.clone(), point, width);
    from_top(identity, &addends, &digits, S::double)
}

/// Horner's rule, in the base that `step` multiplies by. An odd digit `d` stands for
/// `addends[|d| / 2]`, with the sign of `d`.
pub(super) fn from_top<S: RunningSum>(
    mut product: S,
    addends: &[S::Affine],
    digits: &[i8],
    step: impl Fn(&mut S),
) -> S {
    for &digit in digits.iter().rev() {
        step(&mut product);
        product.add_signed_vartime(&addends[usize::from(digit.unsigned_abs() / 2)], digit);
    }
    product
}

fn from_bottom<S: RunningSum>(mut product: S, point: &S::Affine, bits: &[i8]) -> S {
    let mut power = product.clone();
    power.add_signed_vartime(point, 1);
    for &bit in bits {
        if bit == 1 {
            product.add_vartime(&power);
        }
        power.double();
    }
    product
}

/// Horner's rule in several bases: after each term come the factors that the next one lacks.
fn by_terms<S: RunningSum, const BASES: usize>(
    mut product: S,
    point: &S::Affine,
    terms: &[(i8, [usize; BASES])],
) -> S {
    let steps: [fn(&mut S); 3] = [S::double, S::triple, |sum| sum.double_and_add(2)];
    for (i, &(sign, exponents)) in terms.iter().enumerate() {
        product.add_signed_vartime(point, sign);
        let next = terms.get(i + 1).map_or([0; BASES], |term| term.1);
        for base in 0..BASES {
            (next[base]..exponents[base]).for_each(|_| steps[base](&mut product));
        }
    }
    product
}

/// 1, 3, 5 and so on times `point`, for every digit of that width.
fn odd_multiples<S: RunningSum>(mut multiple: S, point: S::Affine, width: Width) -> Vec<S::Affine> {
    if width == Width::NARROWEST {
        return vec![point];
    }
    multiple.add_signed_vartime(&point, 1);
    let (mut step, mut all) = (multiple.clone(), vec![multiple.clone()]);
    step.double();
    for _ in 1..1 << (width.bits() - 2) {
        multiple.add_vartime(&step);
        all.push(multiple.clone());
    }
    S::normalize_all(all)
}
