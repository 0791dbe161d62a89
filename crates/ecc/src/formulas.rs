//! The formulas over a prime field that the named curves and [`custom`](crate::custom) share. In
//! Jacobian coordinates, `(X, Y, Z)` stands for `(X / Z^2, Y / Z^3)`. In costs, M is a product and S
//! a square.
//!
//! Products that do not depend on one another are written next to each other, so that the CPU
//! overlaps them. The doubling formula is not shared: the one for the named curves halves a field
//! element, and only their fields have that operation.

use core::ops::{Add, Mul, Sub};

use tatu_modmul::fields::{Element, Field, Rows};
use tatu_modmul::{Multiplier, Residue};

/// A number modulo a prime that is known when compiling, or at run time.
pub(crate) trait Coordinate:
    Clone
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
{
    fn squared(&self) -> Self;
}

impl<F: Field, R: Rows> Coordinate for Element<F, R> {
    #[inline(always)]
    fn squared(&self) -> Self {
        self.square()
    }
}

impl<M: Multiplier> Coordinate for Residue<'_, M> {
    fn squared(&self) -> Self {
        self.square()
    }
}

/// `X` and `Y` for a `Z` that is `factor` times as large: 3M + S.
#[inline(always)]
pub(crate) fn rescale<T: Coordinate>([x, y]: [&T; 2], factor: &T) -> [T; 2] {
    let (square, y) = (factor.squared(), y.clone() * factor);
    [x.clone() * &square, y * &square]
}

/// The sum of a point and the one with the same `Z` that is `(run, rise)` away: 5M + 2S. If `run` is
/// 0, so is the sum's `Z`, and its `X` is `rise^2`.
#[inline(always)]
pub(crate) fn along_chord<T: Coordinate>([x, y, z]: [&T; 3], run: T, rise: T) -> [T; 3] {
    let (run_squared, z) = (run.squared(), run.clone() * z);
    let (start, run_cubed) = (run_squared.clone() * x, run_squared * &run);
    let twice_start = start.clone() + &start;
    let x = rise.squared() - &run_cubed - &twice_start;
    let (gap, height) = (start - &x, run_cubed * y);
    let y = rise * &gap - &height;
    [x, y, z]
}

/// The sum of an affine point and the one at `other_x` on the line of that `slope`: M + S.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn along_slope<T: Coordinate>([x, y]: [&T; 2], other_x: &T, slope: T) -> [T; 2] {
    let sum_x = slope.squared() - x - other_x;
    let sum_y = slope * &(x.clone() - &sum_x) - y;
    [sum_x, sum_y]
}

/// The inverses of `numbers` for one call of `invert` and 3M each (Montgomery's trick). `None` if
/// there are no numbers, or if `invert` refuses their product.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn invert_all<T: Coordinate>(
    numbers: &[T],
    invert: impl FnOnce(&T) -> Option<T>,
) -> Option<alloc::vec::Vec<T>> {
    let mut products = numbers.to_vec();
    for i in 1..numbers.len() {
        products[i] = numbers[i].clone() * &products[i - 1];
    }
    let mut inverse = invert(products.last()?)?;
    for i in (1..numbers.len()).rev() {
        products[i] = inverse.clone() * &products[i - 1];
        inverse = inverse * &numbers[i];
    }
    products[0] = inverse;
    Some(products)
}

/// The same in constant time, with `scratch` as work space that is at least as long. A 0 would spoil
/// every inverse, so it counts as 1.
#[cfg(feature = "alloc")]
pub(crate) fn invert_in_place<F: Field, R: Rows>(
    numbers: &mut [Element<F, R>],
    scratch: &mut [Element<F, R>],
    invert: impl FnOnce(Element<F, R>) -> Element<F, R>,
) {
    let Some(one) = numbers.first().map(|first| Element::ONE.on(first.rows)) else { return };
    // One copy of the product keeps this small.
    let multiply: fn(&_, &_) -> _ = |a: &Element<F, R>, b: &Element<F, R>| *a * b;
    let mut product = one;
    for (number, before) in numbers.iter_mut().zip(&mut *scratch) {
        (*number, *before) = (Element::select(number.is_zero(), one, *number), product);
        product = multiply(&product, number);
    }
    let mut inverse = invert(product);
    for (number, before) in numbers.iter_mut().zip(scratch).rev() {
        (*number, inverse) = (multiply(&inverse, before), multiply(&inverse, number));
    }
}

/// Numbers on the heap, which are wiped on drop.
#[cfg(feature = "alloc")]
pub(crate) struct Elements<F: Field, R: Rows>(pub(crate) alloc::vec::Vec<Element<F, R>>);

#[cfg(feature = "alloc")]
impl<F: Field, R: Rows> Elements<F, R> {
    /// The inverse of each number, by [`invert_in_place`].
    pub(crate) fn inverses(
        numbers: impl ExactSizeIterator<Item = Element<F, R>>,
        invert: impl FnOnce(Element<F, R>) -> Element<F, R>,
    ) -> Self {
        let mut numbers = Self(numbers.collect());
        let mut scratch = Self(numbers.0.clone());
        invert_in_place(&mut numbers.0, &mut scratch.0, invert);
        numbers
    }
}

#[cfg(feature = "alloc")]
impl<F: Field, R: Rows> Drop for Elements<F, R> {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|number| zeroize::Zeroize::zeroize(number.limbs.as_mut()));
    }
}
