//! How a [`Scheme`]'s state lies in the caller's memory, and is reached without its type.

use core::mem::MaybeUninit;

use crate::schemes::{Inputs, Scheme};
use crate::status::*;

/// A verification in progress. Its contents are private.
#[repr(C, align(16))]
#[derive(Debug)]
pub struct tatu_verifier {
    opaque: [u8; 384],
}

/// A scheme with one parameter set or curve. A program links the code of those that it names.
#[derive(Debug)]
pub struct tatu_algorithm {
    pub(crate) start: unsafe fn(*mut tatu_verifier, &Inputs) -> Result<(), u32>,
    pub(crate) update: unsafe fn(*mut tatu_verifier, &[u8]),
    pub(crate) finish: unsafe fn(*mut tatu_verifier) -> u32,
}

/// The start of every verifier. All zeros is one that was not started.
#[repr(C)]
pub(crate) struct Header {
    /// The verifier's own address. A state may point into its verifier, so a copy is refused.
    home: *mut tatu_verifier,
    /// The algorithm whose state follows, if one does.
    algorithm: Option<&'static tatu_algorithm>,
    code: u32,
}

#[repr(C)]
struct Layout<S: Scheme> {
    header: Header,
    key: MaybeUninit<S::Key>,
    state: S::State,
}

impl Header {
    /// Records which algorithm's state the verifier holds, or else why it holds none.
    ///
    /// # Safety
    ///
    /// `verifier` must be writable, and hold the state that is claimed.
    pub(crate) unsafe fn write(
        verifier: *mut tatu_verifier,
        progress: Result<&'static tatu_algorithm, u32>,
    ) -> tatu_status {
        let code = progress.err().unwrap_or(TATU_PENDING);
        let header = Self { home: verifier, algorithm: progress.ok(), code };
        // SAFETY: the caller promises it.
        unsafe { verifier.cast::<Self>().write(header) };
        status(code)
    }

    /// What was last written at this address.
    ///
    /// # Safety
    ///
    /// `verifier` must be null, all zeros, or have had a header written.
    pub(crate) unsafe fn read(
        verifier: *mut tatu_verifier,
    ) -> Result<&'static tatu_algorithm, u32> {
        // SAFETY: the caller promises it.
        match unsafe { verifier.cast::<Self>().as_ref() } {
            None => Err(TATU_BAD_ARGUMENT),
            Some(header) if header.home != verifier => Err(TATU_NOT_STARTED),
            Some(header) => header.algorithm.ok_or(header.code),
        }
    }
}

impl tatu_algorithm {
    /// Each function needs a verifier that nothing else is using, and the last two one that the first
    /// has filled. No reference covers a whole verifier, since its state may borrow its key.
    pub(crate) const fn of<S: Scheme>() -> Self {
        const {
            assert!(size_of::<Layout<S>>() <= size_of::<tatu_verifier>());
            assert!(align_of::<Layout<S>>() <= align_of::<tatu_verifier>());
        }
        Self {
            // SAFETY: the layout fits, and the key stays untouched until the next start.
            start: |verifier, inputs| unsafe {
                if !S::HAS_CONTEXT && !inputs.context.is_empty() {
                    return Err(TATU_BAD_CONTEXT);
                }
                let layout = verifier.cast::<Layout<S>>();
                (&raw mut (*layout).state).write(S::start(&mut (*layout).key, inputs)?);
                Ok(())
            },
            // SAFETY: `start` wrote the state.
            update: |verifier, piece| unsafe {
                S::update(&mut (*verifier.cast::<Layout<S>>()).state, piece);
            },
            // SAFETY: `start` wrote the state, and the caller does not use it again.
            finish: |verifier| unsafe {
                S::finish((&raw const (*verifier.cast::<Layout<S>>()).state).read())
            },
        }
    }
}
