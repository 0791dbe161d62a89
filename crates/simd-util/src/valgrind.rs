//! Marks for the constant-time checks in the repository's `tools/ct-check`, which run under valgrind
//! or under a tracer.
//!
//! Those checks treat everything that is computed from a secret as secret too. So code that makes
//! such a value public, as signing does with a signature, has to say so. The marks compile to nothing
//! unless the build has `--cfg tatu_valgrind`, and such a build links only with the checks' program.
//!
//! ```
//! use tatu_simd_util::valgrind::declassify;
//!
//! let key = [7u8; 32];
//! // Without `declassify`, the checks would report this comparison.
//! assert_eq!(declassify(key[0] ^ key[1]), 0);
//! ```

/// What a library tells the checks' program, or asks it.
#[derive(Debug)]
pub enum Request {
    /// These bytes are public from now on.
    Public(*mut [u8]),
    /// The code of this name is running.
    Reached(&'static str),
    /// Is valgrind running the program?
    IsWatching,
    /// Should a model of IFMA take the place of AVX2's multiplier?
    ModelsIfma,
}

/// Marks the bytes of `value` as public. Say at the call why that is safe. The value must hold no
/// pointer, because a tracer replaces it with the value from an earlier run.
#[inline(always)]
pub fn mark_public<T: ?Sized>(value: &mut T) {
    let len = size_of_val(value);
    let start = core::ptr::from_mut(value).cast();
    send(Request::Public(core::ptr::slice_from_raw_parts_mut(start, len)));
}

/// Returns `value`, marked as public. Say at the call why that is safe.
#[inline(always)]
pub fn declassify<T>(mut value: T) -> T {
    mark_public(&mut value);
    value
}

/// Names the backend or the method that is running, so that a check can assert that it was taken.
#[inline(always)]
pub fn mark_reached(name: &'static str) {
    send(Request::Reached(name));
}

/// Returns the answer to a question, which is always "no" in an ordinary build.
#[inline(always)]
pub(crate) fn send(request: Request) -> bool {
    #[cfg(tatu_valgrind)]
    {
        unsafe extern "Rust" {
            fn tatu_ct_check(request: Request) -> bool;
        }
        // SAFETY: the checks' program defines this function. The only pointer that it is sent comes
        // from an exclusive borrow.
        unsafe { tatu_ct_check(request) }
    }
    #[cfg(not(tatu_valgrind))]
    {
        let _ = request;
        false
    }
}
