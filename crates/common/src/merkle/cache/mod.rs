//! A cache of a stateful key's public tree nodes, which saves recomputing them for each signature.
//!
//! A key has one or more layers of trees. The leaves of layer 0 sign messages, and those of a higher
//! layer sign the trees of the layer below. Each layer may have a height of its own.
//!
//! A [`Cache`] is a snapshot, and its copies share their parts. So a signer takes a copy, works on it
//! without holding a lock, and then offers the updated copy back.

mod format;

use alloc::vec;
use alloc::vec::Vec;

pub use format::CacheKey;

use super::{Change, Tree, TreeHashes, TreeId};
use crate::{Arc, Options, TreeBuilding};

/// A tree keeps at most 2^16 nodes in its lowest row. With 32-byte nodes that is 4 MiB in all, which a
/// fresh process reads and authenticates in a few milliseconds.
const MAX_KEPT_HEIGHT: u32 = 16;

/// What a scheme computes for the cache of one key.
pub trait Hypertree: TreeHashes {
    /// Where the work runs, and who hears of its progress.
    fn options(&self) -> &Options<TreeBuilding>;

    /// Writes the one-time signature that `leaf` of `tree` makes of the tree below it, which has this
    /// `root`. The same arguments must always give the same bytes.
    fn sign_root(&self, tree: TreeId, leaf: u32, root: &[u8], one_time: &mut [u8]);
}

/// The sizes of one layer's trees and signatures.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The height of each tree. It is at least 4, and is not 17, 18 or 19.
    pub height: u32,
    /// The bytes in a node.
    pub node_len: usize,
    /// The bytes of a signature that come before its authentication path.
    pub one_time_len: usize,
}

/// The options' callback stopped the building of a tree.
#[derive(Debug)]
pub struct Cancelled;

/// The trees that a key's next signature needs, and the signatures of its upper layers.
#[derive(Clone, Debug)]
pub struct Cache {
    /// The index that it was last moved to.
    index: u64,
    layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
struct Layer {
    place: Place,
    /// The finished tree in use.
    tree: Option<Arc<Tree>>,
    /// The tree after it, as far as it has been built.
    next: Option<Arc<Tree>>,
    /// The rows that `tree` does not keep, around the leaf in use. They are never stored.
    lower_rows: Option<Arc<Tree>>,
    /// Above layer 0: the number of the tree below, and the signature of its root. It is made
    /// once, since signing a root that a fault had changed would use a one-time key twice.
    signature: Option<(u64, Arc<[u8]>)>,
}

/// Where a layer stands in its key.
#[derive(Clone, Copy, Debug)]
struct Place {
    layer: u32,
    shape: Shape,
    /// The heights of all lower layers together, and of all higher ones.
    height_below: u32,
    height_above: u32,
}

impl Cache {
    /// An empty cache for layers of these shapes, from layer 0 up. Their heights add up to 63 at most.
    pub fn new(shapes: impl Iterator<Item = Shape> + Clone) -> Self {
        let total: u32 = shapes.clone().map(|shape| shape.height).sum();
        let mut height_below = 0;
        let layers = (0..).zip(shapes).map(|(layer, shape)| {
            let height_above = total - height_below - shape.height;
            let place = Place { layer, shape, height_below, height_above };
            height_below += shape.height;
            Layer { place, tree: None, next: None, lower_rows: None, signature: None }
        });
        Self { index: 0, layers: layers.collect() }
    }

    /// Builds the top tree, and returns its root.
    pub fn build_top(&mut self, scheme: &dyn Hypertree) -> Result<&[u8], Cancelled> {
        let top = self.layers.last_mut().expect("a key has a layer");
        top.switch_to(scheme, top.place.locate(0).0)?;
        Ok(top.tree().root())
    }

    /// Whether moving to `index` would not have to finish a tree.
    pub fn has_trees_for(&self, index: u64) -> bool {
        self.layers.iter().all(|layer| {
            let (id, mut trees) =
                (layer.place.locate(index).0, layer.tree.iter().chain(&layer.next));
            trees.any(|tree| tree.id == id && !tree.root().is_empty())
        })
    }

    /// Makes ready all of the signature at `index` that does not depend on the message, and does
    /// this index's share of the trees to come.
    pub fn move_to(&mut self, scheme: &dyn Hypertree, index: u64) -> Result<Change, Cancelled> {
        let mut change = Change::None;
        let mut below: Option<Arc<Tree>> = None;
        for layer in &mut self.layers {
            let (id, leaf) = layer.place.locate(index);
            if layer.switch_to(scheme, id)? {
                change = Change::Major;
            }
            if let Some(below) = below
                && layer.signature.as_ref().is_none_or(|kept| kept.0 != below.id.number)
            {
                let mut signature = vec![0; layer.place.signature_len()];
                let (one_time, path) = signature.split_at_mut(layer.place.shape.one_time_len);
                scheme.sign_root(id, leaf, below.root(), one_time);
                layer.write_path(scheme, leaf, path);
                layer.signature = Some((below.id.number, signature.into()));
                change = Change::Major;
            }
            if layer.work_ahead(scheme, id, leaf) {
                change = change.max(Change::Minor);
            }
            below = layer.tree.clone();
        }
        self.index = index;
        Ok(change)
    }

    /// The top tree's root. Here and below, the cache must have been moved to some index.
    pub fn root(&self) -> &[u8] {
        self.layers[self.layers.len() - 1].tree().root()
    }

    /// Writes the authentication path in layer 0, and returns the tree and the leaf that it is for.
    pub fn write_path(&mut self, scheme: &dyn Hypertree, path: &mut [u8]) -> (TreeId, u32) {
        let (id, leaf) = self.layers[0].place.locate(self.index);
        self.layers[0].write_path(scheme, leaf, path);
        (id, leaf)
    }

    /// Each tree below the top one, from layer 0 up, with its signature by the layer above.
    pub fn signed_trees(&self) -> impl DoubleEndedIterator<Item = (&Tree, &[u8])> {
        self.layers.array_windows().map(|[below, layer]| {
            (below.tree(), &*layer.signature.as_ref().expect("the cache was moved").1)
        })
    }
}

impl Place {
    /// The tree, and the leaf in it, that the signature with this index uses.
    fn locate(self, index: u64) -> (TreeId, u32) {
        TreeId::locate(self.layer, self.shape.height, index >> self.height_below)
    }

    fn signature_len(self) -> usize {
        self.shape.one_time_len + self.shape.height as usize * self.shape.node_len
    }

    fn empty_tree(self, number: u64) -> Tree {
        let Shape { height, node_len, .. } = self.shape;
        let kept = height.saturating_sub(MAX_KEPT_HEIGHT)..height;
        Tree::new(TreeId { layer: self.layer, number }, node_len, kept)
    }
}

impl Layer {
    fn tree(&self) -> &Tree {
        self.tree.as_ref().expect("the layer was switched to a tree")
    }

    /// Puts the tree `id` in use, and says whether another was.
    fn switch_to(&mut self, scheme: &dyn Hypertree, id: TreeId) -> Result<bool, Cancelled> {
        if self.tree.as_ref().is_some_and(|tree| tree.id == id) {
            return Ok(false);
        }
        let begun = self.next.take().filter(|next| next.id == id);
        let mut tree = begun.unwrap_or_else(|| Arc::new(self.place.empty_tree(id.number)));
        if tree.root().is_empty()
            && Arc::make_mut(&mut tree).finish(scheme, scheme.options()).is_break()
        {
            return Err(Cancelled);
        }
        self.tree = Some(tree);
        Ok(true)
    }

    /// Adds one batch to the tree after `id` unless that is ahead of `leaf`, and says whether it did.
    fn work_ahead(&mut self, scheme: &dyn Hypertree, id: TreeId, leaf: u32) -> bool {
        let number = id.number + 1;
        if number == 1 << self.place.height_above {
            return false;
        }
        let next = self.next.get_or_insert_with(|| Arc::new(self.place.empty_tree(number)));
        let is_behind = next.finished_leaves() <= leaf;
        if is_behind {
            let step = next.step();
            Arc::make_mut(next).grow(scheme, step);
        }
        is_behind
    }

    fn write_path(&mut self, scheme: &dyn Hypertree, leaf: u32, path: &mut [u8]) {
        let id = self.tree().id;
        if !self.lower_rows.as_ref().is_some_and(|part| part.covers(id, leaf)) {
            self.lower_rows = self.tree().lower_rows(scheme, leaf).map(Arc::new);
        }
        self.tree.iter().chain(&self.lower_rows).for_each(|tree| tree.write_path(leaf, path));
    }
}
