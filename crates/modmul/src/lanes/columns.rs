//! A Montgomery product in each lane. One vector holds the same digit of every lane's number.
//!
//! Digits go in blocks of four. The product of two blocks is a *tile*: sixteen multiplications for
//! eight loads, into a run of columns that stays in registers.
//!
//! ```text
//!  column   7     6     5     4     3     2     1     0
//!                                 a0·b3 a0·b2 a0·b1 a0·b0
//!                           a1·b3 a1·b2 a1·b1 a1·b0
//!                     a2·b3 a2·b2 a2·b1 a2·b0
//!               a3·b3 a3·b2 a3·b1 a3·b0
//! ```
//!
//! Each step adds all tiles of one weight, of `a·b` and of `Q·M`. That completes four columns, which
//! give the next block of `Q` or, in the upper half, of the result. The other four pass to the next step.

use tatu_simd_util::Vector;
use tatu_simd_util::digits::{DigitKernel, Digits, Lanes, Widening};

use super::Shape;
use super::radix::{BLOCK, Radix, SPLIT_WIDTH};

type Block<D> = [Lanes<D>; BLOCK];

/// The shortest radix in which no column overflows.
///
/// A column has up to `N` products of `a·b` and `N` of `Q·M`, and is carried between the two if need
/// be. So 29 bits serve up to 60 digits, 28 up to 252, and 27 beyond. Narrower digits are carried less
/// often, and are taken if they are no more.
pub(super) fn radix_for(shape: Shape, limbs: usize) -> Radix {
    if shape.is_split {
        return Radix::new(limbs, SPLIT_WIDTH);
    }
    let radixes = [27, 28, 29].map(|width| Radix::new(limbs, width)).into_iter();
    let fitting = radixes.filter(|radix| radix.digits < capacity(radix.width));
    fitting.min_by_key(|radix| radix.digits).expect("the lanes take no longer numbers")
}

/// A lane holds fewer than this many whole products of digits, and a carry.
#[inline(always)]
fn capacity(width: u32) -> usize {
    1 << (64 - 2 * width)
}

/// Replaces `a` with `a·b / R`, or without `b` with its square, plus less than `M`.
pub(super) struct Product<'a> {
    pub(super) radix: Radix,
    pub(super) a: &'a mut [u64],
    pub(super) b: Option<&'a [u64]>,
    pub(super) modulus: &'a [u64],
    /// One vector: `-1 / M` modulo `r`.
    pub(super) mu: &'a [u64],
    /// Work space for `Q`.
    pub(super) quotient: &'a mut [u64],
}

impl DigitKernel for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn run<D: Digits>(self, digits: D) {
        let simd = digits.simd();
        let width = if D::IS_SPLIT { SPLIT_WIDTH } else { self.radix.width };
        let a: &mut [Block<D>] = Lanes::<D>::view_mut(simd, self.a).as_chunks_mut().0;
        let blocks = a.len();
        let quotient = &mut Lanes::<D>::view_mut(simd, self.quotient).as_chunks_mut().0[..blocks];
        let modulus = &Lanes::<D>::view(simd, self.modulus).as_chunks().0[..blocks];
        let b = &Lanes::<D>::view(simd, self.b.unwrap_or(self.modulus)).as_chunks().0[..blocks];
        let mu = &Lanes::<D>::view(simd, self.mu)[0];
        let (zero, mask) = (Lanes::<D>::splat(simd, 0), Lanes::<D>::splat(simd, self.radix.mask()));

        let mut passed_on = [zero; BLOCK];
        for weight in 0..2 * blocks {
            let (start, end) = ((weight + 1).saturating_sub(blocks), blocks.min(weight + 1));
            // These begin from zero, so that they need not wait for the last step's quotient.
            let mut columns = Columns { digits, sums: [zero; 2 * BLOCK], width };
            if self.b.is_some() {
                columns.add_tiles(&a[start..end], &b[start..end]);
            } else {
                columns.begin_square(&a[start..end]);
            }
            for i in 0..BLOCK {
                columns.sums[i] = columns.sums[i].wrapping_add(passed_on[i]);
            }
            if !D::IS_SPLIT && 2 * BLOCK * (end - start) >= capacity(width) {
                columns.make_room(mask);
            }
            if weight < blocks {
                columns.add_tiles(&quotient[..weight], &modulus[1..end]);
                columns.clear_low(&mut quotient[weight], &modulus[0], mu, mask);
            } else {
                columns.add_tiles(&quotient[start..], &modulus[start..]);
                // No later tile has this block of `a`.
                columns.write_low(&mut a[weight - blocks], mask);
            }
            passed_on.copy_from_slice(&columns.sums[BLOCK..]);
        }
    }
}

/// The columns of a tile.
struct Columns<D: Digits> {
    digits: D,
    sums: [Lanes<D>; 2 * BLOCK],
    width: u32,
}

/// Repeats `body` for each place in a block, as a constant, so that the columns stay in registers.
macro_rules! each_digit {
    ($index:ident, $body:block) => {
        each_digit!($index, $body, 0 1 2 3)
    };
    ($index:ident, $body:block, $($place:literal)+) => {$({
        let $index: usize = $place;
        $body
    })+};
}

impl<D: Digits> Columns<D> {
    #[inline(always)]
    fn add_product(&mut self, column: usize, a: Lanes<D>, b: Lanes<D>) {
        self.sums[column] = self.digits.add_low(self.sums[column], a, b);
        self.sums[column + 1] = self.digits.add_high(self.sums[column + 1], a, b);
    }

    /// Pairs the first block of `a` with the last of `b`, and so on.
    #[inline(always)]
    fn add_tiles(&mut self, a: &[Block<D>], b: &[Block<D>]) {
        let b = &b[..a.len()];
        // A column would wait for seven additions in turn, so high halves are summed apart.
        let mut highs = [Lanes::<D>::splat(self.digits.simd(), 0); 2 * BLOCK - 1];
        for index in 0..a.len() {
            let (a, b) = (&a[index], &b[a.len() - 1 - index]);
            each_digit!(i, {
                each_digit!(j, {
                    self.sums[i + j] = self.digits.add_low(self.sums[i + j], a[i], b[j]);
                    highs[i + j] = self.digits.add_high(highs[i + j], a[i], b[j]);
                });
            });
        }
        if D::IS_SPLIT {
            for i in 0..highs.len() {
                self.sums[i + 1] = self.sums[i + 1].wrapping_add(highs[i]);
            }
        }
    }

    /// [`add_tiles`](Self::add_tiles) of `a` and itself, into columns of zero. Each product of two
    /// different digits is taken once, and doubled.
    #[inline(always)]
    fn begin_square(&mut self, a: &[Block<D>]) {
        let (low, rest) = a.split_at(a.len() / 2);
        let (middle, high) = rest.split_at(a.len() % 2);
        self.add_tiles(low, high);
        if let [middle] = middle {
            each_digit!(i, {
                each_digit!(j, {
                    if i < j {
                        self.add_product(i + j, middle[i], middle[j]);
                    }
                });
            });
            self.double();
            each_digit!(i, { self.add_product(2 * i, middle[i], middle[i]) });
        } else {
            self.double();
        }
    }

    #[inline(always)]
    fn double(&mut self) {
        for i in 0..2 * BLOCK {
            self.sums[i] = self.sums[i].wrapping_add(self.sums[i]);
        }
    }

    /// Adds what a column has beyond a digit to the next, and leaves it as it is.
    #[inline(always)]
    fn carry_from(&mut self, column: usize) {
        let carry = self.sums[column].shift_right(self.width);
        self.sums[column + 1] = self.sums[column + 1].wrapping_add(carry);
    }

    /// Leaves each column with a digit and a carry.
    #[inline(always)]
    fn make_room(&mut self, mask: Lanes<D>) {
        for i in (0..2 * BLOCK - 1).rev() {
            self.carry_from(i);
            self.sums[i] = self.sums[i] & mask;
        }
    }

    /// Finds the block of `Q` whose tile with the lowest of `M` clears the low columns, and adds that.
    #[inline(always)]
    fn clear_low(
        &mut self,
        quotient: &mut Block<D>,
        modulus: &Block<D>,
        mu: &Lanes<D>,
        mask: Lanes<D>,
    ) {
        let zero = Lanes::<D>::splat(self.digits.simd(), 0);
        each_digit!(i, {
            let digit = self.digits.add_low(zero, self.sums[i], *mu);
            let digit = if D::IS_SPLIT { digit } else { digit & mask };
            quotient[i] = digit;
            if D::IS_SPLIT {
                // Clearing a column rounds it up, so its carry need not wait for the digit.
                let carry = self.sums[i].wrapping_add(mask).shift_right(SPLIT_WIDTH);
                let high = self.digits.add_high(carry, digit, modulus[0]);
                self.add_product(i + 3, digit, modulus[3]);
                self.add_product(i + 2, digit, modulus[2]);
                self.add_product(i + 1, digit, modulus[1]);
                self.sums[i + 1] = self.sums[i + 1].wrapping_add(high);
            } else {
                each_digit!(j, { self.add_product(i + j, digit, modulus[j]) });
                self.carry_from(i);
            }
        });
    }

    #[inline(always)]
    fn write_low(&mut self, block: &mut Block<D>, mask: Lanes<D>) {
        each_digit!(i, {
            block[i] = self.sums[i] & mask;
            self.carry_from(i);
        });
    }
}
