//! Points as bytes (SEC 1, section 2.3), on any curve.

use crate::curve::Zeroed;
use crate::{Curve, Encoded, Error};

/// An encoded point, not yet checked. Coordinates are big-endian, at the field's width.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    Identity,
    /// `bit` tells the point from its opposite.
    Compressed {
        x: &'a [u8],
        bit: u8,
    },
    Uncompressed {
        x: &'a [u8],
        y: &'a [u8],
    },
}

impl<'a> Form<'a> {
    pub(crate) fn parse(bytes: &'a [u8], width: usize) -> Result<Self, Error> {
        match bytes {
            [0] => Ok(Self::Identity),
            [tag @ (2 | 3), x @ ..] if x.len() == width => Ok(Self::Compressed { x, bit: tag & 1 }),
            [4, both @ ..] if both.len() == 2 * width => {
                Ok(Self::Uncompressed { x: &both[..width], y: &both[width..] })
            }
            _ => Err(Error::PointEncoding),
        }
    }

    /// Calls `join` with the parts of the encoding.
    pub(crate) fn write<T>(self, join: impl FnOnce(&[&[u8]]) -> T) -> T {
        match self {
            Self::Identity => join(&[&[0]]),
            Self::Compressed { x, bit } => join(&[&[2 | bit], x]),
            Self::Uncompressed { x, y } => join(&[&[4], x, y]),
        }
    }
}

/// Reads any point of the subgroup but the identity.
#[inline(never)]
pub(crate) fn decode<C: Curve>(bytes: &[u8]) -> Result<C::Affine, Error> {
    match Form::parse(bytes, size_of::<C::FieldBytes>())? {
        Form::Identity => Err(Error::Identity),
        Form::Compressed { x, bit } => C::decompress(x, bit),
        Form::Uncompressed { x, y } => C::from_coordinates(x, y),
    }
}

pub(crate) fn coordinates<C: Curve>(point: &C::Affine) -> [C::FieldBytes; 2] {
    let [mut x, mut y] = [C::FieldBytes::ZERO; 2];
    C::write_coordinates(point, x.as_mut(), y.as_mut());
    [x, y]
}

pub(crate) fn x<C: Curve>(point: &C::Affine) -> C::FieldBytes {
    coordinates::<C>(point)[0]
}

pub(crate) fn uncompressed<C: Curve>(point: &C::Affine) -> Encoded {
    let [x, y] = coordinates::<C>(point);
    Form::Uncompressed { x: x.as_ref(), y: y.as_ref() }.write(Encoded::concat)
}

pub(crate) fn compressed<C: Curve>(point: &C::Affine) -> Encoded {
    let (x, bit) = (x::<C>(point), C::compression_bit(point));
    Form::Compressed { x: x.as_ref(), bit }.write(Encoded::concat)
}
