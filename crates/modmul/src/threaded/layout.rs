//! Each method's rounds, as terms.
//!
//! All methods find `A·B / r^t`: Montgomery's reduction takes away the low `t` limbs of the product,
//! and Barrett's the high `h = n - t`. The first round's input is `A` and then `B`, or `A` alone
//! for a square.
//!
//! # An example
//!
//! Take decimal digits for limbs, so that `r = 10` and `n = 2`, with `M = 97`, `A = 58` and `B = 73`.
//! Then `A·B = 4234`. Montgomery's reduction adds the multiple of `M` that clears the low digits,
//! and drops them. Barrett's subtracts the multiple that clears the high ones.
//!
//! | method | `t` | what the threads share | sum |
//! |---|---|---|---|
//! | Montgomery | 2 | each of three products in turn: 4234, the quotient 78, and `78·97` | `(4234 + 78·97) / 100 = 118` |
//! | Barrett | 0 | likewise: 4234, the quotient 43, and `43·97` | `4234 - 43·97 = 63` |
//! | bipartite | 1 | a digit of `B` each: `(58·3 + 8·97) / 10 = 95`, and `58·7 - 4·97 = 18` | `95 + 18 = 113` |
//! | tripartite | 1 | Karatsuba's products: `(8·3 + 8·97) / 10 = 80`, `13·10 - 8·3 - 5·7 = 71`, and `5·7·10 - 3·97 = 59` | `80 + 71 + 59 = 210` |
//! | multipartite v2 | 1 | the diagonals `8·3`, `5·3 + 8·7` and `5·7`, each reduced as in the row above | 210 |
//! | multipartite v1 | 1 | the diagonals, and only their quotients 8 and 3; then the products by `M` | `(4234 + 8·97) / 10 - 3·97 = 210` |
//!
//! A last small reduction brings the sum below `M`. Both 113 and 210 give 16, and indeed
//! `16·10 = 4234` modulo 97.

use core::ops::Range;

use super::round::Round;
use super::term::{Factor, Finish, Product, Source, Term};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) n: usize,
    pub(super) t: usize,
    pub(super) threads: usize,
}

impl Layout {
    fn deal(self, terms: Vec<Term>, sum_len: usize) -> Round {
        Round::deal(terms, sum_len, self.n, self.threads)
    }

    fn operands(self, source: Source, is_square: bool) -> [Factor; 2] {
        let b_start = if is_square { 0 } else { self.n };
        [Factor(source, 0..self.n), Factor(source, b_start..b_start + self.n)]
    }

    /// Sums to the result plus a multiple of `M`, below `7M`.
    pub(super) fn bipartite(self, is_square: bool) -> Round {
        let (Self { n, t, .. }, [a, b]) = (self, self.operands(Source::Input, is_square));
        let (low, high) = if is_square {
            // `2·A0·A1` needs no reduction, so each side takes half of it.
            let (a0, a1, middle) = (a.part(0..t), a.part(t..n), (n - t) / 2);
            let cross = |limbs| Product::of(&a0, &a1.part(limbs)).doubled();
            (
                vec![Product::of(&a0, &a0), cross(0..middle).at(t)],
                vec![Product::of(&a1, &a1).at(t), cross(middle..n).at(middle)],
            )
        } else {
            (vec![Product::of(&a, &b.part(0..t))], vec![Product::of(&a, &b.part(t..n))])
        };
        let terms =
            vec![Term::new(low, Finish::Low { u: t }), Term::new(high, Finish::High { u: n - t })];
        self.deal(terms, n + 1)
    }

    /// Sums to the result plus a multiple of `M`, below `8M`. `t` is half of `n`, rounded up.
    pub(super) fn tripartite(self, is_square: bool) -> Round {
        let (Self { n, t, .. }, [a, b]) = (self, self.operands(Source::Input, is_square));
        let [a_folded, b_folded] = self.operands(Source::Folded, is_square);
        let halves = |limbs: Range<usize>| Product::of(&a.part(limbs.clone()), &b.part(limbs));
        let terms = vec![
            Term::new([halves(0..t)], Finish::Low { u: t }).withdrawn(),
            Term::new([Product::of(&a_folded, &b_folded)], Finish::Plain { at: 0 }),
            Term::new([halves(t..n).at(t)], Finish::High { u: n - t }).withdrawn(),
        ];
        self.deal(terms, n + 1)
    }

    /// A term for each diagonal: the products of parts whose weights add up to the same.
    ///
    /// If it `reduces`, this sums to the result plus a multiple of `M`, below `9·parts·r^n`. If not,
    /// it sums to `A·B`, in `2n` limbs, and then the input of [`multiples`](Self::multiples).
    pub(super) fn multipartite(self, parts: usize, reduces: bool, is_square: bool) -> Round {
        let (Self { n, t, .. }, [a, b]) = (self, self.operands(Source::Input, is_square));
        let d = n.div_ceil(parts);
        let parts = n.div_ceil(d);
        let diagonal = |s: usize| {
            let weight = s * d;
            let (finish, offset) = if weight < t {
                let (u, at, quotient_at) = (t - weight, weight, 2 * n + weight);
                let quotient = Finish::LowQuotient { u, at, quotient_at };
                (if reduces { Finish::Low { u } } else { quotient }, 0)
            } else if weight + 2 * d <= n + t {
                (Finish::Plain { at: if reduces { weight - t } else { weight } }, 0)
            } else {
                // A limb for the carries, and one to keep it below `M·r^u` if `M`'s top limb is small.
                let u = (weight + 2 * d + 2 - n - t).min(n - t);
                let quotient = Finish::HighQuotient { u, at: t, quotient_at: 2 * n + t + 1 };
                (if reduces { Finish::High { u } } else { quotient }, weight - t)
            };
            let products = (0..=if is_square { s / 2 } else { s }).map(|i| {
                let part = |operand: &Factor, i: usize| operand.part(i * d..(i + 1) * d);
                let product = Product::of(&part(&a, i), &part(&b, s - i)).at(offset);
                if is_square && 2 * i < s { product.doubled() } else { product }
            });
            Term::new(products, finish)
        };
        self.deal((0..2 * parts - 1).map(diagonal).collect(), if reduces { n } else { 3 * n } + 1)
    }

    /// Sums to `A·B`.
    pub(super) fn whole_product(self, is_square: bool) -> Round {
        let (n, [a, b]) = (self.n, self.operands(Source::Input, is_square));
        if !is_square {
            return self.deal(sliced(&b, &a, 0..2 * n, self.threads).collect(), 2 * n);
        }
        let strip = |limbs: Range<usize>| {
            let (part, above) = (a.part(limbs.clone()), a.part(limbs.end..n));
            let cross = Product::of(&part, &above).doubled().at(part.len());
            Term::new([Product::of(&part, &part), cross], Finish::Plain { at: 2 * limbs.start })
        };
        self.deal(slices(n, self.threads, true).map(strip).collect(), 2 * n)
    }

    /// From `A·B`, sums to both quotients side by side. Montgomery's is the first `t` limbs. It is
    /// wanted only modulo `r^t`, so the next limb is a gap that catches the carries of its slices and
    /// is never read. Then come `2h + 2` limbs, whose upper half is Barrett's quotient.
    pub(super) fn quotients(self) -> Round {
        let (Self { n, t, .. }, count) = (self, self.slices_per_half());
        let (low, mu) = (Factor(Source::Input, 0..t), Factor(Source::Mu, 0..t));
        let mut terms: Vec<_> = sliced(&low, &mu, 0..t, count).collect();
        let sum_len = t + 1 + 2 * (n - t + 1);
        if t < n {
            let (top, nu) = (Factor(Source::Input, t + n - 1..2 * n), Factor(Source::Nu, t..n + 1));
            terms.extend(sliced(&top, &nu, t + 1..sum_len, count));
        }
        self.deal(terms, sum_len)
    }

    /// From Montgomery's quotient in `t + 1` limbs, of which `low_len` count, and Barrett's in `h`,
    /// sums to their products by `M`, in `n + t + 1` limbs and cut to `n + 1`.
    pub(super) fn multiples(self, low_len: usize) -> Round {
        let (Self { n, t, .. }, count) = (self, self.slices_per_half());
        let (modulus, middle) = (Factor(Source::Modulus, 0..n), n + t + 1);
        let (low, high) = (Factor(Source::Input, 0..low_len), Factor(Source::Input, t + 1..n + 1));
        let terms = sliced(&low, &modulus, 0..middle, count);
        let terms = terms.chain(sliced(&high, &modulus, middle..middle + n + 1, count));
        self.deal(terms.collect(), middle + n + 1)
    }

    /// With an odd number of threads, each takes a slice of both halves.
    fn slices_per_half(self) -> usize {
        let has_both = 0 < self.t && self.t < self.n;
        if has_both && self.threads.is_multiple_of(2) { self.threads / 2 } else { self.threads }
    }
}

/// Up to `count` terms that sum to `cut * whole` in the limbs `place`. If the product is longer,
/// they may carry into the next limb.
fn sliced(
    cut: &Factor,
    whole: &Factor,
    place: Range<usize>,
    count: usize,
) -> impl Iterator<Item = Term> {
    slices(cut.len(), count, place.len() <= cut.len() + 1).map(move |limbs| {
        let product = Product::of(&cut.part(limbs.clone()), whole);
        let finish = Finish::Plain { at: place.start + limbs.start };
        Term::new([product.cut_to(place.len() - limbs.start)], finish)
    })
}

/// Cuts `length` rows into `count` ranges, perhaps empty, of equal work. In a triangle the rows
/// shrink from full length to nothing.
fn slices(length: usize, count: usize, is_triangle: bool) -> impl Iterator<Item = Range<usize>> {
    let edge = move |i: usize| match is_triangle {
        true => length - (length * length * (count - i) / count).isqrt(),
        false => length * i / count,
    };
    (0..count).map(move |i| edge(i)..edge(i + 1))
}
