//! The one CPU walk. The caller supplies the box test, the limits and an observer.

use crate::tlas::{NULL, Node, NodeIndex, Query, Ray, RayResult, RayStatus, Tlas};

/// The entries of the shader's stack.
pub const STACK_SIZE: usize = 64;
/// How many rounds the shader's walk may take.
pub const MAX_STEPS: usize = 16_384;

/// What the walk decides about one node. Each `f64` is where the ray enters the node's box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// Tested: the ray passes the box by.
    Missed,
    /// Tested: the ray enters the box, but no sooner than its best hit or its end.
    TooFar(f64),
    /// Tested: the ray enters the box in time.
    Entered(f64),
    /// The farther of two entered children goes on the stack.
    Pushed(f64),
    /// It comes off the stack, and the walk goes on with it.
    Popped(f64),
    /// It comes off the stack, but a nearer hit was found while it waited.
    Dropped(f64),
    /// This leaf is the best hit so far.
    Hit(f64),
}

impl Decision {
    /// Where the ray enters the node's box, if it does.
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

/// Follows `tlas_trace` line by line. `entry` is the box test; `watch` sees each decision, with the
/// stack as it is afterwards.
pub fn walk(
    tlas: &Tlas,
    ray: &Ray,
    query: Query,
    limits: &Limits,
    entry: impl Fn(&Node) -> Option<f64>,
    mut watch: impl FnMut(NodeIndex, Decision, &[Candidate]),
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
    let Some(root) = tlas.root else { return result };
    if tlas.node(root).is_none() {
        return RayResult { status: RayStatus::BadIndex, ..result };
    }

    let test = |node: NodeIndex, best: f64| {
        let t = entry(&tlas.nodes[node.get()]);
        let decision = match t {
            Some(t) if t < best => Decision::Entered(t),
            Some(t) => Decision::TooFar(t),
            None => Decision::Missed,
        };
        (Candidate { node, t: t.unwrap_or(f64::INFINITY) }, decision)
    };
    let mut best = f64::from(t);
    let mut stack = Vec::with_capacity(STACK_SIZE);
    let (mut current, decision) = test(root, best);
    watch(root, decision, &stack);
    result.visited = 1;
    for _ in 0..limits.max_steps {
        if current.t < best {
            let node = &tlas.nodes[current.node.get()];
            if let Some(children) = node.children() {
                if children.iter().any(|&child| tlas.node(child).is_none()) {
                    return RayResult { status: RayStatus::BadIndex, ..result };
                }
                let [first, second] = children.map(|child| {
                    let (candidate, decision) = test(child, best);
                    watch(child, decision, &stack);
                    candidate
                });
                result.visited += 2;
                let farther;
                (current, farther) =
                    if second.t < first.t { (second, first) } else { (first, second) };
                if farther.t < best {
                    if stack.len() == limits.stack_size {
                        return RayResult { status: RayStatus::OutOfStack, ..result };
                    }
                    stack.push(farther);
                    result.stack_depth = result.stack_depth.max(stack.len() as u32);
                    watch(farther.node, Decision::Pushed(farther.t), &stack);
                }
                continue;
            }
            best = current.t;
            (result.status, result.t) = (RayStatus::Hit, best as f32);
            (result.leaf, result.payload) = (current.node.0, node.child_2);
            watch(current.node, Decision::Hit(best), &stack);
        }
        let answered = result.status == RayStatus::Hit && query == Query::Any;
        match stack.pop() {
            Some(next) if !answered => current = next,
            _ => return result,
        }
        let decision = if current.t < best { Decision::Popped } else { Decision::Dropped };
        watch(current.node, decision(current.t), &stack);
    }
    RayResult { status: RayStatus::OutOfSteps, ..result }
}
