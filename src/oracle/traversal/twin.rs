//! The walk with the shader's `f32` box test and the shader's limits.
//!
//! A GPU may round a division differently, so a grazing ray can come out differently there.

use glam::{BVec3A, Vec3A};
use rayon::prelude::*;

use super::walk::{Candidate, Decision, Limits, MAX_STEPS, STACK_SIZE, walk};
use crate::tlas::{Aabb, NodeIndex, Query, Ray, RayResult, Tlas};

/// A ray counts as parallel to an axis's planes if its direction is less than this on that axis.
pub(super) const PARALLEL_BELOW: f32 = 1e-37;

/// One decision of a walk.
#[derive(Clone, Debug, PartialEq)]
pub struct WalkStep {
    /// The node that was tested, pushed, popped or hit.
    pub node: NodeIndex,
    /// What the walk decided about it.
    pub decision: Decision,
    /// The nodes that wait afterwards, the next to be popped last.
    pub stack: Vec<NodeIndex>,
    /// The leaf of the best hit so far.
    pub best_leaf: Option<NodeIndex>,
}

/// A whole walk, to step through.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The ray that was traced.
    pub ray: Ray,
    /// Every decision, in order.
    pub steps: Vec<WalkStep>,
    /// What the walk found, and its cost.
    pub result: RayResult,
}

/// Traces one ray as the shader does.
pub fn trace(tlas: &Tlas, ray: &Ray, query: Query) -> RayResult {
    watched(tlas, ray, query, |_, _, _| {})
}

/// Traces many rays, on all cores.
pub fn trace_all(tlas: &Tlas, rays: &[Ray], query: Query) -> Vec<RayResult> {
    rays.par_iter().map(|ray| trace(tlas, ray, query)).collect()
}

/// Traces one ray and keeps every step.
pub fn inspect(tlas: &Tlas, ray: &Ray, query: Query) -> Inspection {
    let (mut steps, mut best_leaf) = (Vec::new(), None);
    let result = watched(tlas, ray, query, |node, decision, stack| {
        if let Decision::Hit(_) = decision {
            best_leaf = Some(node);
        }
        let stack = stack.iter().map(|waiting| waiting.node).collect();
        steps.push(WalkStep { node, decision, stack, best_leaf });
    });
    Inspection { ray: *ray, steps, result }
}

fn watched(
    tlas: &Tlas,
    ray: &Ray,
    query: Query,
    watch: impl FnMut(NodeIndex, Decision, &[Candidate]),
) -> RayResult {
    let slabs = Slabs::new(ray);
    let limits = Limits { stack_size: STACK_SIZE, max_steps: MAX_STEPS };
    walk(tlas, ray, query, &limits, |node| slabs.test(&node.bounds).map(f64::from), watch)
}

struct Slabs {
    half_origin: Vec3A,
    twice_inverse: Vec3A,
    parallel: BVec3A,
}

impl Slabs {
    fn new(ray: &Ray) -> Self {
        let direction = Vec3A::from(ray.direction);
        let parallel = direction.abs().cmplt(Vec3A::splat(PARALLEL_BELOW));
        let twice_inverse = 2.0 / Vec3A::select(parallel, Vec3A::ONE, direction);
        Self { half_origin: 0.5 * Vec3A::from(ray.origin), twice_inverse, parallel }
    }

    fn test(&self, bounds: &Aabb) -> Option<f32> {
        let low = 0.5 * Vec3A::from(bounds.min) - self.half_origin;
        let high = 0.5 * Vec3A::from(bounds.max) - self.half_origin;
        let backwards = self.twice_inverse.cmplt(Vec3A::ZERO);
        let enter = Vec3A::select(backwards, high, low) * self.twice_inverse;
        let leave = Vec3A::select(backwards, low, high) * self.twice_inverse;
        let enters = Vec3A::select(self.parallel, Vec3A::ZERO, enter);
        let leaves = Vec3A::select(self.parallel, Vec3A::MAX, leave);
        let beside = (self.parallel & (low.cmpgt(Vec3A::ZERO) | high.cmplt(Vec3A::ZERO))).any();
        let near = enters.max_element().max(0.0);
        let far = leaves.min_element();
        (!beside && near * 0.999_999 <= far).then_some(near)
    }
}
