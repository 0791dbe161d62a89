//! The cache file, and the files that releases have stored.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use tatu_xmss::file::{FileError, FileStore, SealFault};
use tatu_xmss::{Options, hazmat};

use crate::folder::{Folder, MESSAGE, sign_with};
use crate::key;

/// Options that count the progress reports, of which there are none unless a tree is built.
fn watched() -> (Options, Arc<AtomicU64>) {
    let reports = Arc::new(AtomicU64::new(0));
    let counter = reports.clone();
    let options = Options::new().progress(move |_| {
        counter.fetch_add(1, Relaxed);
        ControlFlow::Continue(())
    });
    (options, reports)
}

#[test]
fn a_bad_cache_is_rebuilt_and_never_changes_a_signature() {
    let folder = Folder::with_key();
    FileStore::create(folder.path("other"), key(1), None).unwrap();
    folder.sign("key");
    let stale = folder.read("key.cache");
    folder.open("key").advance(40_000, None).unwrap();
    folder.sign("key");
    let mut damaged = folder.read("key.cache");
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    let truncated = damaged[..middle].to_vec();

    folder.write("key.cache.123-0.tmp", "left by a kill");
    let caches = [stale, damaged, truncated, Vec::new(), folder.read("other.cache")];
    for (index, cache) in (40_001..).zip(caches.map(Some).into_iter().chain([None])) {
        match &cache {
            Some(cache) => folder.write("key.cache", cache),
            None => folder.remove("key.cache"),
        }
        let signature = folder.signer("key").sign(MESSAGE).unwrap();
        let expected = hazmat::sign_at(&key(0), index, MESSAGE, &Options::new()).unwrap();
        assert_eq!(signature.as_bytes(), expected.as_bytes());
        assert_ne!(Some(folder.read("key.cache")), cache);
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 8);

    folder.write("key.cache", folder.read("other"));
    folder.sign("key");
    assert_eq!(folder.read("key.cache"), folder.read("other"));
}

#[test]
fn a_parallel_iterator_signs_with_the_cache_missing() {
    let folder = Folder::with_key();
    let options = Options::new();
    #[cfg(feature = "rayon")]
    let options = options.parallel(tatu_xmss::Strategy::Ots);
    let open = || folder.open("key").signer(options.clone()).unwrap();
    folder.remove("key.cache");
    let shared = open();
    let sign = |n: u64| if n % 4 == 1 { sign_with(&open()) } else { sign_with(&shared) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let mut indices: Vec<_> = pool.install(|| (0..70).into_par_iter().map(sign).collect());
    indices.sort();
    assert_eq!(indices, Vec::from_iter(0..70));
}

/// These files are never regenerated: every later version must open them.
#[test]
fn format_1_still_opens_and_its_cache_is_used() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let folder = Folder::empty();
    for name in ["fixture.key", "fixture.key.log", "fixture.key.cache", "message.sig"] {
        folder.write(name, fs::read(fixtures.join(name)).unwrap());
    }
    let store = folder.open("fixture.key");
    assert_eq!(store.verifying_key(), key(0).verifying_key());
    store.verifying_key().verify(MESSAGE, &folder.read("message.sig")).unwrap();
    let status = store.status().unwrap();
    assert_eq!((status.next_index, status.damaged_copy), (1, false));
    let Some(FileError::Unsealed { fault: SealFault::Missing, lowest: 1, .. }) = status.obstacle
    else {
        panic!("a key from before seals must be vouched for: {status:?}");
    };
    store.advance(1, None).unwrap();

    let builds_a_tree = |index| {
        let (options, reports) = watched();
        let signer = folder.open("fixture.key").signer(options).unwrap();
        assert_eq!(sign_with(&signer), index);
        reports.load(Relaxed) > 0
    };
    assert!(!builds_a_tree(1));
    folder.remove("fixture.key.cache");
    assert!(builds_a_tree(2));
}
