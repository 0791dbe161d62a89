//! The trait impls that are the same in every signature crate.
//!
//! They are macros because Rust lets only a type's own crate implement a foreign trait for it. In
//! each of them, the generic parameters of the impl go between square brackets.

/// Implements a trait by forwarding to something that the type already has.
///
/// | trait | forwards to |
/// |---|---|
/// | `Signer`, `RandomizedSigner`, `Verifier` | the multipart trait of the same name |
/// | `KeypairRef`, and with it `AsRef` | the named method, which gives the public key |
/// | `Write`, from `std::io` | the method `update` |
///
/// ```
/// struct ByteCounter(usize);
///
/// impl ByteCounter {
///     fn update(&mut self, part: &[u8]) {
///         self.0 += part.len();
///     }
/// }
///
/// tatu_common::forward!(impl[] Write for ByteCounter);
///
/// let mut counter = ByteCounter(0);
/// std::io::copy(&mut &b"tatu"[..], &mut counter)?;
/// assert_eq!(counter.0, 4);
/// # Ok::<(), std::io::Error>(())
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! forward {
    (impl[$($generics:tt)*] Signer<$Signature:ty> for $Key:ty) => {
        impl<$($generics)*> $crate::signature::Signer<$Signature> for $Key {
            fn try_sign(&self, message: &[u8]) -> $crate::signature::Result<$Signature> {
                $crate::signature::MultipartSigner::try_multipart_sign(self, &[message])
            }
        }
    };
    (impl[$($generics:tt)*] RandomizedSigner<$Signature:ty> for $Key:ty) => {
        impl<$($generics)*> $crate::signature::RandomizedSigner<$Signature> for $Key {
            fn try_sign_with_rng<R: $crate::rand_core::TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                message: &[u8],
            ) -> $crate::signature::Result<$Signature> {
                use $crate::signature::RandomizedMultipartSigner as Multipart;
                Multipart::try_multipart_sign_with_rng(self, rng, &[message])
            }
        }
    };
    (impl[$($generics:tt)*] Verifier<$Signature:ty> for $Key:ty) => {
        impl<$($generics)*> $crate::signature::Verifier<$Signature> for $Key {
            fn verify(&self, message: &[u8], signature: &$Signature) -> $crate::signature::Result<()> {
                $crate::signature::MultipartVerifier::multipart_verify(self, &[message], signature)
            }
        }
    };
    (impl[$($generics:tt)*] KeypairRef for $Key:ty { $method:ident() -> $Public:ty }) => {
        impl<$($generics)*> $crate::signature::KeypairRef for $Key {
            type VerifyingKey = $Public;
        }

        impl<$($generics)*> AsRef<$Public> for $Key {
            fn as_ref(&self) -> &$Public {
                self.$method()
            }
        }
    };
    (impl[$($generics:tt)*] Write for $Stream:ty) => {
        impl<$($generics)*> ::std::io::Write for $Stream {
            fn write(&mut self, part: &[u8]) -> ::std::io::Result<usize> {
                self.update(part);
                Ok(part.len())
            }

            fn flush(&mut self) -> ::std::io::Result<()> {
                Ok(())
            }
        }
    };
}

/// Implements `KeypairRef`, `ZeroizeOnDrop` and a `Debug` that shows only the public key. The key must
/// have the method `verifying_key`, and must keep its secrets in fields that wipe themselves.
#[doc(hidden)]
#[macro_export]
macro_rules! signing_key_traits {
    ([$($generics:tt)*] $Key:ty, with the public key $Public:ty) => {
        $crate::forward!(impl[$($generics)*] KeypairRef for $Key { verifying_key() -> $Public });

        impl<$($generics)*> $crate::zeroize::ZeroizeOnDrop for $Key {}

        impl<$($generics)*> ::core::fmt::Debug for $Key {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let public = self.verifying_key();
                f.debug_struct("SigningKey").field("public", public).finish_non_exhaustive()
            }
        }
    };
}

/// Implements `AsRef<[u8]>`, `Debug`, `Eq` and `Hash` for a key that has the method `as_bytes`. Two keys
/// are equal if they agree in their bytes and in the first named method. `Debug` shows the second's result.
#[doc(hidden)]
#[macro_export]
macro_rules! verifying_key_traits {
    ([$($generics:tt)*] $Key:ty, told apart by $algorithm:ident, named by $name:ident) => {
        impl<$($generics)*> PartialEq for $Key {
            fn eq(&self, other: &Self) -> bool {
                self.$algorithm() == other.$algorithm() && self.as_bytes() == other.as_bytes()
            }
        }

        impl<$($generics)*> Eq for $Key {}

        impl<$($generics)*> ::core::hash::Hash for $Key {
            fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) {
                ::core::hash::Hash::hash(self.as_bytes(), state);
            }
        }

        impl<$($generics)*> AsRef<[u8]> for $Key {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl<$($generics)*> ::core::fmt::Debug for $Key {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                write!(f, "VerifyingKey({}, ", self.$name())?;
                self.as_bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
                f.write_str(")")
            }
        }
    };
}
