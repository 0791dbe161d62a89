//! Points as bytes (SEC 1, section 2.3), and the checks on those that are received.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use subtle::{Choice, ConstantTimeEq};
use tatu_modmul::{Multiplier, Residue};

use super::bytes::{bit, with_bytes_of};
use super::jacobian::Jacobian;
use super::{Curve, Point, reveal};
use crate::Error;

impl<'f, M: Multiplier> Curve<'f, M> {
    /// Checks big-endian coordinates, which may be short or have leading zeros. Where the curve has
    /// a cofactor, that costs a multiplication. The time depends on whether they pass.
    pub fn point_from_coordinates(&self, x: &[u8], y: &[u8]) -> Result<Point<'_, M>, Error> {
        self.check(self.coordinate(x)?, self.coordinate(y)?)
    }

    /// Reads a SEC1 point, compressed or not, with the same checks. One zero byte is the identity.
    pub fn point_from_sec1_bytes(&self, bytes: &[u8]) -> Result<Point<'_, M>, Error> {
        let width = self.field.modulus().byte_len();
        match bytes.split_first() {
            Some((0, [])) => Ok(self.identity()),
            Some((4, both)) if both.len() == 2 * width => {
                self.point_from_coordinates(&both[..width], &both[width..])
            }
            Some((tag @ (2 | 3), x)) if x.len() == width => {
                let (x, is_odd) = (self.coordinate(x)?, tag & 1);
                let mut y = self.square_roots.candidate(&self.y_squared(&x));
                y.conditional_assign(&-&y, !parity(&y).ct_eq(&is_odd));
                // 0 has no odd opposite. This reveals whether the bytes ask for one, and then they
                // are refused.
                if reveal(y.is_zero() & Choice::from(is_odd)) {
                    return Err(Error::NotOnCurve);
                }
                self.check(x, y)
            }
            _ => Err(Error::PointEncoding),
        }
    }

    fn coordinate(&self, bytes: &[u8]) -> Result<Residue<'f, M>, Error> {
        self.field.residue(bytes).map_err(|_| Error::NotOnCurve)
    }

    fn check(&self, x: Residue<'f, M>, y: Residue<'f, M>) -> Result<Point<'_, M>, Error> {
        if y.square() != self.y_squared(&x) {
            return Err(Error::NotOnCurve);
        }
        let point = Point::new(self, Jacobian { x, y, z: self.field.one() });
        if self.may_have_cofactor && !point.vanishes_at_order() {
            return Err(Error::NotInSubgroup);
        }
        Ok(point)
    }
}

impl<M: Multiplier> Point<'_, M> {
    /// Writes the SEC1 form with both coordinates to the start of `output`, and returns its length.
    /// There must be room for one byte more than twice the prime's.
    pub fn write_uncompressed(&self, output: &mut [u8]) -> Result<usize, Error> {
        self.write(2, output)
    }

    /// Writes the SEC1 form with `x` and the parity of `y` likewise. There must be room for one
    /// byte more than the prime's.
    pub fn write_compressed(&self, output: &mut [u8]) -> Result<usize, Error> {
        self.write(1, output)
    }

    /// The SEC1 form with both coordinates.
    #[cfg(feature = "alloc")]
    pub fn to_uncompressed_bytes(&self) -> Vec<u8> {
        self.to_bytes(2)
    }

    /// The SEC1 form with `x` and the parity of `y`.
    #[cfg(feature = "alloc")]
    pub fn to_compressed_bytes(&self) -> Vec<u8> {
        self.to_bytes(1)
    }

    #[cfg(feature = "alloc")]
    fn to_bytes(&self, coordinates: usize) -> Vec<u8> {
        let mut bytes = alloc::vec![0; 1 + coordinates * self.curve.field.modulus().byte_len()];
        let len = self.write(coordinates, &mut bytes).expect("there is room");
        bytes.truncate(len);
        bytes
    }

    fn write(&self, coordinates: usize, output: &mut [u8]) -> Result<usize, Error> {
        let width = self.curve.field.modulus().byte_len();
        let needed = 1 + coordinates * width;
        let Some([tag, body @ ..]) = output.get_mut(..needed) else {
            return Err(Error::OutputLength { needed });
        };
        let Some(both) = self.coordinates() else {
            *tag = 0;
            return Ok(1);
        };
        *tag = if coordinates == 2 { 4 } else { 2 | parity(&both[1]) };
        for (coordinate, bytes) in both.iter().zip(body.chunks_exact_mut(width)) {
            coordinate.write_be_bytes(bytes).expect("the lengths agree");
        }
        Ok(needed)
    }
}

fn parity(y: &Residue<'_, impl Multiplier>) -> u8 {
    with_bytes_of(y, |bytes| bit(bytes, 0))
}
