//! Fixed-base multiplication.

use alloc::vec::Vec;
use core::fmt;

use tatu_modmul::Multiplier;

use super::coordinates::{Affine, Jacobian};
use super::system::System;
use super::{Curve, Point, Scalar, windows};
use crate::digits::{self, ROW, WINDOW};

/// Multiples of one point, 16 for every 5 bits of the order, which make products by it faster.
///
/// ```
/// use tatu_ecc::P256;
/// use tatu_ecc::custom::{Curve, Table, prime_of};
/// use tatu_ecc::tatu_modmul::{Fixed, Montgomery};
///
/// let field = Montgomery::new(prime_of::<P256, Fixed<4>>()?)?;
/// let curve = Curve::named::<P256>(&field)?;
/// let (table, scalar) = (Table::new(&curve.generator()), curve.scalar(&[7])?);
/// assert_eq!(table.mul(&scalar), curve.generator() * scalar);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table<'c, M: Multiplier> {
    curve: &'c Curve<'c, M>,
    rows: Vec<Affine<'c, M>>,
}

impl<'c, M: Multiplier> Table<'c, M> {
    /// Computes the table of any point.
    pub fn new(point: &Point<'c, M>) -> Self {
        let (curve, mut base) = (point.curve, point.jacobian.clone());
        let count = digits::windows(curve.order().bits(), WINDOW);
        let mut rows = Vec::with_capacity(count * ROW);
        for _ in 0..count {
            let row = windows::row(&base, &curve.equation);
            base = row[ROW - 1].double(&curve.equation);
            rows.extend_from_slice(&row);
        }
        Self { curve, rows: Jacobian::normalize_all(&rows) }
    }

    /// `scalar` times the table's point, in constant time.
    ///
    /// # Panics
    ///
    /// If the scalar is of another curve.
    #[track_caller]
    pub fn mul(&self, scalar: &Scalar<'c, M>) -> Point<'c, M> {
        let curve = &self.curve.equation;
        let product = scalar.with_bytes_for(self.curve, |scalar| {
            let rows = self.rows.chunks_exact(ROW).enumerate();
            rows.fold(Jacobian::identity(curve), |sum, (window, row)| {
                let entry = windows::look_up(row, scalar, window);
                let chord = sum.mixed_chord(&entry, curve);
                sum.settle(&Jacobian::from_affine(&entry, curve), chord, curve)
            })
        });
        Point::new(self.curve, product)
    }
}

impl<M: Multiplier> Clone for Table<'_, M> {
    fn clone(&self) -> Self {
        Self { curve: self.curve, rows: self.rows.clone() }
    }
}

impl<M: Multiplier> fmt::Debug for Table<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("curve", self.curve).finish_non_exhaustive()
    }
}
