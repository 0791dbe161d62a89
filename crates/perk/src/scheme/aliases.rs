//! The types that every signature crate shares, under this crate's names.

use super::ParameterSet;

/// Which instructions and threads do the work. The default is the fastest backend, on the calling
/// thread. No option changes a result.
///
/// With the feature `rayon`, `parallel` shares the rounds among the threads of the caller's pool. About
/// half of the work is one serial hash, so more than two or three threads gain nothing.
///
/// ```
/// use tatu_perk::{Backend, IFast3, Options, SigningKey};
///
/// let options = Options::new().backend(Backend::Portable);
/// let key = SigningKey::generate_with(IFast3, &mut getrandom::SysRng, options)?;
/// # Ok::<(), tatu_perk::Error>(())
/// ```
pub type Options = tatu_common::Options;

/// A detached signature. It dereferences to its bytes, which are all that
/// [`VerifyingKey::verify`](crate::VerifyingKey::verify) needs.
///
/// `try_from` checks only the length. That must be the length of `P`'s signatures, or of any set's if
/// `P` is [`ParameterSet`].
///
/// ```
/// use tatu_perk::{IFast3, IShort3, Signature};
///
/// assert!(Signature::<IFast3>::try_from(&[0; 8345][..]).is_ok());
/// assert!(Signature::<IShort3>::try_from(&[0; 8345][..]).is_err());
/// ```
pub type Signature<P = ParameterSet> = tatu_common::Signature<P>;
