//! A cache of public tree nodes, which saves recomputing them for each signature.
//!
//! A [`Cache`] is a snapshot, and its copies share their parts. So a signer takes a copy, works on it
//! without holding a lock, and then offers the updated copy back.

mod format;

use alloc::vec;
use alloc::vec::Vec;

use tatu_common::{Arc, merkle};
use tatu_state::Change;

use crate::address::TreeId;
use crate::builder::Builder;
use crate::{Error, ParameterSet};

/// A tree keeps at most 2^16 nodes in its lowest row. With 32-byte nodes that is 4 MiB in all, which a
/// fresh process reads and authenticates in a few milliseconds.
const MAX_KEPT_HEIGHT: u32 = 16;

type Tree = merkle::Tree<TreeId>;

fn empty_tree(set: ParameterSet, id: TreeId) -> Tree {
    let height = set.tree_height();
    Tree::new(id, set.hash_len(), height.saturating_sub(MAX_KEPT_HEIGHT)..height)
}

#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "no public path names it")]
pub struct Cache {
    /// The index that it was last moved to.
    index: u64,
    layers: Vec<Layer>,
}

#[derive(Clone, Default)]
struct Layer {
    /// The finished tree in use.
    tree: Option<Arc<Tree>>,
    /// The tree after it, as far as it has been built.
    next: Option<Arc<Tree>>,
    /// The rows that `tree` does not keep, around the leaf in use. Never stored.
    lower_rows: Option<Arc<Tree>>,
    /// Above layer 0: the number of the tree below, and the signature of its root. It is made
    /// once, since signing a root that a fault had changed would use a one-time key twice.
    signature: Option<(u64, Arc<[u8]>)>,
}

impl Cache {
    pub(crate) fn empty(set: ParameterSet) -> Self {
        Self { index: 0, layers: vec![Layer::default(); set.layers() as usize] }
    }

    /// Builds the top tree, and returns its root.
    pub(crate) fn build_top(&mut self, builder: &Builder<'_>) -> Result<&[u8], Error> {
        let top = builder.set.layers() - 1;
        let layer = &mut self.layers[top as usize];
        layer.switch_to(builder, TreeId { layer: top, number: 0 })?;
        Ok(layer.tree().root())
    }

    /// Whether moving to `index` would not have to finish a tree.
    pub(crate) fn has_trees_for(&self, set: ParameterSet, index: u64) -> bool {
        (0..).zip(&self.layers).all(|(number, layer)| {
            let id = TreeId::locate(set, index, number).0;
            layer
                .tree
                .iter()
                .chain(&layer.next)
                .any(|tree| tree.id == id && !tree.root().is_empty())
        })
    }

    /// Makes ready all of the signature at `index` that does not depend on the message, and does
    /// this index's share of the trees to come.
    pub(crate) fn move_to(&mut self, builder: &Builder<'_>, index: u64) -> Result<Change, Error> {
        let mut change = Change::None;
        let mut below: Option<Arc<Tree>> = None;
        for (number, layer) in (0..).zip(&mut self.layers) {
            let (id, leaf) = TreeId::locate(builder.set, index, number);
            if layer.switch_to(builder, id)? {
                change = Change::Major;
            }
            if let Some(below) = below
                && layer.signature.as_ref().is_none_or(|kept| kept.0 != below.id.number)
            {
                let mut signature = vec![0; builder.set.layer_len()];
                layer.sign(builder, leaf, below.root(), &mut signature);
                layer.signature = Some((below.id.number, signature.into()));
                change = Change::Major;
            }
            if layer.work_ahead(builder, id, leaf) && change == Change::None {
                change = Change::Minor;
            }
            below = layer.tree.clone();
        }
        self.index = index;
        Ok(change)
    }

    /// The top tree's root. The cache must have been moved to some index.
    pub(crate) fn root(&self) -> &[u8] {
        self.layers[self.layers.len() - 1].tree().root()
    }

    /// Writes every layer of the signature of `digest`, at the index that the cache was moved to.
    pub(crate) fn sign(&mut self, builder: &Builder<'_>, digest: &[u8], signature: &mut [u8]) {
        let (bottom, upper) = signature.split_at_mut(builder.set.layer_len());
        let leaf = TreeId::locate(builder.set, self.index, 0).1;
        self.layers[0].sign(builder, leaf, digest, bottom);
        for (output, layer) in upper.chunks_exact_mut(bottom.len()).zip(&self.layers[1..]) {
            output.copy_from_slice(&layer.signature.as_ref().expect("the cache was moved").1);
        }
    }
}

impl Layer {
    fn tree(&self) -> &Tree {
        self.tree.as_ref().expect("the layer was switched to a tree")
    }

    /// Puts the tree `id` in use, and says whether another was.
    fn switch_to(&mut self, builder: &Builder<'_>, id: TreeId) -> Result<bool, Error> {
        if self.tree.as_ref().is_some_and(|tree| tree.id == id) {
            return Ok(false);
        }
        let begun = self.next.take().filter(|next| next.id == id);
        let mut tree = begun.unwrap_or_else(|| Arc::new(empty_tree(builder.set, id)));
        if tree.root().is_empty()
            && Arc::make_mut(&mut tree).finish(builder, builder.options).is_break()
        {
            return Err(Error::Cancelled);
        }
        self.tree = Some(tree);
        Ok(true)
    }

    /// Adds one batch to the tree after `id` unless that is ahead of `leaf`, and says whether it did.
    fn work_ahead(&mut self, builder: &Builder<'_>, id: TreeId, leaf: u32) -> bool {
        let set = builder.set;
        let trees_in_layer = set.capacity() >> ((id.layer + 1) * set.tree_height());
        let next_id = TreeId { number: id.number + 1, ..id };
        if next_id.number == trees_in_layer {
            return false;
        }
        let next = self.next.get_or_insert_with(|| Arc::new(empty_tree(set, next_id)));
        let is_behind = next.finished_leaves() <= leaf;
        if is_behind {
            let step = next.step();
            Arc::make_mut(next).grow(builder, step);
        }
        is_behind
    }

    /// Writes a one-time signature of `digest` and its authentication path.
    fn sign(&mut self, builder: &Builder<'_>, leaf: u32, digest: &[u8], signature: &mut [u8]) {
        let id = self.tree().id;
        if !self.lower_rows.as_ref().is_some_and(|part| part.covers(id, leaf)) {
            self.lower_rows = self.tree().lower_rows(builder, leaf).map(Arc::new);
        }
        let (one_time, path) = signature.split_at_mut(builder.set.chains() * digest.len());
        builder.sign_once(id, leaf, digest, one_time);
        self.tree.iter().chain(&self.lower_rows).for_each(|tree| tree.write_path(leaf, path));
    }
}
