//! A ray that the gate found answered wrongly.

use std::fmt;

use super::{Answer, RayKind};
use crate::oracle::{Finding, Kind};
use crate::scene::InstanceSet;
use crate::tlas::Ray;

/// The names of the gate's two trees.
pub(super) const SIDES: [&str; 2] = ["A", "B"];

/// What is to blame for a wrong answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// An exact walk of the tree differs from brute force.
    Tree,
    /// The tracer differs from an exact walk of the tree, by more than rounding.
    Traversal,
}

/// A ray with a wrong answer in one tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disagreement {
    /// Which tree: 0 for A, 1 for B.
    pub side: usize,
    /// Whether that tree is wrong, or the traversal of it.
    pub culprit: Culprit,
    /// Where the ray comes from.
    pub kind: RayKind,
    /// A ray that reproduces it.
    pub ray: Ray,
    /// What the culprit finds.
    pub found: Answer,
    /// What it should find.
    pub expected: Answer,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, found, expected, .. } = self;
        let tree = SIDES[self.side];
        match self.culprit {
            Culprit::Tree => {
                write!(out, "a {kind} ray {found} in tree {tree}; by brute force it {expected}")
            }
            Culprit::Traversal => write!(
                out,
                "the traversal is wrong, not the tree: it says that a {kind} ray {found} in tree \
                 {tree}; by an exact walk of that tree it {expected}"
            ),
        }
    }
}

impl Disagreement {
    /// The finding, which names the instance that the ray should hit and carries the ray.
    pub fn finding(&self, instances: &InstanceSet) -> Finding {
        let row = match self.expected {
            Answer::Hit { payload, .. } => instances.row_of(payload),
            _ => None,
        };
        let finding = Finding::new(Kind::RayDisagreement, self.to_string()).at_row(row);
        Finding { ray: Some(self.ray), ..finding }
    }

    /// Whether both blame the traversal, or the same thing in the same tree.
    pub(super) fn has_same_cause(&self, other: &Self) -> bool {
        let in_tree = |wrong: &Self| (wrong.side, wrong.wrong_payload());
        self.culprit == other.culprit
            && (self.culprit == Culprit::Traversal || in_tree(self) == in_tree(other))
    }

    /// The instance that the tree lost, or the leaf that it should not have. `None` where its links
    /// end no walk.
    fn wrong_payload(&self) -> Option<u32> {
        match (self.found, self.expected) {
            (Answer::Unfinished(_), _) => None,
            (Answer::Hit { payload, t }, Answer::Hit { t: right, .. }) if t < right => {
                Some(payload)
            }
            (_, Answer::Hit { payload, .. }) | (Answer::Hit { payload, .. }, _) => Some(payload),
            _ => None,
        }
    }
}
