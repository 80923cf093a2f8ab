//! Two judged trees, node by node.

use super::Report;
use crate::oracle::{Diff, Match, Strictness, Survey};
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
    /// Whether each leaf has a partner with its box.
    pub same_leaves: bool,
}

impl Pairing {
    /// By index where both builders promise the oracle's layout.
    pub fn suiting(trees: [&Report; 2]) -> Self {
        let is_lbvh = |tree: &&Report| tree.case.author().is_some_and(|builder| builder.is_lbvh());
        if trees.iter().all(is_lbvh) { Self::ByIndex } else { Self::ByLeafSet }
    }
}

impl Comparison {
    /// Boxes must agree bit for bit, unless a tree was built elsewhere or a tolerance is given.
    pub fn of([a, b]: [&Report; 2], pairing: Pairing) -> Self {
        let is_lenient =
            |tree: &&Report| tree.case.foreign_layout().is_some() || tolerance(tree) > 0.0;
        let lenient = [a, b].into_iter().find(is_lenient);
        let strictness =
            lenient.map_or(Strictness::Exact, |tree| tree.case.criteria.foreign_strictness());
        let diff = match pairing {
            Pairing::ByIndex => Diff::by_index(&a.tree, &b.tree, strictness),
            Pairing::ByLeafSet => Diff::by_leaf_set(&a.tree, &b.tree, strictness),
        };
        let leaves_agree = |tree: &Survey, matches: &[Match]| {
            !tree.leaves().iter().any(|leaf| matches[leaf.get()].differs())
        };
        let same_leaves = leaves_agree(&a.tree, &diff.a) && leaves_agree(&b.tree, &diff.b);
        Self { pairing, diff, same_leaves }
    }

    /// How the instances under two trees differ, if they do. Costs and rays then do not compare.
    pub fn different_instances([a, b]: [&Report; 2]) -> Option<String> {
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
            count => format!("{count} of {} differ", a.len()),
        };
        Some(format!("A and B hold different instances ({how})"))
    }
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
