//! The CPU LBVH against the judge, and its passes against their definitions.

use glam::Vec3;
use proptest::prelude::*;
use tlascope::case::edge_counts;
use tlascope::oracle::Survey;
use tlascope::oracle::lbvh::{self, Pairs};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, NULL, NodeIndex, Tlas};

use crate::{cubes, judged, seeded};

#[test]
fn every_generator_gives_a_valid_lbvh_at_every_edge_and_at_100k() {
    for generator in Generator::ALL {
        for count in edge_counts(4097).into_iter().chain([100_000]) {
            let instances = generator.generate(count, 3);
            let tlas = lbvh::build(&instances);
            assert_eq!(judged(&tlas, &instances).listed(), [], "{generator} at {count}");
            assert_eq!(tlas.to_bytes().len() as u64, Tlas::bytes_for(count));

            let leaves = lbvh::extract(&instances);
            let sorted = lbvh::sort(Pairs::indexed(lbvh::morton(&leaves.boxes, &leaves.bounds)));
            let by_passes = lbvh::refit(lbvh::emit(&sorted, &leaves.boxes, &leaves.payloads));
            assert!(tlas.to_bytes() == by_passes.to_bytes(), "{generator} at {count}");

            let tree = Survey::of(tlas);
            let in_layout_order = (count.saturating_sub(1)..).map(NodeIndex).take(count as usize);
            assert!(tree.leaves().iter().copied().eq(in_layout_order), "{generator} at {count}");
            let scene = instances.bounds();
            let key =
                |&leaf| (lbvh::morton_code(tree.bounds(leaf), &scene), tree.payloads(leaf)[0]);
            assert!(tree.leaves().iter().map(key).is_sorted(), "{generator} at {count}");
        }
    }
}

#[test]
fn no_instances_give_the_null_root_alone() {
    assert_eq!(lbvh::build(&InstanceSet::default()).to_bytes(), NULL.to_le_bytes());
}

#[test]
fn equal_codes_split_by_the_bits_of_their_positions() {
    let tlas = lbvh::build(&cubes([0.0; 5]));
    let children: Vec<_> =
        tlas.nodes[..4].iter().map(|node| (node.child_1, node.child_2)).collect();
    assert_eq!(children, [(3, 8), (4, 5), (6, 7), (1, 2)]);
}

#[test]
fn x_is_the_lowest_bit_of_a_code() {
    let scene = Aabb::new(Vec3::ZERO, Vec3::splat(1023.0));
    let code = |point| lbvh::morton_code(&Aabb::new(point, point), &scene);
    assert_eq!(Vec3::AXES.map(code), [1, 2, 4]);
    assert_eq!(code(scene.max), (1 << 30) - 1);
}

#[test]
fn invalid_rows_are_left_out_and_the_others_keep_their_rows() {
    let instances = cubes([0.0, f32::NAN, 4.0, f32::INFINITY]);
    let payloads: Vec<_> =
        lbvh::build(&instances).nodes.iter().filter_map(|n| n.payload()).collect();
    assert_eq!(payloads, [0, 2]);
}

fn finite() -> impl Strategy<Value = f32> {
    let any_bits = any::<u32>().prop_map(f32::from_bits).prop_filter("finite", |x| x.is_finite());
    prop_oneof![any_bits, -10.0_f32..10.0, 1e5_f32..1.00001e5, (0_u32..99).prop_map(f32::from_bits)]
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_cell_is_within_a_64th_of_the_exact_one(mut ends in [finite(), finite(), finite(), finite()]) {
        ends.sort_by(f32::total_cmp);
        let [min, lo, hi, max] = ends;
        let cell = f64::from(lbvh::cell([lo, hi], [min, max]));
        let [min, lo, hi, max] = ends.map(f64::from);
        let exact = if max > min { 1023.0 * ((lo - min) + (hi - min)) / 2.0 / (max - min) } else { 0.0 };
        prop_assert!((cell - exact).abs() <= 0.5 + 1.0 / 64.0, "{cell} for {exact}");
    }

    #[test]
    fn the_sort_is_stable(keys in prop::collection::vec(prop_oneof![any::<u32>(), 0_u32..4], 0..200)) {
        let mut expected: Vec<_> = keys.iter().copied().zip(0..).collect();
        expected.sort_by_key(|&(key, _)| key);
        let (keys_out, values): (Vec<u32>, Vec<u32>) = expected.into_iter().unzip();

        let in_small_tiles = (0..lbvh::ROUNDS).fold(Pairs::indexed(keys.clone()), |pairs, round| {
            lbvh::scatter(&pairs, &lbvh::scan(&lbvh::histogram(&pairs.keys, round, 16)), round, 16)
        });
        prop_assert_eq!(&in_small_tiles, &Pairs { keys: keys_out, values });
        prop_assert_eq!(lbvh::sort(Pairs::indexed(keys)), in_small_tiles);
    }
}
