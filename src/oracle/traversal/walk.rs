//! The one CPU walk. The caller supplies the box test, the limits and an observer.

use super::tree::{BoxId, Nodes, RayTree};
use crate::tlas::{Aabb, NULL, NodeIndex, Query, Ray, RayResult, RayStatus};

/// The entries of the shader's stack.
pub const STACK_SIZE: usize = 64;
/// How many rounds the shader's walk may take.
pub const MAX_STEPS: usize = 16_384;

/// What the walk decides about one box. Each `f64` is where the ray enters it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// Tested: the ray passes the box by.
    Missed,
    /// Tested: the ray enters the box, but no sooner than its best hit or its end.
    TooFar(f64),
    /// Tested: the ray enters the box in time.
    Entered(f64),
    /// An entered child that is not the nearest goes on the stack.
    Pushed(f64),
    /// It comes off the stack, and the walk goes on with it.
    Popped(f64),
    /// It comes off the stack, but a nearer hit was found while it waited.
    Dropped(f64),
    /// This leaf or instance is the best hit so far.
    Hit(f64),
}

impl Decision {
    #[inline]
    fn of_test(entry: Option<f64>, best: f64) -> Self {
        match entry {
            Some(t) if t < best => Self::Entered(t),
            Some(t) => Self::TooFar(t),
            None => Self::Missed,
        }
    }

    /// Where the ray enters the box, if it does.
    pub fn entry(self) -> Option<f64> {
        match self {
            Self::Missed => None,
            Self::TooFar(t)
            | Self::Entered(t)
            | Self::Pushed(t)
            | Self::Popped(t)
            | Self::Dropped(t)
            | Self::Hit(t) => Some(t),
        }
    }
}

impl std::fmt::Display for Decision {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Missed => "missed",
            Self::TooFar(_) => "too far",
            Self::Entered(_) => "entered",
            Self::Pushed(_) => "pushed",
            Self::Popped(_) => "popped",
            Self::Dropped(_) => "popped, now too far",
            Self::Hit(_) => "hit",
        })?;
        self.entry().iter().try_for_each(|&t| write!(formatter, " at t = {:?}", t as f32))
    }
}

pub struct Limits {
    pub stack_size: usize,
    pub max_steps: usize,
}

/// A node, and where the ray enters its box: infinity if it does not.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub node: NodeIndex,
    t: f64,
}

/// `entry` is the box test; `watch` sees each decision, with the stack as it is afterwards.
pub fn walk(
    tree: RayTree<'_>,
    ray: &Ray,
    query: Query,
    limits: &Limits,
    entry: impl Fn(BoxId, &Aabb) -> Option<f64>,
    watch: impl FnMut(BoxId, Decision, &[Candidate]),
) -> RayResult {
    match tree {
        RayTree::Own(tlas) => walk_nodes(tlas, ray, query, limits, entry, watch),
        RayTree::Decoded(tree) => walk_nodes(&tree, ray, query, limits, entry, watch),
    }
}

/// With two children a node and one instance a leaf, this takes the steps of `tlas_trace`.
fn walk_nodes(
    tree: &impl Nodes,
    ray: &Ray,
    query: Query,
    limits: &Limits,
    entry: impl Fn(BoxId, &Aabb) -> Option<f64>,
    mut watch: impl FnMut(BoxId, Decision, &[Candidate]),
) -> RayResult {
    let t = ray.t_max.min(f32::MAX);
    let mut result = RayResult {
        status: RayStatus::Miss,
        t,
        leaf: NULL,
        payload: 0,
        visited: 0,
        stack_depth: 0,
    };
    let Some(root) = tree.root() else { return result };
    if !tree.exists(root) {
        return RayResult { status: RayStatus::BadIndex, ..result };
    }

    let test = |node: NodeIndex, best: f64| {
        let t = entry(node.into(), tree.bounds(node));
        (Candidate { node, t: t.unwrap_or(f64::INFINITY) }, Decision::of_test(t, best))
    };
    let (mut best, most_tests) = (f64::from(t), tree.most_tests());
    let mut stack = Vec::with_capacity(STACK_SIZE);
    let (mut current, decision) = test(root, best);
    watch(root.into(), decision, &stack);
    result.visited = 1;
    for _ in 0..limits.max_steps {
        if u64::from(result.visited) > most_tests {
            break;
        }
        let Candidate { node, t } = current;
        if t < best {
            if let Some(children) = tree.children(node) {
                let (children, waited) = (children.as_ref(), stack.len());
                if !children.iter().all(|&child| tree.exists(child)) {
                    return RayResult { status: RayStatus::BadIndex, ..result };
                }
                for (place, &child) in children.iter().enumerate() {
                    let (mut other, decision) = test(child, best);
                    watch(child.into(), decision, &stack[..waited]);
                    if place == 0 || other.t < current.t {
                        std::mem::swap(&mut current, &mut other);
                    }
                    if place > 0 && other.t < best {
                        stack.push(other);
                    }
                }
                result.visited += children.len() as u32;
                if stack.len() > limits.stack_size {
                    return RayResult { status: RayStatus::OutOfStack, ..result };
                }
                if children.len() > 2 {
                    stack[waited..].sort_by(|a, b| b.t.total_cmp(&a.t));
                }
                result.stack_depth = result.stack_depth.max(stack.len() as u32);
                for (top, pushed) in stack.iter().enumerate().skip(waited) {
                    watch(pushed.node.into(), Decision::Pushed(pushed.t), &stack[..=top]);
                }
                continue;
            }
            if let Some(payload) = tree.sole_instance(node) {
                best = t;
                result = hit(result, node, payload, t);
                watch(node.into(), Decision::Hit(t), &stack);
            } else {
                for (payload, bounds) in tree.instances(node) {
                    let instance = BoxId { node, instance: Some(payload) };
                    let mut decision = Decision::of_test(entry(instance, bounds), best);
                    result.visited += 1;
                    if let Decision::Entered(t) = decision {
                        (best, decision) = (t, Decision::Hit(t));
                        result = hit(result, node, payload, t);
                    }
                    watch(instance, decision, &stack);
                    if is_answered(&result, query) {
                        break;
                    }
                }
            }
        }
        match stack.pop() {
            Some(next) if !is_answered(&result, query) => current = next,
            _ => return result,
        }
        let decision = if current.t < best { Decision::Popped } else { Decision::Dropped };
        watch(current.node.into(), decision(current.t), &stack);
    }
    RayResult { status: RayStatus::OutOfSteps, ..result }
}

#[inline]
fn hit(so_far: RayResult, leaf: NodeIndex, payload: u32, t: f64) -> RayResult {
    RayResult { status: RayStatus::Hit, t: t as f32, leaf: leaf.0, payload, ..so_far }
}

#[inline]
fn is_answered(result: &RayResult, query: Query) -> bool {
    result.status == RayStatus::Hit && query == Query::Any
}
