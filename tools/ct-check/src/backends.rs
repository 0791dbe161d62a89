//! Running on the backends that the command line names, and proving that they ran.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use tatu_simd_util::Backend;

/// Whether each backend is chosen, in the order of `Backend::all`.
static IS_CHOSEN: [AtomicBool; 8] = [const { AtomicBool::new(false) }; 8];

/// The names that the libraries give to `mark_reached`.
const PATHS: [&str; 13] = [
    "portable",
    "sse2",
    "ssse3",
    "avx2",
    "sha-ni",
    "avx512",
    "avx512-gfni",
    "neon",
    "neon-sha2",
    "neon-sha3",
    "lanes",
    "IFMA's lanes",
    "across IFMA's lanes",
];
static IS_REACHED: [AtomicBool; PATHS.len()] = [const { AtomicBool::new(false) }; PATHS.len()];

pub(crate) fn choose(backends: &[Backend]) {
    assert!(!backends.is_empty(), "no backend is named");
    for (backend, is_chosen) in Backend::all().zip(&IS_CHOSEN) {
        is_chosen.store(backends.contains(&backend), Relaxed);
    }
}

fn chosen() -> impl Iterator<Item = Backend> {
    Backend::all().zip(&IS_CHOSEN).filter(|(_, is)| is.load(Relaxed)).map(|(backend, _)| backend)
}

/// The fastest of the chosen backends.
pub(crate) fn best() -> Backend {
    chosen().last().expect("a backend is chosen")
}

/// Runs `work` on each chosen backend, and panics unless the library dispatches to that backend.
pub(crate) fn on_every_backend(work: impl Fn(Backend)) {
    chosen().for_each(|backend| assert_reaches(backend.name(), || work(backend)));
}

/// Runs `work`, and panics unless it reaches the code that is marked as `path`.
pub(crate) fn assert_reaches<R>(path: &str, work: impl FnOnce() -> R) -> R {
    flag(path).store(false, Relaxed);
    let result = work();
    assert!(flag(path).load(Relaxed), "the operation did not take this path: {path}");
    result
}

pub(crate) fn note_reached(path: &str) {
    flag(path).store(true, Relaxed);
}

fn flag(path: &str) -> &'static AtomicBool {
    &IS_REACHED[PATHS.iter().position(|known| *known == path).expect("a name in PATHS")]
}
