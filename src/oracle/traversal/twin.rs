//! The walk with the shader's `f32` box test and the shader's limits.
//!
//! A GPU may round a division differently, so a grazing ray can come out differently there.

use std::sync::Arc;

use glam::{BVec3A, Vec3A};
use rayon::prelude::*;

use super::tree::{BoxId, RayTree};
use super::walk::{Candidate, Decision, Limits, MAX_STEPS, STACK_SIZE, walk};
use crate::tlas::{Aabb, NodeIndex, Query, Ray, RayResult};

/// A ray counts as parallel to an axis's planes if its direction is less than this on that axis.
pub(super) const PARALLEL_BELOW: f32 = 1e-37;

/// The stack for a decoded tree. No shader walks one, and a wide node pushes many children.
const DECODED_STACK_SIZE: usize = 1024;

/// One decision of a walk.
#[derive(Clone, Debug, PartialEq)]
pub struct WalkStep {
    /// The box that was tested, pushed, popped or hit.
    pub subject: BoxId,
    /// What the walk decided about it.
    pub decision: Decision,
    /// The nodes that wait afterwards, the next to be popped last.
    pub stack: Arc<[NodeIndex]>,
    /// The best hit so far.
    pub best: Option<BoxId>,
}

/// A whole walk, to step through.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The ray that was traced.
    pub ray: Ray,
    /// Every decision, in order.
    pub steps: Vec<WalkStep>,
    /// How many of the tested boxes were those of instances within leaves.
    pub instances_tested: usize,
    /// What the walk found, and its cost.
    pub result: RayResult,
}

/// Traces one ray as the shader does.
pub fn trace<'a>(tree: impl Into<RayTree<'a>>, ray: &Ray, query: Query) -> RayResult {
    watched(tree.into(), ray, query, |_, _, _| {})
}

/// Traces many rays, on all cores.
pub fn trace_all<'a>(tree: impl Into<RayTree<'a>>, rays: &[Ray], query: Query) -> Vec<RayResult> {
    let tree = tree.into();
    rays.par_iter().map(|ray| trace(tree, ray, query)).collect()
}

/// Traces one ray and keeps every step.
pub fn inspect<'a>(tree: impl Into<RayTree<'a>>, ray: &Ray, query: Query) -> Inspection {
    let (mut steps, mut best) = (Vec::<WalkStep>::new(), None);
    let result = watched(tree.into(), ray, query, |subject, decision, stack| {
        if let Decision::Hit(_) = decision {
            best = Some(subject);
        }
        // Only a push or a pop changes the stack, so the steps of a large leaf share one.
        let stack = match steps.last() {
            Some(last) if last.stack.len() == stack.len() => Arc::clone(&last.stack),
            _ => stack.iter().map(|waiting| waiting.node).collect(),
        };
        steps.push(WalkStep { subject, decision, stack, best });
    });
    let instances_tested = steps.iter().filter(|step| step.subject.instance.is_some()).count();
    Inspection { ray: *ray, steps, instances_tested, result }
}

fn watched(
    tree: RayTree<'_>,
    ray: &Ray,
    query: Query,
    watch: impl FnMut(BoxId, Decision, &[Candidate]),
) -> RayResult {
    let slabs = Slabs::new(ray);
    let stack_size = match tree {
        RayTree::Own(_) => STACK_SIZE,
        RayTree::Decoded(_) => DECODED_STACK_SIZE,
    };
    let limits = Limits { stack_size, max_steps: MAX_STEPS };
    walk(tree, ray, query, &limits, |_, bounds| slabs.test(bounds).map(f64::from), watch)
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

    #[inline]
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
