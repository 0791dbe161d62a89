//! A caller's points as bytes, and the checks on those that are received.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use subtle::{Choice, ConstantTimeEq};
use tatu_modmul::{Multiplier, Residue};

use super::bytes::{bit, with_bytes_of};
use super::coordinates::Jacobian;
use super::curve::Curve;
use super::point::Point;
use crate::Error;
use crate::operators::reveal;
use crate::sec1::Form;

impl<'f, M: Multiplier> Curve<'f, M> {
    /// Checks big-endian coordinates, which may be short or have leading zeros. Where the curve has
    /// a cofactor, that costs a multiplication. The time depends on whether they pass.
    pub fn point_from_coordinates(&self, x: &[u8], y: &[u8]) -> Result<Point<'_, M>, Error> {
        self.check(self.coordinate(x)?, self.coordinate(y)?)
    }

    /// Reads a SEC1 point, compressed or not, with the same checks. One zero byte is the identity.
    pub fn point_from_sec1_bytes(&self, bytes: &[u8]) -> Result<Point<'_, M>, Error> {
        match Form::parse(bytes, self.field().modulus().byte_len())? {
            Form::Identity => Ok(self.identity()),
            Form::Uncompressed { x, y } => self.point_from_coordinates(x, y),
            Form::Compressed { x, bit: is_odd } => {
                let x = self.coordinate(x)?;
                let mut y = self.square_roots.candidate(&self.equation.y_squared(&x));
                y.conditional_assign(&-&y, !parity(&y).ct_eq(&is_odd));
                // 0 has no odd opposite. This reveals whether the bytes ask for one, and then they
                // are refused.
                if reveal(y.is_zero() & Choice::from(is_odd)) {
                    return Err(Error::NotOnCurve);
                }
                self.check(x, y)
            }
        }
    }

    fn coordinate(&self, bytes: &[u8]) -> Result<Residue<'f, M>, Error> {
        self.field().residue(bytes).map_err(|_| Error::NotOnCurve)
    }

    fn check(&self, x: Residue<'f, M>, y: Residue<'f, M>) -> Result<Point<'_, M>, Error> {
        if y.square() != self.equation.y_squared(&x) {
            return Err(Error::NotOnCurve);
        }
        let point = Point::new(self, Jacobian { x, y, z: self.field().one() });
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
        let mut bytes = alloc::vec![0; 1 + coordinates * self.curve.field().modulus().byte_len()];
        let len = self.write(coordinates, &mut bytes).expect("there is room");
        bytes.truncate(len);
        bytes
    }

    fn write(&self, coordinates: usize, output: &mut [u8]) -> Result<usize, Error> {
        let width = self.curve.field().modulus().byte_len();
        let needed = 1 + coordinates * width;
        let output = output.get_mut(..needed).ok_or(Error::OutputLength { needed })?;
        let copy = |parts: &[&[u8]]| {
            let bytes = output.iter_mut().zip(parts.iter().copied().flatten());
            bytes.map(|(slot, byte)| *slot = *byte).count()
        };
        Ok(match self.coordinates() {
            None => Form::Identity.write(copy),
            Some([x, y]) => with_bytes_of(&x, |x| match coordinates {
                1 => Form::Compressed { x, bit: parity(&y) }.write(copy),
                _ => with_bytes_of(&y, |y| Form::Uncompressed { x, y }.write(copy)),
            }),
        })
    }
}

fn parity(y: &Residue<'_, impl Multiplier>) -> u8 {
    with_bytes_of(y, |bytes| bit(bytes, 0))
}
