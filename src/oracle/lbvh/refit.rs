//! Refit: boxes climb from the leaves to the root.

use super::Hierarchy;
use crate::tlas::Tlas;

/// Gives each internal node the union of its children.
pub fn refit(Hierarchy { mut tlas, parents }: Hierarchy) -> Tlas {
    let first_leaf = tlas.nodes.len() / 2;
    let mut arrivals = vec![0_u8; first_leaf];
    for leaf in first_leaf..tlas.nodes.len() {
        let mut bounds = tlas.nodes[leaf].bounds;
        let mut node = parents[leaf] as usize;
        while let Some(arrived @ 0..2) = arrivals.get_mut(node) {
            *arrived += 1;
            let stored = &mut tlas.nodes[node].bounds;
            // The first arrival leaves its box here, and the second goes on with the union.
            if *arrived == 1 {
                *stored = bounds;
                break;
            }
            bounds = bounds.union(stored);
            *stored = bounds;
            node = parents[node] as usize;
        }
    }
    tlas
}
