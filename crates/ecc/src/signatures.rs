//! The traits that both signature schemes derive from their multipart forms and their bytes.

/// For the module's `SigningKey`, `VerifyingKey` and `Signature`, which may take a hash as well.
macro_rules! signature_traits {
    ($($hash:ident: $bound:ident)?) => {
        impl<C: Curve $(, $hash: $bound)?> signature::Signer<Signature<C $(, $hash)?>> for SigningKey<C> {
            fn try_sign(&self, message: &[u8]) -> signature::Result<Signature<C $(, $hash)?>> {
                self.try_multipart_sign(&[message])
            }
        }

        impl<C: Curve $(, $hash: $bound)?> signature::RandomizedSigner<Signature<C $(, $hash)?>> for SigningKey<C> {
            fn try_sign_with_rng<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                message: &[u8],
            ) -> signature::Result<Signature<C $(, $hash)?>> {
                self.try_multipart_sign_with_rng(rng, &[message])
            }
        }

        impl<C: Curve $(, $hash: $bound)?> signature::Verifier<Signature<C $(, $hash)?>> for VerifyingKey<C> {
            fn verify(&self, message: &[u8], signature: &Signature<C $(, $hash)?>) -> signature::Result<()> {
                self.multipart_verify(&[message], signature)
            }
        }

        impl<C: Curve> signature::KeypairRef for SigningKey<C> {
            type VerifyingKey = VerifyingKey<C>;
        }

        impl<C: Curve> AsRef<VerifyingKey<C>> for SigningKey<C> {
            fn as_ref(&self) -> &VerifyingKey<C> {
                self.public_key()
            }
        }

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
