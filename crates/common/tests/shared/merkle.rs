//! Trees on a toy hash, against their recursive definition.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};

use tatu_common::merkle::{Tree, TreeHashes};
use tatu_common::{Options, Progress, TreeBuilding};

const ID: char = 'T';
const HEIGHT: u32 = 11;

fn hash(input: impl Hash) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish().to_le_bytes()
}

/// Every node depends on its tree, height and position, so a wrong address shows.
struct Toy;

impl TreeHashes<char> for Toy {
    fn leaves(&self, tree: char, positions: Range<u32>) -> Vec<u8> {
        positions.flat_map(|position| hash((tree, position))).collect()
    }

    fn parents(&self, tree: char, height: u32, first: u32, children: &[u8]) -> Vec<u8> {
        let pairs = children.chunks(16).zip(first..);
        pairs.flat_map(|(pair, position)| hash((tree, height, position, pair))).collect()
    }
}

fn node(height: u32, position: u32) -> Vec<u8> {
    let Some(below) = height.checked_sub(1) else { return hash((ID, position)).into() };
    let children = [node(below, 2 * position), node(below, 2 * position + 1)].concat();
    hash((ID, below, position, &children[..])).into()
}

#[test]
fn roots_and_paths_are_right_whichever_rows_are_kept() {
    for lowest in [0, 4, 10] {
        let mut tree = Tree::new(ID, 8, lowest..HEIGHT);
        tree.grow(&Toy, tree.step());
        assert!(tree.root().is_empty());
        assert!(tree.finish(&Toy, &Options::new()).is_continue());
        assert_eq!(tree.root(), node(HEIGHT, 0));
        for leaf in [0, 15, 16, 37, 1024, 2047] {
            let (lower, mut path) = (tree.lower_rows(&Toy, leaf), [0; 8 * HEIGHT as usize]);
            assert_eq!(lower.is_some(), lowest > 0);
            if let Some(lower) = &lower {
                assert!(lower.covers(ID, leaf) && !lower.covers('U', leaf));
                assert!(!lower.covers(ID, leaf ^ 1 << lowest));
            }
            lower.iter().chain([&tree]).for_each(|rows| rows.write_path(leaf, &mut path));
            let siblings = (0..HEIGHT).flat_map(|height| node(height, leaf >> height ^ 1));
            assert_eq!(path[..], Vec::from_iter(siblings), "leaf {leaf}, from height {lowest}");
        }
    }
}

#[test]
fn a_stopped_tree_can_be_stored_and_finished_later() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let heard = reports.clone();
    let impatient =
        Options::<TreeBuilding>::new().progress(move |Progress { done, total, .. }| {
            heard.lock().unwrap().push((done, total));
            if done < 1024 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    let empty = || Tree::new(ID, 8, 5..HEIGHT);
    let (mut tree, mut stored) = (empty(), Vec::new());
    assert!(tree.finish(&Toy, &impatient).is_break());
    assert_eq!(*reports.lock().unwrap(), [(0, 2048), (512, 2048), (1024, 2048)]);
    tree.write_rows(&mut stored);

    let mut tree = empty().read_rows(1024, &mut &stored[..]).unwrap();
    assert!(tree.finish(&Toy, &Options::new()).is_continue());
    assert_eq!(tree.root(), node(HEIGHT, 0));

    assert!(empty().read_rows(1024, &mut &stored[1..]).is_none());
    for impossible in [16, 33, 4096] {
        assert!(empty().read_rows(impossible, &mut &[0; 4096][..]).is_none(), "{impossible}");
    }
}
