//! Terms that do not depend on each other, dealt out to threads.

use core::cmp::Reverse;
use core::ops::Range;

use super::term::Term;
use crate::Modulus;

/// One thread's terms.
pub(super) struct Share {
    terms: Vec<Term>,
    /// How many limbs from the start of the input they read.
    pub(super) input_len: usize,
    /// The limbs of the round's sum outside which theirs is zero.
    pub(super) span: Range<usize>,
}

impl Share {
    pub(super) fn add_to(
        &self,
        sum: &mut [u64],
        modulus: &Modulus,
        input: &[u64],
        scratch: &mut [u64],
    ) {
        self.terms.iter().for_each(|term| term.add_to(sum, modulus, input, scratch));
    }

    /// The limbs in `span` of the sum of these terms alone.
    pub(super) fn subtotal<'a>(
        &self,
        buffer: &'a mut [u64],
        modulus: &Modulus,
        input: &[u64],
        scratch: &mut [u64],
    ) -> &'a [u64] {
        buffer[self.span.clone()].fill(0);
        self.add_to(&mut buffer[..self.span.end], modulus, input, scratch);
        &buffer[self.span.clone()]
    }
}

/// The sum of some terms modulo `r^sum_len`. Several numbers may lie side by side in it, as long as
/// only the last can overflow.
pub(super) struct Round {
    /// The first, which is the caller's, has the heaviest term: the others start later.
    pub(super) shares: Vec<Share>,
    pub(super) sum_len: usize,
    /// How many limbs from the start of the input the helpers read.
    pub(super) posted_len: usize,
}

impl Round {
    /// Gives each term, heaviest first, to the thread with the least work so far.
    pub(super) fn deal(mut terms: Vec<Term>, sum_len: usize, n: usize, threads: usize) -> Self {
        terms.retain(|term| !term.is_empty());
        terms.sort_by_key(|term| Reverse(term.cost(n)));
        let mut hands: Vec<(usize, Vec<Term>)> = Vec::new();
        hands.resize_with(threads.min(terms.len()), Default::default);
        for term in terms {
            let (load, hand) = hands.iter_mut().min_by_key(|hand| hand.0).expect("there is one");
            *load += term.cost(n);
            hand.push(term);
        }
        let share = |(_, terms): (usize, Vec<Term>)| {
            let spans = || terms.iter().map(|term| term.span(n));
            let start = spans().map(|span| span.start).min().unwrap_or(0);
            let end = spans().map(|span| span.end + 1).max().unwrap_or(0).min(sum_len);
            let input_len = terms.iter().map(Term::input_len).max().unwrap_or(0);
            Share { terms, input_len, span: start..end }
        };
        let shares: Vec<_> = hands.into_iter().map(share).collect();
        let posted_len = shares.iter().skip(1).map(|share| share.input_len).max().unwrap_or(0);
        Self { shares, sum_len, posted_len }
    }
}
