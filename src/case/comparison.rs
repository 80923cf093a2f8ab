//! Two judged trees, node by node.

use super::Report;
use crate::oracle::{Diff, HeldInstances, Match, Strictness, Survey, same_instances};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, Row};

/// How the nodes of two trees find their partners.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    ByIndex,
    /// By the payloads below them, whatever the order of nodes and of children.
    ByLeafSet,
}

pub struct Comparison {
    pub pairing: Pairing,
    pub diff: Diff,
    /// Whether both hold the same instances, however they group them into leaves.
    pub same_leaves: bool,
    /// Whether that rests on leaves that pair up one to one, each with its partner's box.
    pub leaves_are_instances: bool,
}

impl Pairing {
    /// By index where both builders promise the oracle's layout.
    pub fn suiting(trees: [&Report; 2]) -> Self {
        let is_lbvh = |tree: &&Report| tree.case.author().is_some_and(|builder| builder.is_lbvh());
        if trees.iter().all(is_lbvh) { Self::ByIndex } else { Self::ByLeafSet }
    }

    pub fn diff(self, trees @ [a, b]: [&Report; 2]) -> Diff {
        match self {
            Self::ByIndex => Diff::by_index(&a.tree, &b.tree, strictness(trees)),
            Self::ByLeafSet => Diff::by_leaf_set(&a.tree, &b.tree, strictness(trees)),
        }
    }
}

impl Comparison {
    pub fn of([a, b]: [&Report; 2], pairing: Pairing) -> Self {
        let (diff, strictness) = (pairing.diff([a, b]), strictness([a, b]));
        let leaves_agree = |tree: &Survey, matches: &[Match]| {
            !tree.leaves().iter().any(|leaf| matches[leaf.get()].differs())
        };
        let leaves_are_instances = Diff::leaves_are_instances([&a.tree, &b.tree], strictness);
        let same_leaves = if leaves_are_instances {
            leaves_agree(&a.tree, &diff.a) && leaves_agree(&b.tree, &diff.b)
        } else {
            let tolerance = tolerance(a).max(tolerance(b));
            same_instances([a, b].map(held), Strictness::Foreign { tolerance })
        };
        Self { pairing, diff, same_leaves, leaves_are_instances }
    }

    /// What `same_leaves` does not cover, as a phrase to follow "not checked: ".
    pub fn not_checked(trees: [&Report; 2]) -> Option<String> {
        let sides = match trees.map(|tree| held(tree).has_exact_boxes()) {
            [true, true] => return None,
            [false, true] => "A",
            [true, false] => "B",
            [false, false] => "A and B",
        };
        Some(format!(
            "whether the instances have the same boxes, as the leaves of {sides} do not show them and no --against names them"
        ))
    }

    /// How the instances under two trees differ, if they do. Costs and rays then do not compare.
    pub fn different_instances(trees @ [a, b]: [&Report; 2]) -> Option<String> {
        if std::sync::Arc::ptr_eq(&a.case.instances, &b.case.instances) {
            return None;
        }
        let tolerance = tolerance(a).max(tolerance(b));
        let [a, b] = [a, b].map(|tree| by_payload(&tree.case.instances));
        let differs = |((first, a), (second, b)): &(&(u32, Aabb), &(u32, Aabb))| {
            let agree = a.min.abs_diff_eq(b.min, tolerance) && a.max.abs_diff_eq(b.max, tolerance);
            first != second || !agree
        };
        let how = match a.iter().zip(&b).filter(differs).count() {
            _ if a.len() != b.len() => format!("{} in A and {} in B", a.len(), b.len()),
            0 => return None,
            _ if Self::not_checked(trees).is_some()
                && same_instances(trees.map(held), Strictness::Foreign { tolerance }) =>
            {
                return Some(
                    "With no --against, A and B give each instance the box of its own leaf".into(),
                );
            }
            count => format!("{count} of {} differ", a.len()),
        };
        Some(format!("A and B hold different instances ({how})"))
    }
}

/// Boxes must agree bit for bit, unless a tree was built elsewhere or a tolerance is given.
fn strictness(trees: [&Report; 2]) -> Strictness {
    let own = trees.map(|tree| match tree.case.strictness() {
        Strictness::Exact if tolerance(tree) > 0.0 => tree.case.criteria.foreign_strictness(),
        strictness => strictness,
    });
    if own[0] == Strictness::Exact || own[1] == Strictness::Splits { own[1] } else { own[0] }
}

fn held(Report { case, tree, .. }: &Report) -> HeldInstances<'_> {
    let has_splits = case.strictness() == Strictness::Splits;
    HeldInstances { tree, truth: case.true_instances(), has_splits }
}

fn tolerance(tree: &Report) -> f32 {
    tree.case.criteria.tolerance.unwrap_or_default()
}

fn by_payload(instances: &InstanceSet) -> Vec<(u32, Aabb)> {
    let entry = |row: Row| (instances.payload(row), instances.boxes()[row.get()]);
    let mut entries: Vec<_> = instances.live_rows().into_iter().map(entry).collect();
    entries.sort_unstable_by_key(|(payload, _)| *payload);
    entries
}
