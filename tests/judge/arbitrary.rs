//! Any bytes: nothing panics, and the verdict is that of a naive second judge.

use proptest::prelude::*;
use tlascope::oracle::{Diff, Metrics, Strictness, Survey, hides_instances, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, NULL, NodeIndex, Tlas};

use crate::{judged, seeded};

/// The definition, by recursion: returns a subtree's box, and collects its leaves.
fn walk(
    tlas: &Tlas,
    index: NodeIndex,
    fuel: &mut usize,
    leaves: &mut Vec<(u32, [u32; 6])>,
) -> Option<Aabb> {
    *fuel = fuel.checked_sub(1)?;
    let node = tlas.node(index)?;
    let Some([first, second]) = node.children() else {
        leaves.push((node.child_2, node.bounds.to_bits()));
        return Some(node.bounds);
    };
    let union = walk(tlas, first, fuel, leaves)?.union(&walk(tlas, second, fuel, leaves)?);
    (union.to_bits() == node.bounds.to_bits()).then_some(union)
}

fn is_right(tlas: &Tlas, instances: &InstanceSet) -> bool {
    let mut leaves = Vec::new();
    let is_tight =
        tlas.root.is_none_or(|root| walk(tlas, root, &mut tlas.nodes.len(), &mut leaves).is_some());
    leaves.sort_unstable();
    is_tight && leaves.into_iter().eq((0..).zip(instances.boxes().iter().map(Aabb::to_bits)))
}

fn judge_and_compare(tlas: Tlas, instances: &InstanceSet) -> Result<(), TestCaseError> {
    prop_assert_eq!(judged(&tlas, instances).first_error().is_none(), is_right(&tlas, instances));

    let (tree, good) = (Survey::of(tlas), Survey::of(lbvh::build(instances)));
    prop_assert!(hides_instances(&tree, false).is_some() || tree.broken_links().is_empty());
    let metrics = Metrics::of(&tree);
    prop_assert!(metrics.sah.is_none_or(f64::is_finite));
    let measured: u32 = metrics.levels.iter().map(|level| level.leaves + level.internals).sum();
    prop_assert_eq!(measured as usize, tree.order().len());
    for (a, b) in [(&tree, &good), (&good, &tree), (&tree, &tree)] {
        let diff = Diff::by_leaf_set(a, b, Strictness::Exact);
        let pairs =
            a.order().iter().filter_map(|&node| Some((node, diff.a[node.get()].partner()?)));
        for (ours, theirs) in pairs {
            prop_assert_eq!(crate::diff::payloads(a, ours), crate::diff::payloads(b, theirs));
        }
    }
    prop_assert_eq!(Diff::by_index(&tree, &tree, Strictness::Exact).counts.differences(), 0);
    Ok(())
}

/// Mostly words that pass for links, so that the walk gets somewhere.
fn word() -> impl Strategy<Value = u32> {
    prop_oneof![4 => 0_u32..24, 2 => Just(NULL), 1 => any::<u32>(), 1 => Just(f32::NAN.to_bits())]
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn garbage(words in prop::collection::vec(word(), 1..200), count in 0_u32..6) {
        let tlas = Tlas::from_bytes(bytemuck::cast_slice(&words)).unwrap();
        judge_and_compare(tlas, &Generator::Uniform.generate(count, 1))?;
    }

    #[test]
    fn damaged_trees(
        generator in prop::sample::select(&Generator::ALL),
        count in 0_u32..12,
        damage in prop::collection::vec((any::<prop::sample::Index>(), word()), 0..4),
    ) {
        let instances = generator.generate(count, 1);
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(&lbvh::build(&instances).to_bytes());
        for (place, word) in damage {
            *place.get_mut(&mut words) = word;
        }
        judge_and_compare(Tlas::from_bytes(bytemuck::cast_slice(&words)).unwrap(), &instances)?;
    }
}
