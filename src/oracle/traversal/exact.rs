//! What a ray finds in `f64`, where results can be compared with no tolerance.
//!
//! [`Ray::entry`] never enters a box later than a box inside it. So a walk of any right tree comes to
//! the very `t` that brute force does, however the ray grazes, and any other `t` proves a defect.

use super::tree::{BoxId, RayTree};
use super::walk::{Decision, Limits, walk};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, Query, Ray, RayResult, RayStatus};

/// What a ray finds, in `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// The ray enters no instance.
    Miss,
    /// The ray enters an instance.
    Hit {
        /// The instance's payload.
        payload: u32,
        /// Where the ray enters it.
        t: f64,
    },
    /// The bytes are no tree: the walk met a bad index, or came to more nodes than there are.
    Unfinished(RayStatus),
}

impl Answer {
    /// What a tracer says.
    pub(super) fn of_result(result: &RayResult) -> Self {
        match result.status {
            RayStatus::Hit => Self::Hit { payload: result.payload, t: result.t.into() },
            RayStatus::Miss => Self::Miss,
            status => Self::Unfinished(status),
        }
    }

    /// Tests every valid instance.
    pub(super) fn by_brute_force(instances: &InstanceSet, ray: &Ray) -> Self {
        let valid = instances.rows().zip(instances.boxes()).filter(|(_, bounds)| bounds.is_valid());
        let hits = valid.filter_map(|(row, bounds)| Some((row, ray.entry(bounds)?)));
        hits.min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(Self::Miss, |(row, t)| Self::Hit { payload: instances.payload(row), t })
    }

    /// Walks a tree with all the stack that it needs. As in an engine, a ray that enters a leaf
    /// goes on to the instance, so padding changes nothing.
    pub(super) fn by_walk(
        tree: RayTree<'_>,
        instances: &InstanceSet,
        ray: &Ray,
        query: Query,
    ) -> Self {
        let RayTree::Own(tlas) = tree else {
            return Self::by_walk_with(tree, ray, query, |_, bounds| ray.entry(bounds));
        };
        // Our format's walk ends at the leaf, so the leaf's test takes the instance in.
        Self::by_walk_with(tree, ray, query, |BoxId { node, .. }, bounds| {
            let t = ray.entry(bounds)?;
            match tlas.nodes[node.get()].payload().and_then(|payload| instances.row_of(payload)) {
                Some(row) => Some(t.max(ray.entry(&instances.boxes()[row.get()])?)),
                None => Some(t),
            }
        })
    }

    /// The same walk with any box test.
    pub(super) fn by_walk_with(
        tree: RayTree<'_>,
        ray: &Ray,
        query: Query,
        entry: impl Fn(BoxId, &Aabb) -> Option<f64>,
    ) -> Self {
        let limits = Limits { stack_size: usize::MAX, max_steps: tree.node_count() };
        let mut best = None;
        let result = walk(tree, ray, query, &limits, entry, |_, decision, _| {
            if let Decision::Hit(t) = decision {
                best = Some(t);
            }
        });
        match (result.status, best) {
            (RayStatus::Hit, Some(t)) => Self::Hit { payload: result.payload, t },
            (RayStatus::Miss, _) => Self::Miss,
            (status, _) => Self::Unfinished(status),
        }
    }

    /// Whether both can be right: instances at one distance tie, and any hit stops a shadow ray.
    pub(super) fn agrees_with(&self, other: &Self, query: Query) -> bool {
        match (self, other) {
            (Self::Miss, Self::Miss) => true,
            (Self::Hit { t, .. }, Self::Hit { t: other, .. }) => query == Query::Any || t == other,
            _ => false,
        }
    }
}

impl std::fmt::Display for Answer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Miss => RayStatus::Miss.fmt(formatter),
            Self::Hit { payload, t } => write!(formatter, "hits instance {payload} at t = {t:?}"),
            Self::Unfinished(status) => status.fmt(formatter),
        }
    }
}
