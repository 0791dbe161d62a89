//! Trees on a toy hash, against their recursive definition.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};

use tatu_common::merkle::{Cache, CacheKey, Shape, Tree, TreeHashes, TreeId};
use tatu_common::{Options, Progress, TreeBuilding};

const ID: TreeId = TreeId { layer: 0, number: 7 };
const HEIGHT: u32 = 11;

fn hash(input: impl Hash) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish().to_le_bytes()
}

/// Every node depends on its tree, height and position, so a wrong address shows.
struct Toy;

impl TreeHashes for Toy {
    fn leaves(&self, tree: TreeId, positions: Range<u32>) -> Vec<u8> {
        positions.flat_map(|position| hash((tree.number, position))).collect()
    }

    fn parents(&self, tree: TreeId, height: u32, first: u32, children: &[u8]) -> Vec<u8> {
        let pairs = children.chunks(16).zip(first..);
        pairs.flat_map(|(pair, position)| hash((tree.number, height, position, pair))).collect()
    }
}

fn node(height: u32, position: u32) -> Vec<u8> {
    let Some(below) = height.checked_sub(1) else { return hash((ID.number, position)).into() };
    let children = [node(below, 2 * position), node(below, 2 * position + 1)].concat();
    hash((ID.number, below, position, &children[..])).into()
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
                assert!(lower.covers(ID, leaf) && !lower.covers(TreeId { number: 8, ..ID }, leaf));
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

#[test]
fn an_impossible_tree_is_refused_under_a_right_tag() {
    let key = CacheKey { header: b"cache", secret: &[7; 32], label: b"label".into() };
    let empty = Cache::new([Shape { height: 5, node_len: 8, one_time_len: 1 }; 2].into_iter());
    let tree = |leaves: u32| {
        let nodes: u32 = (0..=5).map(|height| leaves >> height).sum();
        let length = if leaves == 0 { 0 } else { 8 + 8 * nodes as usize };
        [&leaves.to_be_bytes()[..], &vec![0; length]].concat()
    };
    let opens = |in_use, next| {
        // The lower layer has no signature, and the upper one is empty.
        let body = [key.header, &[0; 8], &tree(in_use), &tree(next), &[0; 1 + 9]].concat();
        empty.decode(&key, &[&body[..], &key.tag(&body)].concat()).is_some()
    };
    assert!(opens(32, 0) && opens(32, 16) && opens(32, 32));
    for (in_use, next) in [(64, 0), (16, 0), (32, 255), (32, 48), (32, 17)] {
        assert!(!opens(in_use, next), "trees of {in_use} and {next} leaves");
    }
}
