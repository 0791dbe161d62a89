//! Short public byte strings without a heap.

use core::fmt;
use core::ops::Deref;

/// The longest encoding: an uncompressed point of the 1536-bit curve.
const CAPACITY: usize = 1 + 2 * 192;

/// The bytes of a point or a signature. It dereferences to a slice.
///
/// ```
/// use tatu_ecc::{P256, Point};
///
/// assert_eq!(Point::<P256>::generator().to_compressed_bytes()[..3], [0x03, 0x6b, 0x17]);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Encoded {
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Encoded {
    pub(crate) fn concat(parts: &[&[u8]]) -> Self {
        let mut all = Self { bytes: [0; CAPACITY], length: 0 };
        for part in parts {
            all.bytes[all.length..][..part.len()].copy_from_slice(part);
            all.length += part.len();
        }
        all
    }
}

impl Deref for Encoded {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

impl AsRef<[u8]> for Encoded {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl fmt::Debug for Encoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
