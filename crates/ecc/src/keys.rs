//! Keys. A key's type names its protocol, so that one key cannot serve two by accident.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use rand_core::TryCryptoRng;
use tatu_simd_util::Backend;
use tatu_simd_util::valgrind::declassify;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::curve_group::{CurveGroup, Plain};
use crate::{Curve, Encoded, Error, Point, Scalar, Table, sec1};

/// What a key is for: [`Ecdh`](crate::ecdh::Ecdh), [`Ecdsa`](crate::ecdsa::Ecdsa),
/// [`Ecmqv`](crate::ecmqv::Ecmqv), [`Ecsdsa`](crate::ecsdsa::Ecsdsa) or
/// [`ElGamal`](crate::elgamal::ElGamal). It is sealed.
///
/// ```
/// use tatu_ecc::{Protocol, ecdsa::Ecdsa};
///
/// assert_eq!(Ecdsa::NAME, "ECDSA");
/// ```
pub trait Protocol: Sealed + Copy + fmt::Debug + Send + Sync + 'static {
    /// Such as `ECDSA`.
    const NAME: &'static str;
}

pub(crate) use sealed::Sealed;

mod sealed {
    pub trait Sealed {}
}

macro_rules! protocol {
    ($protocol:ident, $name:literal) => {
        #[doc = concat!("Marks the keys of ", $name, ".")]
        #[derive(Clone, Copy, Debug)]
        pub enum $protocol {}

        impl $crate::keys::Sealed for $protocol {}

        impl $crate::Protocol for $protocol {
            const NAME: &'static str = $name;
        }
    };
}

pub(crate) use protocol;

/// A checked point that is not the identity. Each protocol's module has its own name for this type.
///
/// ```
/// use tatu_ecc::{P256, Point, ecdh};
///
/// let bytes = Point::<P256>::generator().to_compressed_bytes();
/// let key = ecdh::PublicKey::<P256>::from_sec1_bytes(&bytes)?;
/// assert_eq!(key.to_uncompressed_bytes().len(), 65);
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
#[derive(Clone)]
pub struct PublicKey<C: Curve, P: Protocol> {
    affine: C::Affine,
    /// Empty unless the key is prepared. A `None` would leave its bytes unset, and in those a secret
    /// key can carry a stale copy of its scalar off the stack.
    table: Table<C>,
    /// Set by [`Self::prepared`], so that a verifier that never calls it links no table.
    combine: Combine<C, P>,
    backend: Backend,
    protocol: PhantomData<P>,
}

/// The first scalar times the generator, plus the second times the key.
type Combine<C, P> = fn(&PublicKey<C, P>, [&Plain<C>; 2]) -> <C as CurveGroup>::Projective;

impl<C: Curve, P: Protocol> PublicKey<C, P> {
    /// Reads a SEC1 point, compressed or not, and checks that it is on the curve and in the subgroup.
    pub fn from_sec1_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self::new(sec1::decode::<C>(bytes)?, Backend::detect()))
    }

    /// Takes any point but the identity.
    pub fn from_point(point: &Point<C>) -> Result<Self, Error> {
        C::guarded(|| Self::publish(point))
    }

    fn publish(point: &Point<C>) -> Result<Self, Error> {
        // This reveals `x` and `y`, which are the public key. `Z`, which tells of the scalar, is gone.
        Ok(Self::new(declassify(point.to_affine()?), point.backend))
    }

    /// Computes with `backend` instead of the fastest one.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Computes and keeps the key's [`Table`], for a key that is used often. Verifying with it,
    /// encrypting to it and ECDH with it are then about three times as fast.
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn prepared(mut self) -> Self {
        if self.table.limbs().is_empty() {
            self.table = Table::of(&self.affine, self.backend);
        }
        self.combine = |key, [first, second]| {
            let terms = [(C::generator_table(), first), (key.table.limbs(), second)];
            C::combine_tables_vartime(key.backend, terms)
        };
        self
    }

    /// The key as a point.
    pub fn to_point(&self) -> Point<C> {
        Point { projective: C::lift(&self.affine), backend: self.backend }
    }

    /// The SEC1 form with both coordinates.
    pub fn to_uncompressed_bytes(&self) -> Encoded {
        sec1::uncompressed::<C>(&self.affine)
    }

    /// The SEC1 form with `x` and the parity of `y`.
    pub fn to_compressed_bytes(&self) -> Encoded {
        sec1::compressed::<C>(&self.affine)
    }

    fn new(affine: C::Affine, backend: Backend) -> Self {
        let combine: Combine<C, P> =
            |key, scalars| C::combine_vartime(key.backend, &key.affine, scalars);
        Self { affine, table: Table::empty(), combine, backend, protocol: PhantomData }
    }

    pub(crate) fn x(&self) -> C::FieldBytes {
        sec1::x::<C>(&self.affine)
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn affine(&self) -> &C::Affine {
        &self.affine
    }

    /// Empty unless the key is prepared.
    #[cfg(feature = "alloc")]
    pub(crate) fn table(&self) -> &[u64] {
        self.table.limbs()
    }

    pub(crate) fn backend(&self) -> Backend {
        self.backend
    }

    /// `scalar` times the generator, on this key's backend.
    pub(crate) fn mul_generator(&self, scalar: &Scalar<C>) -> Point<C> {
        Table::generator().with_backend(self.backend).product(scalar)
    }

    /// `scalar` times this key.
    pub(crate) fn mul(&self, scalar: &Scalar<C>, backend: Backend) -> Point<C> {
        let projective = scalar.with_plain(|scalar| match self.table.limbs() {
            [] => C::multiply_affine(backend, &self.affine, scalar),
            table => C::multiply_table(backend, table, scalar),
        });
        Point { projective, backend }
    }

    /// `first` times the generator plus `second` times this key.
    pub(crate) fn combine_vartime(&self, first: &Scalar<C>, second: &Scalar<C>) -> Point<C> {
        let projective = (self.combine)(self, [&first.0.to_plain(), &second.0.to_plain()]);
        Point { projective, backend: self.backend }
    }
}

impl<C: Curve, P: Protocol> PartialEq for PublicKey<C, P> {
    fn eq(&self, other: &Self) -> bool {
        self.to_compressed_bytes() == other.to_compressed_bytes()
    }
}

impl<C: Curve, P: Protocol> Eq for PublicKey<C, P> {}

impl<C: Curve, P: Protocol> Hash for PublicKey<C, P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_compressed_bytes()[..].hash(state);
    }
}

impl<C: Curve, P: Protocol> fmt::Debug for PublicKey<C, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey<{}, {}>({:?})", C::NAME, P::NAME, self.to_compressed_bytes())
    }
}

/// A scalar that is not 0, with its public key. It is wiped on drop, and hidden from `Debug`. Each
/// protocol's module has its own name for this type.
///
/// ```
/// use tatu_ecc::{P521, ecdsa::SigningKey};
///
/// let key = SigningKey::<P521>::generate(&mut getrandom::SysRng)?;
/// let copy = SigningKey::<P521>::from_bytes(&*key.to_bytes())?;
/// assert_eq!(copy.public_key(), key.public_key());
/// # Ok::<(), tatu_ecc::Error>(())
/// ```
#[derive(Clone)]
pub struct SecretKey<C: Curve, P: Protocol> {
    pub(crate) scalar: Scalar<C>,
    public: PublicKey<C, P>,
}

impl<C: Curve, P: Protocol> SecretKey<C, P> {
    /// A new key.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        C::guarded(|| Self::draw(rng))
    }

    /// [`generate`](Self::generate), within an operation that has its guard.
    pub(crate) fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        Self::new(Scalar::draw(rng)?)
    }

    /// Reads a big-endian scalar of just the curve's length, from 1 to the order less 1.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let expected = size_of::<C::ScalarBytes>();
        if bytes.len() != expected {
            return Err(Error::KeyLength { expected });
        }
        C::guarded(|| Self::new(Scalar::from_be_bytes(bytes)?))
    }

    /// Takes any scalar but 0.
    pub fn from_scalar(scalar: Scalar<C>) -> Result<Self, Error> {
        // Moving it would leave a copy above the guard. Borrowed, it is wiped where it lies.
        C::guarded(|| Self::new(scalar.clone()))
    }

    fn new(scalar: Scalar<C>) -> Result<Self, Error> {
        let scalar = scalar.nonzero()?;
        Ok(Self { public: PublicKey::publish(&Table::generator().product(&scalar))?, scalar })
    }

    /// A key of a batch, whose public key is a placeholder until [`Self::set_public_key`].
    #[cfg(feature = "alloc")]
    pub(crate) fn without_public_key(scalar: Scalar<C>, backend: Backend) -> Self {
        Self { scalar, public: PublicKey::new(C::generator(), backend) }
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn set_public_key(&mut self, point: &C::Affine) {
        // This reveals `x` and `y`, which are the public key.
        self.public.affine = declassify(*point);
    }

    /// Computes with `backend` instead of the fastest one.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { public: self.public.with_backend(backend), ..self }
    }

    /// The secret scalar, big-endian.
    pub fn to_bytes(&self) -> Zeroizing<C::ScalarBytes> {
        C::guarded(|| self.scalar_bytes())
    }

    /// [`to_bytes`](Self::to_bytes), within an operation that has its guard.
    pub(crate) fn scalar_bytes(&self) -> Zeroizing<C::ScalarBytes> {
        Zeroizing::new(self.scalar.to_be_bytes())
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey<C, P> {
        &self.public
    }
}

impl<C: Curve, P: Protocol> ZeroizeOnDrop for SecretKey<C, P> {}

impl<C: Curve, P: Protocol> fmt::Debug for SecretKey<C, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("public", &self.public).finish_non_exhaustive()
    }
}

/// A secret key for one agreement, which uses it up. It cannot be copied or written out.
///
/// [`ecdh`](crate::ecdh) has an example.
#[derive(Debug)]
pub struct EphemeralKey<C: Curve, P: Protocol>(pub(crate) SecretKey<C, P>);

impl<C: Curve, P: Protocol> EphemeralKey<C, P> {
    /// A new key.
    pub fn generate<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, Error> {
        C::guarded(|| SecretKey::draw(rng).map(Self))
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey<C, P> {
        self.0.public_key()
    }
}

impl<C: Curve, P: Protocol> ZeroizeOnDrop for EphemeralKey<C, P> {}
