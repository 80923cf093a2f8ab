//! Damaged trees of every family: the verdict is that of a naive second judge.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tlascope::oracle::{Metrics, hides_instances};
use tlascope::tlas::Aabb;

use crate::families::{Family, TestTree};
use crate::seeded;

/// The definition, by recursion. Collects each payload with its leaf, and returns the
/// payloads below a node.
fn walk(
    tree: &TestTree,
    index: usize,
    seen: &mut [bool],
    held: &mut Vec<(u32, usize)>,
) -> Option<Vec<u32>> {
    let node = &tree.nodes[index];
    if std::mem::replace(&mut seen[index], true) || node.problem.is_some() {
        return None;
    }
    let (mut below, mut child_boxes) = (Vec::new(), Vec::new());
    if node.children.is_empty() {
        held.extend(node.payloads.iter().map(|&payload| (payload, index)));
        below.clone_from(&node.payloads);
    }
    for &child in &node.children {
        let payloads = walk(tree, child, seen, held)?;
        child_boxes.extend(tree.nodes[child].bounds.filter(|_| !payloads.is_empty()));
        below.extend(payloads);
    }
    let boxes = below.iter().map(|&row| tree.instances.boxes().get(row as usize));
    let needed = Aabb::around(boxes.collect::<Option<Vec<_>>>()?);
    let is_right = |stored: Aabb| match tree.family {
        Family::Splits => child_boxes.iter().all(|child| stored.contains(child)),
        Family::Conservative => stored.contains(&needed),
        _ => stored == needed,
    };
    (below.is_empty() || node.bounds.is_none_or(|it| it.is_valid() && is_right(it)))
        .then_some(below)
}

fn is_right(tree: &TestTree) -> bool {
    let mut held = Vec::new();
    if walk(tree, tree.root, &mut vec![false; tree.nodes.len()], &mut held).is_none() {
        return false;
    }
    held.sort_unstable();
    let is_held = |(row, own): (u32, &Aabb)| {
        let leaves = held.iter().filter(|it| it.0 == row);
        if tree.family != Family::Splits {
            return leaves.count() == 1;
        }
        let pieces = Vec::from_iter(leaves.flat_map(|it| tree.nodes[it.1].bounds));
        pieces.iter().all(|it| it.min.cmple(own.max).all() && own.min.cmple(it.max).all())
            && Aabb::around(&pieces).contains(own)
    };
    held.is_sorted_by(|a, b| a < b) && (0..).zip(tree.instances.boxes()).all(is_held)
}

fn damage(tree: &mut TestTree, how: u8, place: Index, other: Index) {
    let (count, rows) = (tree.nodes.len(), tree.instances.len());
    let node = place.get_mut(&mut tree.nodes);
    match how {
        0 => drop(node.payloads.pop()),
        1 => node.payloads.push(other.index(rows + 1) as u32),
        2 => drop(node.children.pop()),
        3 => node.children.push(other.index(count)),
        4 => node.problem = Some("it lies past the end of the file"),
        5 => tree.root = other.index(count),
        6 if tree.family != Family::Splits => node.bounds = None,
        _ => {
            let change = [-3.0, -0.125, 0.125, 3.0, f32::NAN][other.index(30) / 6];
            if let Some(bounds) = &mut node.bounds {
                bytemuck::cast_mut::<_, [f32; 6]>(bounds)[other.index(30) % 6] += change;
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn damaged_trees(
        family in select(&Family::ALL),
        count in 1_u32..20,
        damages in prop::collection::vec((0_u8..10, any::<Index>(), any::<Index>()), 0..4),
    ) {
        let mut tree = TestTree::of(family, count);
        for (how, place, other) in damages {
            damage(&mut tree, how, place, other);
        }
        let (findings, is_right) = (tree.judged(), is_right(&tree));
        prop_assert_eq!(findings.first_error().is_none(), is_right, "{:?} {:?}", findings, tree);
        let alone = tree.judged_alone(family.strictness());
        prop_assert!(!is_right || alone.first_error().is_none(), "{:?} {:?}", alone, tree);
        let survey = tree.survey();
        let hidden = hides_instances(&survey, family == Family::Splits);
        prop_assert!(hidden.is_some() || survey.broken_links().is_empty());
        prop_assert!(Metrics::of(&survey).sah.is_none_or(f64::is_finite));
    }
}
