//! A product from a table in each lane, with no doubling. The tables are the scalar code's own.
//!
//! The sum is kept as `(X, Y, Z^2, Z^3)`, which takes 8M + 2S for each window. A table's entries are in
//! the scalar code's form, so in the lanes they read as the coordinates times a constant. They are
//! only ever multiplied by `Z^2` and `Z^3`, so those two are kept divided by that constant.
//!
//! The scalar is odd, so its lowest digit is not 0, and every later sum is an odd multiple of the
//! point. Each later term is an even multiple, and larger. The two could therefore meet only in the top
//! window, if the scalar were `2·term - n`. Each order is just below a power of two, so that number
//! is either above `n` or has another top digit.

use core::array::from_fn;

use tatu_modmul::fields::{Element, Field, Limbs as _};
use tatu_simd_util::ct::Mask;
use tatu_simd_util::digits::{Digits, Lanes};
use tatu_simd_util::{Backend, Vector};

use super::crossing::{Limbs, MOST_LANES};
use super::field::{Arithmetic, LaneField};
use super::formulas::{self, Chord, Pair, Point, Scratch};
use super::odd::OddScalar;
use super::radix::SparsePrime;
use crate::curve_group::{Plain, Secrecy};
use crate::digits::{Digit, windows};
use crate::named::Parameters;
use crate::prime::{Affine, Jacobian, scan_row, width_of};

/// The products to compute. All tables have one length.
pub(super) struct Products<'a, C: Parameters> {
    pub(super) backend: Backend,
    pub(super) secrecy: Secrecy,
    pub(super) tables: &'a [&'a [u64]],
    pub(super) scalars: &'a [Plain<C>],
}

/// What one window gives each lane.
struct Terms {
    coordinates: Pair<Limbs>,
    /// All ones where the digit is negative.
    signs: [u64; MOST_LANES],
    /// All ones where the digit is not 0.
    presence: [u64; MOST_LANES],
}

pub(super) fn multiply<C, D: Digits, const N: usize>(
    field: &LaneField<C::Base, D, N>,
    products: &Products<'_, C>,
    results: &mut [Jacobian<C::Base>],
) where
    C: Parameters<Base: SparsePrime>,
{
    // The limbs of 1 stand for the inverse of the factor that the scalar code keeps in its numbers.
    let mut unit = Element::<C::Base>::ZERO;
    unit.limbs.as_mut()[0] = 1;
    let inverse_scale = field.enter(&[LaneField::<C::Base, D, N>::montgomery_radix() * unit]);
    let (chord, scratch) = (&mut Chord::new(field.zero()), &mut Scratch::new(field.zero()));
    let (term, new) = (&mut [*field.zero(); 2], &mut [*field.zero(); 4]);
    let mut one = Terms::NONE;
    (0..MOST_LANES).for_each(|lane| one.coordinates[0].set_lane(lane, C::Base::ONE.as_ref()));
    cut(field, term, &one);
    let scale = term[0];

    let (lanes, width) = (Lanes::<D>::LANES, width_of::<C>(products.tables[0]));
    for (group, results) in results.chunks_mut(lanes).enumerate() {
        let (start, count) = (group * lanes, results.len());
        let scalars: [_; MOST_LANES] =
            from_fn(|lane| OddScalar::<C>::new(&products.scalars[start + lane.min(count - 1)]));
        let (tables, scalars) = (&products.tables[start..][..count], &scalars[..count]);
        let mut both = [Terms::NONE; 2];
        let [mut terms, mut next] = both.each_mut();
        terms.look_up(products, tables, scalars, width, 0);
        cut(field, term, terms);
        let [x, y] = term.each_ref().map(|coordinate| field.product_of(coordinate, &inverse_scale));
        let mut sum = [x, y, inverse_scale, inverse_scale];

        next.look_up(products, tables, scalars, width, 1);
        for window in 2..=windows(C::Order::BITS, width) {
            // A row is read one addition ahead, so that its stores are done before they are loaded.
            core::mem::swap(&mut terms, &mut next);
            if window < windows(C::Order::BITS, width) {
                next.look_up(products, tables, scalars, width, window);
            }
            cut(field, term, terms);
            formulas::measure(field, sum.each_ref(), term, chord);
            let [x, y, zz, zzz] = new;
            (*x, *y) = (sum[0], sum[1]);
            formulas::follow(field, [x, y], chord, scratch);
            field.multiply(zz, [&sum[2], &chord.run_squared]);
            field.multiply(zzz, [&sum[3], &chord.run_cubed]);
            for (own, new) in sum.iter_mut().zip(&*new) {
                field.assign_where(&terms.presence, own, new);
            }
        }

        // With `Z^2` as the new `Z`, the Jacobian `X` and `Y` are these times `Z^2` and `Z^3`.
        let [x, y, zz, zzz] = &sum;
        let (z, zzz) = (field.product_of(zz, &scale), field.product_of(zzz, &scale));
        field.leave_points(
            &Point { x: field.product_of(x, &z), y: field.product_of(y, &zzz), z },
            results,
        );
    }
}

impl Terms {
    const NONE: Self =
        Self { coordinates: [Limbs::ZERO; 2], signs: [0; MOST_LANES], presence: [0; MOST_LANES] };

    /// This is scalar code, the same for every kind of lanes.
    #[inline(never)]
    fn look_up<C: Parameters>(
        &mut self,
        products: &Products<'_, C>,
        tables: &[&[u64]],
        scalars: &[OddScalar<C>],
        width: usize,
        window: usize,
    ) {
        let entry_len = Affine::<C::Base>::LIMBS;
        for (lane, (table, scalar)) in tables.iter().zip(scalars).enumerate() {
            let digit = Digit::at(scalar.limbs.as_ref(), window * width, width);
            let row = &table[(window * entry_len) << (width - 1)..];
            let scanned;
            let entry = match products.secrecy {
                Secrecy::Secret => {
                    scanned = scan_row::<C::Base>(products.backend, row, width, digit);
                    <C::Base as Field>::Limbs::flatten(&scanned)
                }
                Secrecy::Public => {
                    &row[(digit.size as usize).saturating_sub(1) * entry_len..][..entry_len]
                }
            };
            self.coordinates[0].set_lane(lane, &entry[..entry_len / 2]);
            self.coordinates[1].set_lane(lane, &entry[entry_len / 2..entry_len]);
            self.signs[lane] = (digit.is_negative ^ scalar.is_negative).wrapping_neg();
            self.presence[lane] = Mask::equal(digit.size, 0).select(0, u64::MAX);
        }
    }
}

/// Sets `term` to the digits of a table's entries, each with its sign.
#[inline(never)]
fn cut<F: SparsePrime, D: Digits, const N: usize>(
    field: &LaneField<F, D, N>,
    term: &mut Pair<[Lanes<D>; N]>,
    Terms { coordinates: [x, y], signs, .. }: &Terms,
) {
    field.vectorize(
        #[inline(always)]
        || {
            field.cut(&mut term[0], x, F::LIMB_BITS);
            field.cut(&mut term[1], y, F::LIMB_BITS);
        },
    );
    field.negate_where(signs, &mut term[1]);
}
