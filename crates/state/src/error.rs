//! Why a signer made no signature.

use core::error::Error;
use core::fmt;

/// Why a [`Signer`](crate::Signer) made no signature. `K` is its key's error, and `S` its store's.
///
/// ```
/// use tatu_state::SignError;
///
/// let error = SignError::<std::fmt::Error, std::io::Error>::Exhausted;
/// assert_eq!(error.to_string(), "no signatures are left");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignError<K, S> {
    /// The key, or the reservation, has no index left.
    Exhausted,
    /// A reservation or an unfinished signature was used in a forked process, whose parent holds
    /// the same indices.
    Forked,
    /// The signature could not be computed.
    Key(K),
    /// The store refused or failed.
    Store(S),
    /// The store gave out an index that it had given this signer before.
    IndexReused,
}

impl<K, S> From<K> for SignError<K, S> {
    fn from(error: K) -> Self {
        Self::Key(error)
    }
}

impl<K: fmt::Display, S: fmt::Display> fmt::Display for SignError<K, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exhausted => f.write_str("no signatures are left"),
            Self::Forked => f.write_str("an index taken before a fork cannot be used after it"),
            Self::IndexReused => f.write_str(
                "the store gave out an index a second time, so it does not keep its state",
            ),
            Self::Key(error) => error.fmt(f),
            Self::Store(error) => error.fmt(f),
        }
    }
}

impl<K: Error, S: Error> Error for SignError<K, S> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Store(error) => error.source(),
            _ => None,
        }
    }
}

impl<K, S> From<SignError<K, S>> for signature::Error
where
    K: Error + Send + Sync + 'static,
    S: Error + Send + Sync + 'static,
{
    fn from(error: SignError<K, S>) -> Self {
        Self::from_source(error)
    }
}
