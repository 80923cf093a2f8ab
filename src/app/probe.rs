//! The ray under inspection, and its walk through each tree.

use std::sync::Arc;

use super::model::Inspected;
use super::side::Side;
use crate::oracle::traversal::{Inspection, WalkStep, inspect};
use crate::tlas::{Aabb, Query, Ray};

/// The ray's way through one tree.
pub struct Walk {
    pub tree: Arc<Inspected>,
    pub inspection: Inspection,
}

pub struct Probe {
    pub ray: Ray,
    /// For a finding's ray, the box of the instance that it should hit.
    pub target: Option<Aabb>,
    /// Both walks are at this step, or at their last.
    pub step: usize,
    query: Query,
    walks: [Option<Walk>; 2],
}

impl Probe {
    pub fn new(ray: Ray, target: Option<Aabb>) -> Self {
        Self { ray, target, step: 0, query: Query::Nearest, walks: [None, None] }
    }

    pub fn query(&self) -> Query {
        self.query
    }

    pub fn set_query(&mut self, query: Query) {
        (self.query, self.walks) = (query, [None, None]);
    }

    /// Walks again where a tree has changed. The step limit keeps that short.
    pub fn follow(&mut self, trees: [Option<&Arc<Inspected>>; 2]) {
        for (walk, tree) in self.walks.iter_mut().zip(trees) {
            if walk.as_ref().map(|walk| Arc::as_ptr(&walk.tree)) != tree.map(Arc::as_ptr) {
                *walk = tree.map(|tree| Walk {
                    inspection: inspect(tree.ray_tree(), &self.ray, self.query),
                    tree: tree.clone(),
                });
            }
        }
    }

    pub fn walk(&self, side: Side) -> Option<&Walk> {
        self.walks[side].as_ref()
    }

    /// The step that a side's walk is at, and its number. An empty tree has none.
    pub fn current(&self, side: Side) -> Option<(usize, &WalkStep)> {
        self.walk(side)?.inspection.steps.iter().enumerate().take(self.step + 1).next_back()
    }

    /// The step that lies this many from the current one, if the walk has it.
    pub fn neighbour(&self, side: Side, offset: isize) -> Option<usize> {
        let number = self.current(side)?.0.checked_add_signed(offset)?;
        (number < self.walk(side)?.inspection.steps.len()).then_some(number)
    }
}
