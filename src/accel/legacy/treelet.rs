//! Treelet restructuring (Karras and Aila 2013): the exact cheapest shape over up to seven subtrees.
//!
//! A leaf holds one instance, so a reshape changes only the areas of the treelet's internal nodes,
//! and their sum is the whole cost.

use rayon::prelude::*;

use super::pool::Pool;
use super::subsets::{MAX_LEAVES, SubsetSearch};
use crate::tlas::NodeIndex;

/// A smaller gain may be no more than rounding in the sums.
const LEAST_GAIN: f64 = 1e-12;

/// Neighbouring treelets that are reshaped together: few enough for their nodes to stay in the cache.
const BATCH: usize = 8192;
const TREELETS_PER_TASK: usize = 64;

/// A node and its children.
type Join = (NodeIndex, [NodeIndex; 2]);

/// Reshapes the treelet under every internal node, children before parents.
///
/// A reshape moves only what lies below its root. So nodes of one height can be searched at once,
/// and those still to come keep their children.
pub fn reshape_all(pool: &mut Pool, root: NodeIndex) {
    let mut walk = Vec::from_iter(Visit::enter(pool, root));
    while !walk.is_empty() {
        let mut batch =
            Vec::from_iter(std::iter::from_fn(|| next_left(pool, &mut walk)).take(BATCH));
        let height = |&(node, _): &Join| pool[node].height;
        batch.sort_by_cached_key(height);
        for level in Vec::from_iter(batch.chunk_by(|a, b| height(a) == height(b))) {
            let tasks = level.par_chunks(TREELETS_PER_TASK);
            let joins: Vec<_> = tasks.map(|roots| cheapest_shapes(pool, roots)).collect();
            for (parent, children) in joins.into_iter().flatten() {
                pool.join(parent, children);
            }
        }
    }
}

/// A step of a depth-first walk over the internal nodes.
enum Visit {
    Enter(Join),
    Leave(Join),
}

impl Visit {
    fn enter(pool: &Pool, node: NodeIndex) -> Option<Self> {
        Some(Self::Enter((node, pool.children(node)?)))
    }
}

/// Walks on until it leaves a node.
fn next_left(pool: &Pool, walk: &mut Vec<Visit>) -> Option<Join> {
    loop {
        match walk.pop()? {
            Visit::Leave(node) => return Some(node),
            Visit::Enter(node @ (_, children)) => {
                walk.push(Visit::Leave(node));
                walk.extend(children.into_iter().filter_map(|child| Visit::enter(pool, child)));
            }
        }
    }
}

/// The joins that give these treelets their cheapest shapes, children before parents.
fn cheapest_shapes(pool: &Pool, roots: &[Join]) -> Vec<Join> {
    let (mut treelet, mut search) = (Treelet::default(), SubsetSearch::new());
    let mut joins = Vec::new();
    for &(root, mut children) in roots {
        treelet.grow(pool, children);
        let boxes = treelet.leaves.iter().map(|leaf| pool.bounds(leaf.index));
        if search.least_cost(boxes) < treelet.cost * (1.0 - LEAST_GAIN) {
            children = treelet.rebuild(&search, (1 << treelet.leaves.len()) - 1, &mut joins);
        }
        joins.push((root, children));
    }
    joins
}

/// The part of the tree below one node that a reshape may rearrange.
#[derive(Default)]
struct Treelet {
    leaves: Vec<Subtree>,
    /// The nodes between the root and the leaves.
    internals: Vec<NodeIndex>,
    /// The sum of their areas.
    cost: f64,
}

#[derive(Clone, Copy)]
struct Subtree {
    index: NodeIndex,
    children: Option<[NodeIndex; 2]>,
    area: f64,
}

impl Treelet {
    /// Starts from a root's children and opens the largest leaf, which has the most to gain.
    fn grow(&mut self, pool: &Pool, children: [NodeIndex; 2]) {
        let subtree = |index| Subtree {
            index,
            children: pool.children(index),
            area: pool.bounds(index).area(),
        };
        self.leaves.clear();
        self.leaves.extend(children.map(subtree));
        self.internals.clear();
        self.cost = 0.0;
        while self.leaves.len() < MAX_LEAVES {
            let openable = self.leaves.iter_mut().filter_map(|leaf| Some((leaf.children?, leaf)));
            let Some(([first, second], largest)) =
                openable.max_by(|a, b| a.1.area.total_cmp(&b.1.area))
            else {
                break;
            };
            self.internals.push(largest.index);
            self.cost += largest.area;
            *largest = subtree(first);
            self.leaves.push(subtree(second));
        }
    }

    /// Gives both halves of a subset their cheapest shape, reusing the internal nodes.
    fn rebuild(
        &mut self,
        search: &SubsetSearch,
        subset: usize,
        joins: &mut Vec<Join>,
    ) -> [NodeIndex; 2] {
        search.cheapest_halves(subset).map(|half| {
            if half.is_power_of_two() {
                return self.leaves[half.trailing_zeros() as usize].index;
            }
            let children = self.rebuild(search, half, joins);
            let index = self.internals.pop().expect("every shape has as many internal nodes");
            joins.push((index, children));
            index
        })
    }
}
