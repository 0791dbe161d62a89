//! Faults at every write and sync, alone and in pairs, each followed by every kind of power loss.

mod medium;
mod world;

use std::fs;

use medium::{Fate, Fault, SINGLE_FAULTS, for_each_of, for_every_fault};
use world::{CIPHERTEXT, Operation, World};

use super::create::Names;
use super::{FileError, FileStore, StoredSecret};
use crate::{Options, SignError, Store, hazmat};

fn survives_faults(operation: Operation) {
    let mut world = World::new();
    for_every_fault(|first| {
        world.restart();
        world.run(Operation::Sign, None);
        let struck = world.run(operation, first);
        world.with_every_power_loss(|world| {
            world.check();
            world.check_without_last_line();
        });
        // A full disk is a run of failed writes, which the pairs below have already.
        if let Some((_, Fault::Full)) = first {
            return struck;
        }

        for power_loss_between in [false, true] {
            for_each_of(&SINGLE_FAULTS, |second| {
                world.restart();
                world.run(Operation::Sign, None);
                world.run(operation, first);
                if power_loss_between {
                    let image = world.medium.lock().unwrap().after_power_loss(Fate::Torn);
                    world.story += "power loss; ";
                    world.boot(image);
                }
                let struck = world.run(Operation::Sign, second);
                world.with_every_power_loss(|world| world.check());
                struck
            });
        }
        struck
    });
}

#[test]
fn signing_survives_faults() {
    survives_faults(Operation::Sign);
}

#[test]
fn reservations_survive_faults() {
    survives_faults(Operation::SignReservation);
}

#[test]
fn advancing_survives_faults() {
    survives_faults(Operation::Advance);
}

#[test]
fn splitting_survives_faults() {
    survives_faults(Operation::Split);
}

#[test]
fn encrypting_survives_faults_and_leaves_no_plain_secret_once_it_counts() {
    let mut world = World::new();
    let StoredSecret::Plain(key) = world.open().secret().unwrap() else { panic!("encrypted") };
    let plain = hazmat::export_secret(&key);
    for_every_fault(|plan| {
        world.restart();
        world.run(Operation::Sign, None);
        let struck = world.run(Operation::Encrypt, plan);
        let has_succeeded = world.error.is_none();
        world.with_every_power_loss(|world| {
            world.check();
            let (store, story) = (world.open(), &world.story);
            let file = fs::read(world.folder.join("key")).unwrap();
            match store.secret().unwrap() {
                StoredSecret::Plain(_) => assert!(!has_succeeded, "{story}"),
                StoredSecret::Encrypted(_, bytes) => {
                    assert_eq!(bytes, CIPHERTEXT);
                    let is_left = file.windows(plain.len()).any(|part| part == *plain);
                    assert!(!is_left || store.status().unwrap().damaged_copy, "{story}");
                }
            }
        });
        struck
    });
}

#[test]
fn moving_the_log_survives_faults() {
    let mut world = World::new();
    for_every_fault(|plan| {
        world.restart();
        world.run(Operation::Sign, None);
        let struck = world.run(Operation::MoveLog, plan);
        if let (Some((_, Fault::Fail | Fault::Full)), Some(_)) = (plan, &world.error) {
            world.check();
        }
        world.with_every_power_loss(|world| {
            // Stopped between closing the old log and leaving it, the key asks for the same move.
            if let Some(FileError::LogClosed { .. }) = world.open().status().unwrap().obstacle {
                world.run(Operation::MoveLog, None);
            }
            world.run(Operation::Sign, None);
            world.check();
        });
        struck
    });
}

#[test]
fn a_move_to_a_full_disk_leaves_the_key_as_it_was() {
    let mut world = World::new();
    world.run(Operation::MoveLog, Some((0, Fault::Full)));
    assert!(world.error.is_some());
    let files = world.files().map(|path| (path.clone(), fs::read(path).unwrap()));
    assert!(world.pristine == files.collect());
}

#[test]
fn a_split_that_fails_spends_nothing_or_names_the_range() {
    let mut world = World::new();
    for_every_fault(|plan| {
        world.restart();
        let struck = world.run(Operation::Split, plan);
        let (next, story) = (world.open().unused().unwrap().start, &world.story);
        match &world.error {
            None => assert_eq!(next, 4, "{story}"),
            Some(FileError::RangeLost { indices, .. }) => {
                assert_eq!((indices, next), (&(0..4), 4), "{story}");
                // By then the new files have their room, and the key's log has taken a line.
                assert!(plan.is_some_and(|(call, _)| call >= 6), "{story}");
            }
            Some(_) => assert_eq!(next, 0, "{story}"),
        }
        struck
    });
}

#[test]
fn a_stopped_creation_leaves_a_whole_key_or_room_for_the_next() {
    let mut world = World::new();
    let (key, new) = (world.folder.join("key"), world.folder.join("new"));
    for_every_fault(|plan| {
        world.restart();
        let (names, mut state) = (Names::new(&new, None).unwrap(), world.backup());
        state.log = names.place.clone();
        world.medium.lock().unwrap().plan = plan;
        let created = names.secure(&*world.medium, &state).and_then(|files| files.publish());
        let struck = world.medium.lock().unwrap().plan.is_none();
        world.with_every_power_loss(|_| {
            if !new.exists() {
                assert!(created.is_err(), "{plan:?}");
                let StoredSecret::Plain(key) = FileStore::open(&key).unwrap().secret().unwrap()
                else {
                    panic!("encrypted");
                };
                FileStore::create(&new, key, None).unwrap();
            }
            assert_eq!(FileStore::open(&new).unwrap().reserve(1).unwrap(), 0..1, "{plan:?}");
        });
        struck
    });
}

#[test]
fn a_signer_notices_a_key_and_log_that_go_back_together() {
    let world = World::new();
    let StoredSecret::Plain(key) = world.open().secret().unwrap() else { panic!("encrypted") };
    /// Opens the file anew each time, and so remembers nothing itself.
    struct Reopening<'a>(&'a World);
    impl Store for Reopening<'_> {
        type Error = FileError;

        fn unused(&self) -> Result<std::ops::Range<u64>, FileError> {
            self.0.open().unused()
        }

        fn reserve(&self, count: u64) -> Result<std::ops::Range<u64>, FileError> {
            self.0.open().reserve(count)
        }
    }
    let signer = crate::Signer::new(key, Reopening(&world), Options::new());
    signer.sign(b"first").unwrap();
    world.boot(world.pristine.clone());
    assert!(matches!(signer.sign(b"second"), Err(SignError::IndexReused)));
}

#[test]
fn a_failed_split_leaves_no_files() {
    let mut world = World::new();
    for call in 0.. {
        world.restart();
        if !world.run(Operation::Split, Some((call, Fault::Tear))) {
            break;
        }
        assert_eq!(world.files().count(), 2, "{}", world.story);
    }
    assert_eq!(world.files().count(), 4);
}

#[test]
fn a_reservation_syncs_its_log_at_the_start_and_the_end() {
    let mut world = World::new();
    world.run(Operation::SignReservation, None);
    let medium = world.medium.lock().unwrap();
    assert_eq!((medium.syncs, medium.unsynced.len()), (3 + 2, 0));
}
