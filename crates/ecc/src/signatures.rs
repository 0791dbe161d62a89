//! The traits that both signature schemes derive from their multipart forms and their bytes.

/// For the module's `SigningKey`, `VerifyingKey` and `Signature`, which may take a hash as well.
macro_rules! signature_traits {
    ($($hash:ident: $bound:ident)?) => {
        tatu_common::forward!(impl[C: Curve $(, $hash: $bound)?] Signer<Signature<C $(, $hash)?>> for SigningKey<C>);
        tatu_common::forward!(impl[C: Curve $(, $hash: $bound)?] RandomizedSigner<Signature<C $(, $hash)?>> for SigningKey<C>);
        tatu_common::forward!(impl[C: Curve $(, $hash: $bound)?] Verifier<Signature<C $(, $hash)?>> for VerifyingKey<C>);
        tatu_common::forward!(impl[C: Curve] KeypairRef for SigningKey<C> { public_key() -> VerifyingKey<C> });

        impl<C: Curve $(, $hash: $bound)?> signature::SignatureEncoding for Signature<C $(, $hash)?> {
            type Repr = Encoded;
        }

        impl<C: Curve $(, $hash: $bound)?> TryFrom<&[u8]> for Signature<C $(, $hash)?> {
            type Error = Error;

            fn try_from(bytes: &[u8]) -> Result<Self, Error> {
                Self::from_bytes(bytes)
            }
        }

        impl<C: Curve $(, $hash: $bound)?> From<Signature<C $(, $hash)?>> for Encoded {
            fn from(signature: Signature<C $(, $hash)?>) -> Self {
                signature.to_bytes()
            }
        }

        impl<C: Curve $(, $hash: $bound)?> PartialEq for Signature<C $(, $hash)?> {
            fn eq(&self, other: &Self) -> bool {
                self.to_bytes() == other.to_bytes()
            }
        }

        impl<C: Curve $(, $hash: $bound)?> Eq for Signature<C $(, $hash)?> {}

        impl<C: Curve $(, $hash: $bound)?> core::fmt::Debug for Signature<C $(, $hash)?> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "Signature<{}>({:?})", C::NAME, self.to_bytes())
            }
        }
    };
}

pub(crate) use signature_traits;
