//! A signer over a store of the caller's own.

use std::io;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tatu_xmss::hazmat::{MemoryStore, export_secret, import_secret, sign_at};
use tatu_xmss::signature::{self, Keypair};
use tatu_xmss::{Error, Options, SignError, Signer, SigningKey, Store, Strategy};

use crate::{SMALL, test_key};

struct Database {
    indices: MemoryStore,
    cache: Mutex<Option<Vec<u8>>>,
    records: Mutex<Vec<(u64, [u8; 32])>>,
    room_for_records: usize,
}

impl Database {
    fn new(indices: Range<u64>) -> Self {
        let indices = MemoryStore::new(indices);
        Self {
            indices,
            cache: Mutex::default(),
            records: Mutex::default(),
            room_for_records: usize::MAX,
        }
    }
}

impl Store for Database {
    type Error = io::Error;

    fn unused(&self) -> io::Result<Range<u64>> {
        self.indices.unused().map_err(io::Error::other)
    }

    fn reserve(&self, count: u64) -> io::Result<Range<u64>> {
        self.indices.reserve(count).map_err(io::Error::other)
    }

    fn record(&self, index: u64, sha256: &[u8; 32]) -> io::Result<()> {
        let mut records = self.records.lock().unwrap();
        if records.len() == self.room_for_records {
            return Err(io::ErrorKind::StorageFull.into());
        }
        records.push((index, *sha256));
        Ok(())
    }

    fn load_cache(&self) -> Option<Vec<u8>> {
        self.cache.lock().unwrap().clone()
    }

    fn save_cache(&self, bytes: &[u8]) {
        *self.cache.lock().unwrap() = Some(bytes.to_vec());
    }
}

/// The key as a new process has it: with no nodes in memory.
fn reloaded(key: &SigningKey) -> SigningKey {
    import_secret(&export_secret(key)).unwrap()
}

/// Options that count how many trees are built whole.
fn counting_trees() -> (Options, Arc<AtomicUsize>) {
    let trees = Arc::new(AtomicUsize::new(0));
    let counter = trees.clone();
    let options = Options::new().progress(move |progress| {
        counter.fetch_add((progress.done == progress.total).into(), Relaxed);
        ControlFlow::Continue(())
    });
    (options, trees)
}

#[test]
fn the_last_index_signs_and_then_none_does() {
    let key = test_key(SMALL, &Options::new());
    let (public, end) = (key.verifying_key().clone(), 1 << 20);
    // The store is wrong about the end, which must not make the key go round.
    let signer = Signer::new(key, MemoryStore::new(end - 1..end + 1), Options::new());
    assert_eq!(public.verify(b"last", &signer.sign(b"last").unwrap()), Ok(()));
    assert_eq!(signer.sign(b"more"), Err(SignError::Key(tatu_xmss::Error::IndexOutOfRange)));
    for _ in 0..2 {
        assert_eq!(signer.sign(b"more"), Err(SignError::Exhausted));
    }
}

#[test]
fn a_store_beyond_the_capacity_is_refused_before_any_tree_is_built() {
    let key = test_key(SMALL, &Options::new());
    let (beyond, (options, trees)) =
        (key.verifying_key().parameter_set().capacity(), counting_trees());
    let signer = Signer::new(key, MemoryStore::new(beyond..u64::MAX), options);
    assert_eq!(signer.sign(b"more"), Err(SignError::Key(Error::IndexOutOfRange)));
    assert_eq!(trees.load(Relaxed), 0);
}

#[test]
fn no_tree_is_built_at_a_boundary_even_by_a_new_process() {
    let key = test_key(SMALL, &Options::new());
    let database = Database::new(1024 - 40..2048);
    let (options, trees) = counting_trees();
    // This crosses two boundaries of layer 0, the second of which is one of layer 1 too.
    for index in 1024 - 40..1024 + 2 {
        let signature = Signer::new(reloaded(&key), &database, options.clone()).sign(b"m").unwrap();
        assert_eq!(signature, sign_at(&key, index, b"m", &Options::new()).unwrap());
        assert_eq!(trees.load(Relaxed), 4, "one tree per layer, for the missing cache");
    }
}

#[test]
fn a_false_cache_is_rebuilt_however_consistent() {
    let key = test_key(SMALL, &Options::new());
    // The public key is the same, so the layout and all that an outsider can compute are too.
    let mut forged_secret = export_secret(&key);
    forged_secret[2 + 68] ^= 1;
    let (true_store, other_store) = (Database::new(0..9), Database::new(0..9));
    Signer::new(reloaded(&key), &true_store, Options::new()).prepare().unwrap();
    let other_key = tatu_xmss::hazmat::key_from_seeds(
        SMALL.parse().unwrap(),
        &[&forged_secret[2 + 68..], &key.verifying_key().as_bytes()[36..]].concat(),
        Default::default(),
        &Options::new(),
    );
    Signer::new(other_key.unwrap(), &other_store, Options::new()).prepare().unwrap();

    // The bottom tree is a sound tree under the same public seed, grown from another secret.
    let (genuine, other) = (true_store.load_cache().unwrap(), other_store.load_cache().unwrap());
    let bottom_tree = 17..17 + 12 + 63 * 32;
    let mut planted = genuine.clone();
    planted[bottom_tree.clone()].copy_from_slice(&other[bottom_tree]);
    let body = planted.len() - 32;
    let checksummed = [&planted[..body], &Sha256::digest(&planted[..body])].concat();

    let expected = sign_at(&key, 0, b"m", &Options::new()).unwrap();
    for (cache, rebuilt) in [(genuine, 0), (planted, 4), (checksummed, 4), (other, 4), (vec![], 4)]
    {
        let (database, (options, trees)) = (Database::new(0..9), counting_trees());
        database.save_cache(&cache);
        assert_eq!(Signer::new(reloaded(&key), &database, options).sign(b"m").unwrap(), expected);
        assert_eq!(trees.load(Relaxed), rebuilt);
    }
}

#[test]
fn a_signature_that_cannot_be_recorded_is_withheld() {
    let database = Database { room_for_records: 1, ..Database::new(5..9) };
    let signer = Signer::new(
        test_key(SMALL, &Options::new()),
        &database,
        Options::new().parallel(Strategy::Ots),
    );
    let long = vec![7; 200_000];
    let signature = signature::Signer::try_sign(&signer, &long).unwrap();
    signature::Verifier::verify(&Keypair::verifying_key(&signer), &long, &signature).unwrap();
    assert!(matches!(signer.sign(b"second"), Err(SignError::Store(_))));
    assert_eq!(*database.records.lock().unwrap(), [(5, Sha256::digest(long).into())]);
    assert_eq!(database.unused().unwrap(), 7..9);
}

#[test]
fn a_store_that_hands_out_an_index_again_is_refused() {
    /// Gives these ranges, last first.
    struct Forgetful(Mutex<Vec<Range<u64>>>);
    impl Store for Forgetful {
        type Error = io::Error;

        fn unused(&self) -> io::Result<Range<u64>> {
            Ok(0..32)
        }

        fn reserve(&self, _: u64) -> io::Result<Range<u64>> {
            Ok(self.0.lock().unwrap().pop().unwrap())
        }
    }
    let store = Forgetful(vec![4..5, 2..3, 0..2, 1..4, 0..1, 0..1].into());
    let signer = Signer::new(test_key(SMALL, &Options::new()), store, Options::new());
    signer.sign(b"first").unwrap();
    assert!(matches!(signer.sign(b"second"), Err(SignError::IndexReused)));
    let unspent = signer.reserve(3).unwrap();
    assert!(matches!(signer.reserve(2), Err(SignError::IndexReused)));
    assert!(matches!(signer.sign(b"second"), Err(SignError::IndexReused)));
    assert_eq!((signer.sign_stream().unwrap().index(), unspent.remaining()), (4, 3));
}

#[test]
fn pointers_to_a_store_are_stores() {
    let (key, database) = (test_key(SMALL, &Options::new()), Arc::new(Database::new(0..9)));
    let boxed: Box<dyn Store<Error = io::Error>> = Box::new(database.clone());
    Signer::new(reloaded(&key), database.clone(), Options::new()).sign(b"m").unwrap();
    assert_eq!(boxed.load_cache().unwrap(), database.load_cache().unwrap());
    Signer::new(reloaded(&key), boxed, Options::new()).sign(b"m").unwrap();
    Signer::new(reloaded(&key), &*database, Options::new()).sign(b"m").unwrap();
    let records = database.records.lock().unwrap();
    assert_eq!(Vec::from_iter(records.iter().map(|record| record.0)), [0, 1, 2]);
}

#[test]
fn threads_share_a_signer_and_a_reservation() {
    let database = Database::new(0..1000);
    let signer = Signer::new(
        test_key(SMALL, &Options::new()),
        &database,
        Options::new().parallel(Strategy::Ots),
    );
    let reservation = signer.reserve(40).unwrap();
    (0..80).into_par_iter().for_each(|turn| {
        let signature = if turn % 2 == 0 { signer.sign(b"m") } else { reservation.sign(b"m") };
        assert_eq!(signer.verifying_key().verify(b"m", &signature.unwrap()), Ok(()));
    });
    let mut indices =
        Vec::from_iter(database.records.lock().unwrap().iter().map(|record| record.0));
    indices.sort_unstable();
    assert_eq!(indices, Vec::from_iter(0..80));
    assert_eq!(reservation.remaining(), 0);
}
