//! LM-OTS in lanes (RFC 8554, section 4): which part of each chain a message selects.
//!
//! The digits of the message are public, so timing may reveal how many steps are taken along each chain.

use tatu_simd_util::Backend;

use crate::Level;
use crate::hash::lanes::{self, Walk, step_address};
use crate::level::{ID_LEN, MAX_CHAINS, with_digits};

/// The one-time key of one leaf.
pub(crate) struct Key<'a> {
    pub(crate) backend: Backend,
    pub(crate) level: Level,
    pub(crate) id: &'a [u8; ID_LEN],
    pub(crate) leaf: u32,
}

/// The two parts into which a digit cuts its chain.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Span {
    /// A signer walks from the secret start to the digit.
    #[cfg(feature = "alloc")]
    FromStart,
    /// A verifier walks from the digit to the public end.
    ToEnd,
}

impl Key<'_> {
    /// Moves the value of each chain over that span of its digit.
    pub(crate) fn walk(&self, digits: &[u8], span: Span, values: &mut [u8]) {
        let first = |digit| if span == Span::ToEnd { digit } else { 0 };
        let steps = |digit| if span == Span::ToEnd { self.level.steps() - digit } else { digit };
        let walk = |(chain, digit)| {
            let address = step_address(self.id, self.leaf, chain as u16, first(digit));
            Walk { slot: chain, address, steps: steps(digit) }
        };
        let mut order = [0; MAX_CHAINS];
        with_digits!(self.level, Digits => {
            let mut chains = Digits::longest_first(digits, steps, &mut order);
            lanes::walk(self.backend, self.level.family, &mut || chains.next().map(walk), values);
        });
    }
}
