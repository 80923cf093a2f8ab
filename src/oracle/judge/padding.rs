//! Padding that is within the tolerance at each level, and adds up to more.

use super::sides::worst_side;
use crate::oracle::{Finding, Kind, Strictness, Survey};
use crate::scene::InstanceSet;
use crate::tlas::NodeIndex;

/// One finding for all boxes that lie too far beyond their instances, at the furthest of them.
/// `wrong_nodes` have findings of their own, which also explain the boxes above them.
pub fn summed_padding(
    tree: &Survey,
    instances: &InstanceSet,
    strictness: Strictness,
    wrong_nodes: impl Iterator<Item = NodeIndex>,
) -> Option<Finding> {
    let Strictness::Foreign { tolerance } = strictness else { return None };
    if tolerance == 0.0 {
        return None;
    }
    let mut is_explained = vec![false; tree.tlas().nodes.len()];
    for wrong in wrong_nodes.chain(tree.broken_links().iter().map(|link| link.from)) {
        for node in std::iter::once(wrong).chain(tree.ancestors(wrong)) {
            if std::mem::replace(&mut is_explained[node.get()], true) {
                break;
            }
        }
    }

    let stored = |node| &tree.node(node).bounds;
    let needed = tree.unions(|leaf| {
        let row = tree.node(leaf).payload().and_then(|payload| instances.row_of(payload));
        let own = row.map(|row| &instances.boxes()[row.get()]);
        // A leaf with another's payload is reported as that, and its box is taken as it is.
        *own.filter(|own| strictness.fits(stored(leaf), own)).unwrap_or(stored(leaf))
    });
    let is_loose = |&node: &NodeIndex| {
        !is_explained[node.get()] && !strictness.fits(stored(node), &needed[node.get()])
    };
    let padding = |node: NodeIndex| {
        let (stored, needed) = (stored(node), &needed[node.get()]);
        let below = needed.min.as_dvec3() - stored.min.as_dvec3();
        below.max(stored.max.as_dvec3() - needed.max.as_dvec3()).max_element()
    };
    let loose = Vec::from_iter(tree.reached().filter(is_loose));
    let worst = *loose.iter().max_by(|&&a, &&b| padding(a).total_cmp(&padding(b)))?;
    let message = format!(
        "padding adds up level by level, past the tolerance of {tolerance:?} in {} of {} nodes; \
         node {worst} is furthest from its instances: {}",
        loose.len(),
        tree.order().len(),
        worst_side(stored(worst), &needed[worst.get()])
    );
    Some(Finding::new(Kind::LooseBox, message).at_node(worst))
}
