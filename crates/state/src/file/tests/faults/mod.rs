//! Faults at every write, sync and rename, alone and in pairs, each followed by every kind of power loss.

mod medium;
mod world;

use std::fs;

use medium::{Fate, Fault, SINGLE_FAULTS, for_each_of, for_every_fault};
use world::{CIPHERTEXT, Operation, World};

use super::FileStore;
use crate::file::create::Names;
use crate::file::{FileError, Secret};
use crate::toy::{Machine, key};
use crate::{SignError, Store, StoredKey};

const UPDATES: [Operation; 4] =
    [Operation::Sign, Operation::SignReservation, Operation::Advance, Operation::Split];

#[test]
#[ignore = "slow"]
fn every_update_survives_any_fault() {
    let mut world = World::new();
    for operation in UPDATES {
        for_every_fault(|plan| {
            world.restart();
            world.run(Operation::Sign, None);
            let struck = world.run(operation, plan);
            world.check_seal();
            world.with_every_power_loss(|world| {
                world.check();
                world.check_without_last_line();
            });
            struck
        });
    }
}

/// A full disk is a run of failed writes, so the pairs of single faults include it.
#[test]
#[ignore = "slow"]
fn every_update_survives_a_second_fault_in_the_next_signature() {
    let mut world = World::new();
    for (operation, power_loss_between) in UPDATES.into_iter().flat_map(|o| [(o, false), (o, true)])
    {
        for_each_of(&SINGLE_FAULTS, |first| {
            let mut first_struck = false;
            for_each_of(&SINGLE_FAULTS, |second| {
                world.restart();
                world.run(Operation::Sign, None);
                first_struck = world.run(operation, first);
                if power_loss_between {
                    let image = world.medium.lock().unwrap().after_power_loss(Fate::Torn);
                    world.story += "power loss; ";
                    world.boot(image);
                }
                let struck = world.run(Operation::Sign, second);
                world.check_seal();
                world.with_every_power_loss(|world| world.check());
                struck
            });
            first_struck
        });
    }
}

#[test]
fn encrypting_survives_faults_and_leaves_no_plain_secret_once_it_counts() {
    let mut world = World::new();
    let plain = key(0).export_secret();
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
                Secret::Plain(_) => assert!(!has_succeeded, "{story}"),
                Secret::Encrypted(bytes) => {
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
                assert!(plan.is_some_and(|(call, _)| call >= 12), "{story}");
            }
            Some(_) => assert_eq!(next, 0, "{story}"),
        }
        struck
    });
}

#[test]
fn a_stopped_creation_leaves_a_whole_key_or_room_for_the_next() {
    let mut world = World::new();
    let new = world.folder.join("new");
    for_every_fault(|plan| {
        world.restart();
        let (names, mut state) = (Names::new(&new, None).unwrap(), world.backup());
        state.log = names.place.clone();
        world.medium.lock().unwrap().plan = plan;
        let created = names.secure(&*world.medium, &state).and_then(|files| files.publish());
        let struck = world.medium.lock().unwrap().plan.is_none();
        world.with_every_power_loss(|world| {
            if !new.exists() {
                assert!(created.is_err(), "{plan:?}");
                FileStore::create(&new, key(0), None).unwrap();
            }
            assert_eq!(world.open_file("new").unwrap().reserve(1).unwrap(), 0..1, "{plan:?}");
        });
        struck
    });
}

#[test]
fn a_signer_notices_a_key_and_log_that_go_back_together() {
    let world = World::new();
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
    let signer = crate::Signer::new(key(0), Reopening(&world), Machine::Sound);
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
        assert_eq!(world.files().count(), 3, "{}", world.story);
    }
    assert_eq!(world.files().count(), 6);
}

#[test]
fn a_reservation_syncs_its_seal_once_and_its_log_at_the_start_and_the_end() {
    let mut world = World::new();
    world.run(Operation::SignReservation, None);
    let medium = world.medium.lock().unwrap();
    assert_eq!((medium.syncs, medium.unsynced.len()), (3 + 1 + 2, 0));
}

#[test]
fn a_volume_that_cannot_hold_a_seal_is_refused_and_nothing_changes() {
    let world = World::new();
    world.medium.lock().unwrap().has_no_stamps = true;
    let store = world.open();
    assert!(matches!(store.reserve(1), Err(FileError::Unsealed { .. })));
    for new_log in [None, Some(world.folder.join("moved"))] {
        let advanced = store.advance(0, new_log.as_deref());
        assert!(matches!(advanced, Err(FileError::Unsealable { .. })), "{advanced:?}");
    }
    let files = world.files().map(|path| (path.clone(), fs::read(path).unwrap()));
    assert!(world.pristine == files.collect());
}

#[test]
fn vouching_survives_faults_and_counts_only_when_it_is_whole() {
    let mut world = World::new();
    for_every_fault(|plan| {
        world.restart();
        let seal = world.open().status().unwrap().seal;
        let mut image = world.pristine.clone();
        image.remove(&seal);
        world.boot(image);
        let struck = world.run(Operation::Advance, plan);
        let has_succeeded = world.error.is_none();
        world.with_every_power_loss(|world| {
            let status = world.open().status().unwrap();
            match status.obstacle {
                None => assert_eq!(status.next_index, 5, "{}", world.story),
                Some(_) => assert!(!has_succeeded, "{}", world.story),
            }
            world.run(Operation::Advance, None);
            world.check();
        });
        struck
    });
}
