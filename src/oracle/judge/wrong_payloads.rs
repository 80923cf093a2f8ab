//! Whether the leaves' boxes are right for the instances, only under other payloads.
//!
//! Each row is looked up by its box alone. Comparing sorted lists of boxes would be simpler, but
//! says nothing of leaves that are padded or hold several instances.

use super::extents::instances_of;
use crate::oracle::{Finding, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, NodeIndex};

/// The search gives up after this many box tests a row, so that heavy overlap is not quadratic.
const TESTS_PER_ROW: usize = 1024;

pub(super) fn wrong_payloads(
    tree: &Survey,
    instances: &InstanceSet,
    strictness: Strictness,
) -> Option<Finding> {
    let size = |leaf| tree.payloads(leaf).len();
    let is_judged = |&leaf: &NodeIndex| size(leaf) > 0 && tree.bvh().has_stored_box(leaf);
    let leaves = Vec::from_iter(tree.leaves().iter().copied().filter(is_judged));
    let is_wrong = |&leaf: &NodeIndex| {
        let own = instances_of(tree, instances, leaf);
        own.filter(|(_, own)| tree.bounds(leaf).contains(own)).count() < size(leaf)
    };
    // A few wrong payloads are better shown one by one.
    let wrong = leaves.iter().copied().filter(is_wrong).count();
    if wrong < 2 || 2 * wrong <= leaves.len() || !tree.broken_links().is_empty() {
        return None;
    }

    let (rows, held) = (instances.live_rows(), tree.instance_count(tree.root()?));
    let is_tight = strictness.holds_tight(tree);
    let is_one_each = is_tight && held >= rows.len() && leaves.iter().all(|&leaf| size(leaf) == 1);
    let first = leaves.iter().copied().find(is_wrong)?;
    let (mut found, mut example) = (vec![(0, Aabb::EMPTY); tree.bvh().node_count()], None);
    let (mut tests_left, mut pending) = (TESTS_PER_ROW * rows.len(), Vec::new());
    for &row in &rows {
        let (own, mut has_leaf) = (&instances.boxes()[row.get()], false);
        pending.extend(tree.root());
        while let Some(node) = pending.pop() {
            tests_left = tests_left.checked_sub(1)?;
            if tree.bvh().has_stored_box(node) && !tree.bounds(node).contains(own) {
                continue;
            }
            pending.extend(tree.bvh().links(node));
            if size(node) > 0 && (!is_one_each || strictness.fits(tree.bounds(node), own)) {
                let (count, union) = &mut found[node.get()];
                (*count, *union, has_leaf) = (*count + 1, union.union(own), true);
                let is_named = tree.payloads(node).contains(&instances.payload(row));
                example = example.or((node == first && !is_named).then_some(row));
            }
        }
        if !has_leaf {
            return None;
        }
    }
    let is_made_of_rows = |&leaf: &NodeIndex| {
        let (count, union) = &found[leaf.get()];
        *count >= size(leaf) && (!is_tight || strictness.fits(tree.bounds(leaf), union))
    };
    if !leaves.iter().all(is_made_of_rows) {
        return None;
    }

    let which = if wrong == leaves.len() {
        "each leaf has".into()
    } else {
        format!("{wrong} of {} leaves have", leaves.len())
    };
    let (what, verb) = match (is_one_each, is_tight) {
        (true, _) => ("exactly another row's box", "has the box of"),
        (false, true) => ("exactly the box around other rows", "is around"),
        (false, false) => ("a box around other rows", "is around"),
    };
    let few = (held < rows.len()).then(|| {
        format!(". The leaves name only {held} of {} rows, so each may hold several", rows.len())
    });
    let is_stray = |&payload: &u32| {
        let own = instances.row_of(payload).map(|row| &instances.boxes()[row.get()]);
        !own.is_some_and(|own| tree.bounds(first).contains(own))
    };
    let payload = tree.payloads(first).iter().copied().find(is_stray)?;
    let (name, row) = (tree.name(first), example?);
    let message = format!(
        "{which} {what}, so the payloads are wrong: they may be sorted positions, or places in an \
         index array that the layout skips or reads at the wrong width. Leaf {name} has payload {payload}, but {verb} \
         row {row}{}",
        few.unwrap_or_default()
    );
    Some(Finding::new(Kind::WrongPayloads, message).at(tree.bvh(), first).at_row(row))
}
