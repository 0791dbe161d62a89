//! How the limbs of a number are stored.

/// The limbs of the largest modulus: 131,072 bits.
pub(crate) const MAX_LIMBS: usize = 2048;

/// How numbers are stored: [`Fixed`] or `Dynamic`. Speed goes by the modulus, not by this.
///
/// It is sealed. The items of `Storage` are internal, and may change.
pub trait Size: Storage + Copy + core::fmt::Debug + Send + Sync + 'static {}

/// Space for `LIMBS` 64-bit limbs, with no heap. The [crate's front page](crate) has an example.
#[derive(Clone, Copy, Debug)]
pub enum Fixed<const LIMBS: usize> {}

/// As many limbs as the modulus has, on the heap. It needs the feature `alloc`.
///
/// [`Barrett`](crate::Barrett) has an example.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug)]
pub enum Dynamic {}

pub(crate) use sealed::Storage;

mod sealed {
    #[doc(hidden)]
    pub trait Storage {
        type Limbs: AsRef<[u64]> + AsMut<[u64]> + Clone + Send + Sync;
        /// Space for one limb more.
        type Wide: Clone + Send + Sync;
        const MOST_LIMBS: usize;

        fn zeroed(limbs: usize) -> Self::Limbs;
        fn wide_from(limbs: &[u64]) -> Self::Wide;
        fn wide_limbs(wide: &Self::Wide) -> &[u64];
        fn wide_limbs_mut(wide: &mut Self::Wide) -> &mut [u64];
    }
}

impl<const LIMBS: usize> Size for Fixed<LIMBS> {}

impl<const LIMBS: usize> Storage for Fixed<LIMBS> {
    type Limbs = [u64; LIMBS];
    type Wide = [[u64; LIMBS]; 2];
    const MOST_LIMBS: usize = if LIMBS < MAX_LIMBS { LIMBS } else { MAX_LIMBS };

    #[inline]
    fn zeroed(_: usize) -> Self::Limbs {
        [0; LIMBS]
    }

    fn wide_from(limbs: &[u64]) -> Self::Wide {
        let mut wide = [[0; LIMBS]; 2];
        wide.as_flattened_mut()[..limbs.len()].copy_from_slice(limbs);
        wide
    }

    #[inline]
    fn wide_limbs(wide: &Self::Wide) -> &[u64] {
        wide.as_flattened()
    }

    fn wide_limbs_mut(wide: &mut Self::Wide) -> &mut [u64] {
        wide.as_flattened_mut()
    }
}

#[cfg(feature = "alloc")]
impl Size for Dynamic {}

#[cfg(feature = "alloc")]
impl Storage for Dynamic {
    type Limbs = alloc::boxed::Box<[u64]>;
    type Wide = alloc::boxed::Box<[u64]>;
    const MOST_LIMBS: usize = MAX_LIMBS;

    #[inline]
    fn zeroed(limbs: usize) -> Self::Limbs {
        alloc::vec![0; limbs].into()
    }

    fn wide_from(limbs: &[u64]) -> Self::Wide {
        limbs.into()
    }

    #[inline]
    fn wide_limbs(wide: &Self::Wide) -> &[u64] {
        wide
    }

    fn wide_limbs_mut(wide: &mut Self::Wide) -> &mut [u64] {
        wide
    }
}
