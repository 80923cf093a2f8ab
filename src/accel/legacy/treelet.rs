//! Treelet restructuring (Karras and Aila 2013): the exact cheapest shape over up to seven subtrees.
//!
//! A leaf holds one instance, so a reshape changes only the areas of the treelet's internal nodes,
//! and their sum is the whole cost.

use super::pool::Pool;
use crate::tlas::{Aabb, NodeIndex};

const MAX_LEAVES: usize = 7;
const SUBSETS: usize = 1 << MAX_LEAVES;

/// A smaller gain may be no more than rounding in the sums.
const LEAST_GAIN: f64 = 1e-12;

/// Reshapes the treelet under every internal node, children before parents.
pub fn reshape_all(pool: &mut Pool, root: NodeIndex) {
    let (mut parents_first, mut pending) = (Vec::new(), vec![root]);
    while let Some(index) = pending.pop() {
        if let Some(children) = pool.children(index) {
            parents_first.push((index, children));
            pending.extend(children);
        }
    }
    // A reshape moves only what lies below its root, so the nodes still to come keep their children.
    let (mut treelet, mut search) = (Treelet::default(), SubsetSearch::new());
    for &(index, children) in parents_first.iter().rev() {
        treelet.grow(pool, children);
        let all = (1 << treelet.leaves.len()) - 1;
        let children = match search.cheapest_shape(pool, &treelet.leaves) {
            cost if cost < treelet.cost * (1.0 - LEAST_GAIN) => treelet.rebuild(pool, &search, all),
            _ => children,
        };
        pool.join(index, children);
    }
}

/// The part of the tree below one node that a reshape may rearrange.
#[derive(Default)]
struct Treelet {
    leaves: Vec<NodeIndex>,
    /// The nodes between the root and the leaves.
    internals: Vec<NodeIndex>,
    /// The sum of their areas.
    cost: f64,
}

impl Treelet {
    /// Starts from a root's children and opens the largest leaf, which has the most to gain.
    fn grow(&mut self, pool: &Pool, children: [NodeIndex; 2]) {
        self.leaves.clear();
        self.leaves.extend(children);
        self.internals.clear();
        self.cost = 0.0;
        while self.leaves.len() < MAX_LEAVES {
            let openable = self.leaves.iter().enumerate().filter_map(|(slot, &leaf)| {
                Some((pool.children(leaf)?, pool.bounds(leaf).area(), slot))
            });
            let Some(([first, second], area, slot)) = openable.max_by(|a, b| a.1.total_cmp(&b.1))
            else {
                break;
            };
            self.internals.push(std::mem::replace(&mut self.leaves[slot], first));
            self.leaves.push(second);
            self.cost += area;
        }
    }

    /// Gives both halves of a subset their cheapest shape, reusing the internal nodes.
    fn rebuild(&mut self, pool: &mut Pool, search: &SubsetSearch, subset: usize) -> [NodeIndex; 2] {
        search.cheapest_halves(subset).map(|half| {
            if half.is_power_of_two() {
                return self.leaves[half.trailing_zeros() as usize];
            }
            let children = self.rebuild(pool, search, half);
            let index = self.internals.pop().expect("every shape has as many internal nodes");
            pool.join(index, children);
            index
        })
    }
}

/// Dynamic programming over the subsets of a treelet's leaves, each a bit mask.
struct SubsetSearch {
    bounds: [Aabb; SUBSETS],
    cost: [f64; SUBSETS],
}

impl SubsetSearch {
    fn new() -> Self {
        Self { bounds: [Aabb::EMPTY; SUBSETS], cost: [0.0; SUBSETS] }
    }

    /// The least cost of the nodes below a root over these leaves.
    fn cheapest_shape(&mut self, pool: &Pool, leaves: &[NodeIndex]) -> f64 {
        let mut below = 0.0;
        // Every proper part of a mask is a smaller number, so it is solved first.
        for subset in 1..1_usize << leaves.len() {
            let lowest = pool.bounds(leaves[subset.trailing_zeros() as usize]);
            self.bounds[subset] = self.bounds[subset & (subset - 1)].union(lowest);
            if !subset.is_power_of_two() {
                below = splits(subset)
                    .map(|halves| self.cost_of(halves))
                    .fold(f64::INFINITY, |least, cost| if cost < least { cost } else { least });
                self.cost[subset] = self.bounds[subset].area() + below;
            }
        }
        below
    }

    /// Only a few subsets end up in the tree, so their splits are found again rather than stored.
    fn cheapest_halves(&self, subset: usize) -> [usize; 2] {
        let cheaper =
            |a: &[usize; 2], b: &[usize; 2]| self.cost_of(*a).total_cmp(&self.cost_of(*b));
        splits(subset).min_by(cheaper).expect("two leaves or more can be split")
    }

    fn cost_of(&self, [first, second]: [usize; 2]) -> f64 {
        self.cost[first % SUBSETS] + self.cost[second % SUBSETS]
    }
}

/// Each way to cut a subset in two, once: the second half keeps the lowest leaf.
fn splits(subset: usize) -> impl Iterator<Item = [usize; 2]> {
    let rest = subset & (subset - 1);
    let next_part = move |part: &usize| Some((part - 1) & rest).filter(|&part| part != 0);
    std::iter::successors(Some(rest), next_part).map(move |part| [part, subset ^ part])
}
