//! Whether a tracer's result is right for the bytes that it was given, be they a right tree or not.

use std::sync::OnceLock;

use super::Answer;
use super::rounding::{RELATIVE_ERROR, RoundedSlabs};
use super::walk::{MAX_STEPS, STACK_SIZE};
use crate::oracle::{LinkDefect, Metrics, Survey};
use crate::tlas::{Aabb, NodeIndex, Query, Ray, RayResult, RayStatus, Tlas};

/// How a tracer's result compares with the exact one. Later variants are worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Accuracy {
    /// It is the exact result, with its distance rounded.
    Right,
    /// It is another result, but one that `f32` arithmetic can give.
    TooClose,
    /// The walk did not finish, and the tree can cause that.
    Unfinished,
    /// No right traversal gives it.
    Wrong,
}

/// Checks the results of rays through one tree.
pub struct ResultChecker<'a> {
    tlas: &'a Tlas,
    /// The ways in which a right traversal of this tree can fail to finish.
    possible_stops: OnceLock<Vec<RayStatus>>,
}

impl<'a> ResultChecker<'a> {
    pub fn new(tlas: &'a Tlas) -> Self {
        Self { tlas, possible_stops: OnceLock::new() }
    }

    pub fn check(&self, ray: &Ray, query: Query, result: &RayResult) -> Accuracy {
        let own_claim = self.check_without_walk(ray, result);
        match (result.status, query) {
            (RayStatus::Miss, _) => self.check_is_clear(ray),
            (RayStatus::Hit, Query::Nearest) if own_claim != Accuracy::Wrong => {
                let before = f64::from(result.t) * (1.0 - RELATIVE_ERROR);
                own_claim.max(self.check_is_clear(&ray.until(before as f32)))
            }
            _ => own_claim,
        }
    }

    /// Checks all but whether the tracer overlooked a leaf.
    pub fn check_without_walk(&self, ray: &Ray, result: &RayResult) -> Accuracy {
        match result.status {
            RayStatus::Miss => Accuracy::Right,
            RayStatus::Hit => match self.tlas.node(NodeIndex(result.leaf)) {
                Some(leaf) if leaf.payload() == Some(result.payload) => {
                    check_entry(ray, &leaf.bounds, result.t.into())
                }
                _ => Accuracy::Wrong,
            },
            stop if self.possible_stops().contains(&stop) => Accuracy::Unfinished,
            _ => Accuracy::Wrong,
        }
    }

    /// What the tracer should have found.
    pub fn exact_answer(&self, ray: &Ray, query: Query) -> Answer {
        Answer::by_walk_with(self.tlas.into(), ray, query, |_, bounds| ray.entry(bounds))
    }

    /// Checks the claim that the ray enters no leaf before its end.
    fn check_is_clear(&self, ray: &Ray) -> Accuracy {
        if self.exact_answer(ray, Query::Any) == Answer::Miss {
            return Accuracy::Right;
        }
        let certain_entry = |_, bounds: &Aabb| {
            bounds.is_valid().then(|| RoundedSlabs::new(ray, bounds).certain_entry())?
        };
        match Answer::by_walk_with(self.tlas.into(), ray, Query::Any, certain_entry) {
            Answer::Hit { .. } => Accuracy::Wrong,
            _ => Accuracy::TooClose,
        }
    }

    fn possible_stops(&self) -> &[RayStatus] {
        self.possible_stops.get_or_init(|| {
            let tree = Survey::of(self.tlas.clone());
            let defects = || tree.broken_links().iter().map(|link| link.defect);
            let has_bad_index = tree.root() != self.tlas.root
                || defects().any(|defect| defect == LinkDefect::OutOfRange);
            let revisits = defects().any(|defect| defect != LinkDefect::OutOfRange);
            let is_deep = Metrics::of(&tree).stack_need() as usize > STACK_SIZE;
            let stops = [
                (RayStatus::BadIndex, has_bad_index),
                (RayStatus::OutOfStack, revisits || is_deep),
                (RayStatus::OutOfSteps, revisits || tree.order().len() > MAX_STEPS),
            ];
            stops
                .into_iter()
                .filter(|&(_, is_possible)| is_possible)
                .map(|(stop, _)| stop)
                .collect()
        })
    }
}

/// Checks the claim that the ray enters the box at `t`.
fn check_entry(ray: &Ray, bounds: &Aabb, t: f64) -> Accuracy {
    if ray.entry(bounds).is_some_and(|exact| (t - exact).abs() <= RELATIVE_ERROR * exact) {
        Accuracy::Right
    } else if !bounds.is_valid() || RoundedSlabs::new(ray, bounds).can_enter_at(t) {
        Accuracy::TooClose
    } else {
        Accuracy::Wrong
    }
}
