//! The unit of work: a few products of parts of the operands, perhaps reduced, added to a sum.

use core::ops::Range;

use super::reduction;
use crate::{Modulus, limbs};

/// Where a factor's limbs come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// The round's input.
    Input,
    /// The round's input, with the upper half of the range added to the lower.
    Folded,
    Modulus,
    Mu,
    Nu,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Factor(pub(super) Source, pub(super) Range<usize>);

impl Factor {
    pub(super) fn len(&self) -> usize {
        match self.0 {
            Source::Folded => self.1.len().div_ceil(2) + 1,
            _ => self.1.len(),
        }
    }

    /// Those of its limbs that are in `range`.
    pub(super) fn part(&self, range: Range<usize>) -> Self {
        let place = |limb: usize| self.1.end.min(self.1.start + limb);
        Self(self.0, place(range.start)..place(range.end))
    }

    fn limbs<'a>(
        &self,
        modulus: &'a Modulus,
        input: &'a [u64],
        buffer: &'a mut [u64],
    ) -> &'a [u64] {
        let range = self.1.clone();
        match self.0 {
            Source::Input => &input[range],
            Source::Modulus => &modulus.limbs()[range],
            Source::Mu => &modulus.mu()[range],
            Source::Nu => &modulus.nu()[range],
            Source::Folded => {
                let (low, high) = input[range].split_at(self.len() - 1);
                buffer[..low.len()].copy_from_slice(low);
                buffer[low.len()] = limbs::add(&mut buffer[..low.len()], high).into();
                &buffer[..self.len()]
            }
        }
    }
}

/// The low `length` limbs of a product, which is a square if the factors are the same.
pub(super) struct Product {
    factors: [Factor; 2],
    length: usize,
    /// Its weight in the term, in limbs.
    offset: usize,
    is_doubled: bool,
}

impl Product {
    pub(super) fn of(left: &Factor, right: &Factor) -> Self {
        let length = if left.len().min(right.len()) == 0 { 0 } else { left.len() + right.len() };
        Self { factors: [left.clone(), right.clone()], length, offset: 0, is_doubled: false }
    }

    pub(super) fn cut_to(self, length: usize) -> Self {
        Self { length: self.length.min(length), ..self }
    }

    pub(super) fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub(super) fn doubled(self) -> Self {
        Self { is_doubled: true, ..self }
    }

    fn place(&self) -> Range<usize> {
        self.offset..self.offset + self.length
    }

    /// In limb products, as if by rows.
    fn cost(&self) -> usize {
        let [left, right] = &self.factors;
        let corner = (left.len() + right.len() - self.length).pow(2) / 2;
        let whole = left.len() * right.len();
        if left == right { whole / 2 } else { whole.saturating_sub(corner) }
    }

    fn write(&self, product: &mut [u64], modulus: &Modulus, input: &[u64], scratch: &mut [u64]) {
        let [left, right] = &self.factors;
        let (left_room, scratch) = scratch.split_at_mut(left.len());
        let (right_room, scratch) = scratch.split_at_mut(right.len());
        let (a, b) =
            (left.limbs(modulus, input, left_room), right.limbs(modulus, input, right_room));
        if self.length < a.len() + b.len() {
            let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
            modulus.kernel().multiply_low(product, long, short, scratch);
        } else if left == right {
            modulus.kernel().square(product, a, scratch);
        } else {
            modulus.kernel().multiply(product, a, b, scratch);
        }
    }
}

/// What a term adds to the round's sum, given the sum `C` of its products.
#[derive(Clone, Copy)]
pub(super) enum Finish {
    /// `C`, from limb `at`.
    Plain { at: usize },
    /// Montgomery's partial reduction of `C` by `u` limbs.
    Low { u: usize },
    /// Barrett's partial reduction of `C`, which is below `M·r^u`.
    High { u: usize },
    /// `C` from limb `at`, and the quotient of `Low` from limb `quotient_at`.
    LowQuotient { u: usize, at: usize, quotient_at: usize },
    /// `C` from limb `at`, and the quotient of `High` from limb `quotient_at`.
    HighQuotient { u: usize, at: usize, quotient_at: usize },
}

pub(super) struct Term {
    products: Vec<Product>,
    finish: Finish,
    /// Whether the first product is also subtracted from the sum, as in Karatsuba's middle term.
    is_withdrawn: bool,
}

impl Term {
    pub(super) fn new(products: impl IntoIterator<Item = Product>, finish: Finish) -> Self {
        let products = products.into_iter().filter(|product| product.length > 0).collect();
        Self { products, finish, is_withdrawn: false }
    }

    pub(super) fn withdrawn(self) -> Self {
        Self { is_withdrawn: true, ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.products.is_empty()
    }

    /// The work space that any term needs: for `C`, a product, two factors and a reduction.
    pub(super) fn scratch_len(modulus: &Modulus) -> usize {
        6 * (modulus.limbs().len() + 2) + modulus.reduction_scratch_len()
    }

    /// Roughly, in limb products.
    pub(super) fn cost(&self, n: usize) -> usize {
        let reduction = match self.finish {
            Finish::Plain { .. } => 0,
            Finish::Low { u } => u * n,
            Finish::High { u } => (u + 2) * n,
            Finish::LowQuotient { u, .. } | Finish::HighQuotient { u, .. } => u * u / 2,
        };
        self.products.iter().map(Product::cost).sum::<usize>() + reduction + n
    }

    /// How many limbs from the start of the input it reads.
    pub(super) fn input_len(&self) -> usize {
        let factors = self.products.iter().flat_map(|product| &product.factors);
        let read = factors.filter(|factor| matches!(factor.0, Source::Input | Source::Folded));
        read.map(|factor| factor.1.end).max().unwrap_or(0)
    }

    /// The limbs of the sum that it adds to, carries aside.
    pub(super) fn span(&self, n: usize) -> Range<usize> {
        match self.finish {
            Finish::Plain { at } => at..at + self.width(n),
            Finish::Low { .. } | Finish::High { .. } => 0..n + 1,
            Finish::LowQuotient { u, at, quotient_at }
            | Finish::HighQuotient { u, at, quotient_at } => at..quotient_at + u + 1,
        }
    }

    /// The limbs of `C`.
    fn width(&self, n: usize) -> usize {
        let with_carry = || self.products.iter().map(|p| p.place().end + 1).max().unwrap_or(0);
        match self.finish {
            Finish::Plain { .. } => with_carry(),
            Finish::LowQuotient { u, .. } => with_carry().max(u),
            Finish::Low { u } => n + u + 1,
            Finish::High { u } | Finish::HighQuotient { u, .. } => n + u,
        }
    }

    /// Adds the term to `sum`, dropping whatever falls beyond its end.
    pub(super) fn add_to(
        &self,
        sum: &mut [u64],
        modulus: &Modulus,
        input: &[u64],
        scratch: &mut [u64],
    ) {
        let n = modulus.limbs().len();
        let (value, scratch) = scratch.split_at_mut(self.width(n));
        self.sum_products(value, modulus, input, scratch);
        if self.is_withdrawn {
            limbs::sub(sum, &value[self.products[0].place()]);
        }
        match self.finish {
            Finish::Plain { at } => add_at(sum, at, value),
            Finish::Low { u } => {
                reduction::reduce_low(modulus, value, u, scratch);
                add_at(sum, 0, &value[u..]);
            }
            Finish::High { .. } => {
                reduction::reduce_high(modulus, value, scratch);
                add_at(sum, 0, &value[..=n]);
            }
            Finish::LowQuotient { u, at, quotient_at } => {
                let (quotient, scratch) = scratch.split_at_mut(u);
                modulus.low_quotient(quotient, value, scratch);
                add_at(sum, at, value);
                add_at(sum, quotient_at, quotient);
            }
            Finish::HighQuotient { u, at, quotient_at } => {
                let (quotient, scratch) = scratch.split_at_mut(u + 1);
                modulus.high_quotient(quotient, value, scratch);
                add_at(sum, at, value);
                add_at(sum, quotient_at, quotient);
            }
        }
    }

    fn sum_products(
        &self,
        value: &mut [u64],
        modulus: &Modulus,
        input: &[u64],
        scratch: &mut [u64],
    ) {
        value.fill(0);
        for (index, product) in self.products.iter().enumerate() {
            if index == 0 && !product.is_doubled {
                product.write(&mut value[product.place()], modulus, input, scratch);
                continue;
            }
            let (addend, scratch) = scratch.split_at_mut(product.length);
            product.write(addend, modulus, input, scratch);
            add_at(value, product.offset, addend);
            if product.is_doubled {
                add_at(value, product.offset, addend);
            }
        }
    }
}

/// `sum += addend * r^offset`, cut to the sum's length.
pub(super) fn add_at(sum: &mut [u64], offset: usize, addend: &[u64]) {
    let sum = &mut sum[offset..];
    let length = addend.len().min(sum.len());
    limbs::add(sum, &addend[..length]);
}
