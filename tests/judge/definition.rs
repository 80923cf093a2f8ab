//! The judge against the definition of a right tree, on randomly edited trees of every family.

use proptest::prelude::*;
use tlascope::oracle::{Strictness, explain, judge};
use tlascope::scene::Generator;
use tlascope::tlas::Aabb;

use crate::grouped::{Family, Grouped};
use crate::seeded;

/// The definition of a right tree, with none of the judge's code. Returns the rows below a node.
fn rows_if_right(
    tree: &Grouped,
    node: usize,
    (boxes, is_tight): (&[Aabb], bool),
    is_seen: &mut [bool],
) -> Option<Vec<u32>> {
    (!std::mem::replace(is_seen.get_mut(node)?, true)).then_some(())?;
    let own = &tree.nodes[node];
    let mut rows = if own.children.is_empty() { own.payloads.clone() } else { Vec::new() };
    for &child in &own.children {
        rows.extend(rows_if_right(tree, child, (boxes, is_tight), is_seen)?);
    }
    let needed: Option<Vec<_>> = rows.iter().map(|&row| boxes.get(row as usize)).collect();
    let needed = Aabb::around(needed?);
    let fits = if is_tight { own.bounds == needed } else { own.bounds.contains(&needed) };
    (rows.is_empty() || fits).then_some(rows)
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_verdict_is_that_of_the_definition(
        family in prop::sample::select(&Family::ALL[..]),
        count in 1..40_u32,
        edits in prop::collection::vec((0..7, any::<usize>(), any::<usize>(), -2.0..2.0_f32), 0..3),
    ) {
        let instances = Generator::Uniform.generate(count, 1);
        let mut tree = Grouped::of(&instances, family);
        let nodes = tree.nodes.len();
        for (edit, node, other, amount) in edits {
            let (node, row) = (&mut tree.nodes[node % nodes], other as u32 % (count + 1));
            match edit {
                0 => node.bounds.min[other % 3] += amount,
                1 => node.bounds.max[other % 3] += amount,
                2 => node.children.push(other % (nodes + 1)),
                3 if node.children.len() > 1 => _ = node.children.pop(),
                4 => node.payloads.push(row),
                5 => node.payloads.iter_mut().take(1).for_each(|it| *it = row),
                _ => node.children.reverse(),
            }
        }
        let truth = (instances.boxes(), family.padding == 0.0);
        let mut rows = rows_if_right(&tree, nodes - 1, truth, &mut vec![false; nodes]);
        rows.iter_mut().for_each(|rows| rows.sort_unstable());
        let is_right = rows.is_some_and(|rows| rows.into_iter().eq(0..count));
        let (tree, strictness) = (tree.survey(), Strictness::Foreign { tolerance: 0.0 });
        let mut findings = judge(&tree, &instances, strictness);
        explain(&tree, &instances, strictness, false, &mut findings);
        prop_assert_eq!(findings.first_error().is_none(), is_right);
    }
}
