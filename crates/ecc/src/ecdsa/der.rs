//! ECDSA signatures in DER: a SEQUENCE of the INTEGERs `r` and `s`.

use der::asn1::{AnyRef, UintRef};
use der::{Decode, Encode, Reader, Tag, Tagged};

use crate::ecdsa::Signature;
use crate::{Curve, Encoded, Error};

/// On P-521: a header of 3 bytes, and two integers of 66 with headers of 2.
const LONGEST: usize = 3 + 2 * (2 + 66);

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
    pub fn from_der(bytes: &[u8]) -> Result<Self, Error> {
        let signature = Self::from_padded_der(bytes)?;
        (*signature.to_der() == *bytes).then_some(signature).ok_or(Error::SignatureEncoding)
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
        let (integers, mut room) = (self.integers(), [0; LONGEST]);
        let integers = integers.each_ref().map(|n| UintRef::new(n.as_ref()).expect("it is short"));
        Encoded::concat(&[integers.encode_to_slice(&mut room).expect("the longest fits")])
    }
}
