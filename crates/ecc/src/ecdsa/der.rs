//! ECDSA signatures in DER: a SEQUENCE of the INTEGERs `r` and `s`.

use der::asn1::{AnyRef, UintRef};
use der::{Decode, Encode, Reader, Tag, Tagged};

use crate::ecdsa::Signature;
use crate::{Curve, Encoded, Error};

/// On P-521: a header of 3 bytes, and two integers of 66 with headers of 2.
const LONGEST: usize = 3 + 2 * (2 + 66);

/// The two numbers, if every length and integer has its shortest form and neither is negative. The
/// crate `der` would add 3 KB to a bootloader for this.
fn strict_integers(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    const SEQUENCE: u8 = 0x30;
    const INTEGER: u8 = 2;

    fn integer(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let [INTEGER, length @ 0..=0x7f, rest @ ..] = bytes else { return None };
        let (number, rest) = rest.split_at_checked((*length).into())?;
        matches!(number, [1..=0x7f, ..] | [0, 0x80..=0xff, ..]).then_some((number, rest))
    }
    let (length, pair) = match bytes {
        [SEQUENCE, length @ 0..=0x7f, pair @ ..] => (length, pair),
        [SEQUENCE, 0x81, length @ 0x80..=0xff, pair @ ..] => (length, pair),
        _ => return None,
    };
    let (r, rest) = integer(pair)?;
    let (s, rest) = integer(rest)?;
    (pair.len() == usize::from(*length) && rest.is_empty()).then_some([r, s])
}

impl<C: Curve> Signature<C> {
    /// Reads DER, as in X.509 and TLS and from OpenSSL. It is strict: the only bytes that it takes
    /// for a signature are those of [`Self::to_der`].
    ///
    /// ```
    /// use tatu_ecc::{P256, ecdsa::Signature};
    ///
    /// let der = [0x30, 7, 2, 1, 0x7f, 2, 2, 0, 0x80];
    /// let signature = Signature::<P256>::from_der(&der)?;
    /// assert_eq!(signature, Signature::from_integers(&[0x7f], &[0x80])?);
    /// assert_eq!(*signature.to_der(), der);
    /// # Ok::<(), tatu_ecc::Error>(())
    /// ```
    #[inline(never)]
    pub fn from_der(bytes: &[u8]) -> Result<Self, Error> {
        let [r, s] = strict_integers(bytes).ok_or(Error::SignatureEncoding)?;
        Self::from_integers(r, s)
    }

    /// [`Self::from_der`], but the integers may have needless leading zeros, as from tokens and
    /// scripts that keep them at full width. Do not use it where all parties must agree on which
    /// bytes are valid. A negative integer is another number, and is still refused.
    ///
    /// ```
    /// use tatu_ecc::{P256, ecdsa::Signature};
    ///
    /// let padded = [0x30, 7, 2, 2, 0, 1, 2, 1, 2];
    /// assert!(Signature::<P256>::from_der(&padded).is_err());
    /// assert_eq!(*Signature::<P256>::from_padded_der(&padded)?.to_der(), [0x30, 6, 2, 1, 1, 2, 1, 2]);
    /// # Ok::<(), tatu_ecc::Error>(())
    /// ```
    pub fn from_padded_der(bytes: &[u8]) -> Result<Self, Error> {
        let is_positive = |number: AnyRef<'_>| {
            number.tag() == Tag::Integer && matches!(number.value(), [..0x80, ..])
        };
        let pair = AnyRef::from_der(bytes)
            .and_then(|both| both.sequence(|reader| Ok([reader.decode()?, reader.decode()?])));
        match pair {
            Ok([r, s]) if is_positive(r) && is_positive(s) => {
                Self::from_integers(r.value(), s.value())
            }
            _ => Err(Error::SignatureEncoding),
        }
    }

    /// The DER form, whose length varies: at most 72, 104 and 139 bytes on the NIST curves.
    pub fn to_der(&self) -> Encoded {
        let (integers, mut buffer) = (self.integers(), [0; LONGEST]);
        let integers = integers.each_ref().map(|n| UintRef::new(n.as_ref()).expect("it is short"));
        Encoded::concat(&[integers.encode_to_slice(&mut buffer).expect("the longest fits")])
    }
}
