//! A method's rounds for one modulus, and the little that the caller does between them.

use super::Method;
use super::layout::Layout;
use super::reduction::reduce_near;
use super::round::Round;
use super::term::{Term, add_at};
use crate::{Modulus, limbs};

// Places in `Plan::rounds`.
const PRODUCT: usize = 0;
const SQUARE: usize = 1;
const MULTIPLES: usize = 2;
const QUOTIENTS: usize = 3;

/// It depends on the modulus's length, the method and the number of threads, and on no secret.
pub(super) struct Plan {
    pub(super) modulus: Modulus,
    pub(super) rounds: Vec<Round>,
    /// Products are divided by `r^scale`.
    pub(super) scale: usize,
    /// Whether the last sum is below `8M`, and not just below `r^(n+1)`.
    ends_near: bool,
}

impl Plan {
    pub(super) fn new(modulus: Modulus, method: Method, threads: usize) -> Self {
        let n = modulus.limbs().len();
        let t = match method {
            Method::Montgomery => n,
            Method::Barrett => 0,
            _ => n.div_ceil(2),
        };
        let layout = Layout { n, t, threads };
        let first = |round: &dyn Fn(bool) -> Round| vec![round(false), round(true)];
        let (mut rounds, ends_near);
        match method {
            Method::Bipartite if threads <= 2 => {
                (rounds, ends_near) = (first(&|is_square| layout.bipartite(is_square)), true);
            }
            Method::Montgomery | Method::Barrett | Method::Bipartite => {
                (rounds, ends_near) = (first(&|is_square| layout.whole_product(is_square)), true);
                rounds.extend([layout.multiples(t), layout.quotients()]);
            }
            Method::Tripartite => {
                (rounds, ends_near) = (first(&|is_square| layout.tripartite(is_square)), true);
            }
            Method::MultipartiteV1 { parts } => {
                rounds = first(&|is_square| layout.multipartite(parts, false, is_square));
                rounds.push(layout.multiples(t + 1));
                ends_near = false;
            }
            Method::MultipartiteV2 { parts } => {
                rounds = first(&|is_square| layout.multipartite(parts, true, is_square));
                ends_near = false;
            }
        }
        Self { modulus, rounds, scale: t, ends_near }
    }

    /// The most threads that any round has work for.
    pub(super) fn shares(&self) -> usize {
        self.rounds.iter().map(|round| round.shares.len()).max().unwrap_or(1)
    }

    /// Space for any round's input or sum.
    pub(super) fn register_len(&self) -> usize {
        let sums = self.rounds.iter().map(|round| round.sum_len);
        sums.fold(2 * self.modulus.limbs().len(), usize::max)
    }

    /// Three registers, and a term's work space.
    pub(super) fn memory_len(&self) -> usize {
        3 * self.register_len() + Term::scratch_len(&self.modulus)
    }

    /// `a = a·b / r^scale`, or a square without `b`. `add_round` is given the place of a round, its
    /// input, a sum of zero to add its shares to, and work space.
    pub(super) fn product(
        &self,
        a: &mut [u64],
        b: Option<&[u64]>,
        memory: &mut [u64],
        mut add_round: impl FnMut(usize, &[u64], &mut [u64], &mut [u64]),
    ) {
        let (n, t, register_len) = (a.len(), self.scale, self.register_len());
        let (input, memory) = memory.split_at_mut(register_len);
        let (first, memory) = memory.split_at_mut(register_len);
        let (later, scratch) = memory.split_at_mut(register_len);
        let mut run = |round: usize, input: &[u64], sum: &mut [u64]| {
            let sum = &mut sum[..self.rounds[round].sum_len];
            sum.fill(0);
            add_round(round, input, sum, scratch);
        };
        input[..n].copy_from_slice(a);
        if let Some(b) = b {
            input[n..2 * n].copy_from_slice(b);
        }
        run(if b.is_some() { PRODUCT } else { SQUARE }, input, first);
        let unreduced = if self.rounds.len() > MULTIPLES {
            let (product, mut quotients) = first.split_at(2 * n);
            if self.rounds.len() > QUOTIENTS {
                run(QUOTIENTS, product, later);
                input[..t].copy_from_slice(&later[..t]);
                input[t + 1..=n].copy_from_slice(&later[n + 2..][..n - t]);
                quotients = input;
            }
            run(MULTIPLES, quotients, later);
            let (low, high) = later.split_at_mut(n + t + 1);
            add_at(low, 0, product);
            limbs::sub(&mut low[t..], &high[..=n]);
            &mut low[t..]
        } else {
            &mut first[..=n]
        };
        if self.ends_near {
            reduce_near(&self.modulus, unreduced, scratch);
        } else {
            self.modulus.reduce_fully(unreduced, scratch);
        }
        a.copy_from_slice(&unreduced[..n]);
    }
}
