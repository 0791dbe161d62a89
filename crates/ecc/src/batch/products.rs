//! The arithmetic that the batch calls share, for one chunk of items. All of its heap is wiped.

use alloc::vec;
use alloc::vec::Vec;

use tatu_modmul::fields::{Element, Portable};
use tatu_simd_util::Backend;
use zeroize::{Zeroize, Zeroizing};

use crate::curve_group::{Plain, Secrecy};
use crate::formulas::Elements;
use crate::{Curve, Protocol, PublicKey, Scalar};

/// Points, wiped on drop.
pub(super) type Points<C> = Zeroizing<Vec<<C as crate::curve_group::CurveGroup>::Projective>>;

/// Numbers modulo the order as plain limbs, wiped on drop.
pub(super) struct Numbers<C: Curve>(Vec<Plain<C>>);

impl<C: Curve> Numbers<C> {
    /// The iterator must know its length, so that no copy is left by growing the vector.
    pub(super) fn plain(scalars: impl ExactSizeIterator<Item = Element<C::Order>>) -> Self {
        Self(scalars.map(Element::to_plain).collect())
    }
}

impl<C: Curve> Drop for Numbers<C> {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|number| number.as_mut().zeroize());
    }
}

/// Each scalar times the generator.
pub(super) fn of_generator<C: Curve>(
    backend: Backend,
    secrecy: Secrecy,
    scalars: &Numbers<C>,
) -> Points<C> {
    of_tables::<C>(backend, secrecy, &vec![C::generator_table(); scalars.0.len()], scalars)
}

/// Each scalar times its key. Either all keys are prepared, or none is.
pub(super) fn of_keys<'a, C: Curve, P: Protocol>(
    backend: Backend,
    secrecy: Secrecy,
    keys: impl Iterator<Item = &'a PublicKey<C, P>>,
    scalars: &Numbers<C>,
) -> Points<C> {
    let mut keys = keys.peekable();
    if keys.peek().is_some_and(|key| !key.table().is_empty()) {
        return of_tables::<C>(
            backend,
            secrecy,
            &Vec::from_iter(keys.map(PublicKey::table)),
            scalars,
        );
    }
    let mut points: Points<C> = Vec::from_iter(keys.map(|key| C::lift(key.affine()))).into();
    let done = C::multiply_in_lanes(backend, &mut points, &scalars.0);
    for (point, scalar) in points.iter_mut().zip(&scalars.0).skip(done) {
        *point = C::multiply(backend, point, scalar);
    }
    points
}

fn of_tables<C: Curve>(
    backend: Backend,
    secrecy: Secrecy,
    tables: &[&[u64]],
    scalars: &Numbers<C>,
) -> Points<C> {
    let mut points = Zeroizing::new(vec![C::IDENTITY; tables.len()]);
    let done = C::multiply_tables_in_lanes(backend, secrecy, tables, &scalars.0, &mut points);
    for item in done..points.len() {
        points[item] = C::multiply_table(backend, tables[item], &scalars.0[item]);
    }
    points
}

/// The numbers of `count` items, as those whose key is plain and those whose key is prepared. Each
/// kind has its own way to multiply, so the two do not share vectors.
pub(super) fn by_kind<'a, C: Curve, P: Protocol>(
    count: usize,
    key: impl Fn(usize) -> &'a PublicKey<C, P>,
) -> [Vec<usize>; 2] {
    let (plain, prepared) = (0..count).partition(|&item| key(item).table().is_empty());
    [plain, prepared]
}

/// The inverse of each scalar, for one inversion.
pub(super) fn inverses<'a, C: Curve>(
    scalars: impl ExactSizeIterator<Item = &'a Scalar<C>>,
) -> Elements<C::Order, Portable> {
    Elements::inverses(scalars.map(|scalar| scalar.0), |product| C::invert_scalar(&product))
}
