//! Dynamic programming over the subsets of a treelet's leaves, each a bit mask.

use std::sync::LazyLock;

use glam::Vec3A;

use crate::tlas::Aabb;

pub const MAX_LEAVES: usize = 7;
const SUBSETS: usize = 1 << MAX_LEAVES;

/// For each subset, each way to cut it in two, once: the second half keeps the lowest leaf.
static SPLITS: LazyLock<[Vec<[u8; 2]>; SUBSETS]> = LazyLock::new(|| {
    std::array::from_fn(|subset| {
        let rest = subset & subset.wrapping_sub(1);
        let parts = (1..=rest).rev().filter(|part| part & !rest == 0);
        parts.map(|part| [part as u8, (subset ^ part) as u8]).collect()
    })
});

pub struct SubsetSearch {
    corners: [[Vec3A; 2]; SUBSETS],
    /// Of the cheapest tree over each subset. As long as a `u8` counts, which needs no bounds check.
    cost: [f64; 1 << u8::BITS],
}

impl SubsetSearch {
    pub fn new() -> Self {
        Self { corners: [[Vec3A::INFINITY, Vec3A::NEG_INFINITY]; _], cost: [0.0; _] }
    }

    /// The least cost of the nodes below a root over these leaves.
    pub fn least_cost<'a>(&mut self, leaves: impl Iterator<Item = &'a Aabb>) -> f64 {
        let (splits, mut below) = (&*SPLITS, 0.0);
        // Every proper part of a mask is a smaller number, so it is solved first.
        for (place, leaf) in leaves.enumerate() {
            let (own, low, high) = (1 << place, Vec3A::from(leaf.min), Vec3A::from(leaf.max));
            self.corners[own] = [low, high];
            for others in 1..own {
                let (subset, [min, max]) = (own | others, self.corners[others]);
                let (min, max) = (min.min(low), max.max(high));
                // No cost is negative, so their bits are in the same order, and quicker to compare.
                let costs = splits[subset].iter().map(|&halves| self.cost_of(halves).to_bits());
                below = f64::from_bits(costs.fold(u64::MAX, u64::min));
                self.corners[subset] = [min, max];
                self.cost[subset] = Aabb::new(min.into(), max.into()).area() + below;
            }
        }
        below
    }

    /// Only a few subsets end up in the tree, so their splits are found again rather than stored.
    pub fn cheapest_halves(&self, subset: usize) -> [usize; 2] {
        let halves = SPLITS[subset].iter().min_by_key(|&&halves| self.cost_of(halves).to_bits());
        halves.expect("two leaves or more can be split").map(usize::from)
    }

    fn cost_of(&self, [first, second]: [u8; 2]) -> f64 {
        self.cost[usize::from(first)] + self.cost[usize::from(second)]
    }
}
