use glam::Vec3;
use tlascope::accel::legacy;
use tlascope::oracle::{Metrics, Survey};
use tlascope::scene::Generator;
use tlascope::tlas::Aabb;

use crate::{assert_right, golden};

#[test]
fn the_legacy_layout_is_pinned() {
    let expected = [
        "02000000",
        "00008040 000000bf 0000803f 0000a040 0000003f 00000040 ffffffff 46000000",
        "00000000 000000bf 0000803f 0000803f 0000003f 00000040 ffffffff 50000000",
        "00000000 000000bf 0000803f 0000a040 0000003f 00000040 00000000 04000000",
        "0000803f 000000bf 0000803f 00000040 0000003f 00000040 ffffffff 5a000000",
        "00000000 000000bf 0000803f 00000040 0000003f 00000040 01000000 03000000",
    ];
    assert_eq!(golden::hex_dump(&legacy::build(&golden::scene()).tlas.to_bytes()), expected);
}

#[test]
fn every_generator_gives_a_tight_tree_at_every_edge_size() {
    let sizes = (1..=10).flat_map(|k| [(1 << k) - 1, 1 << k, (1 << k) + 1]);
    for count in sizes.chain([0]) {
        for generator in Generator::ALL {
            let instances = generator.generate(count, 7);
            let case = format!("{generator}, {count}");
            assert_right(legacy::build(&instances).tlas, &instances, case);
        }
    }
}

#[test]
fn large_trees_are_tight_and_shallow() {
    for generator in Generator::ALL {
        let instances = generator.generate(100_000, 1);
        let tlas = legacy::build(&instances).tlas;
        assert!(Metrics::of(&Survey::of(tlas.clone())).max_depth() <= 64, "{generator}");
        assert_right(tlas, &instances, generator);
    }
}

#[test]
fn the_same_instances_give_the_same_bytes() {
    let instances = Generator::Clusters.generate(3_000, 2);
    assert_eq!(
        legacy::build(&instances).tlas.to_bytes(),
        legacy::build(&instances).tlas.to_bytes()
    );
}

#[test]
fn invalid_rows_are_left_out_and_the_others_keep_their_numbers() {
    let mut instances = Generator::Uniform.generate(5, 3);
    instances.boxes_mut()[1].min = Vec3::NAN;
    let tlas = legacy::build(&instances).tlas;
    let payloads: Vec<_> = tlas.nodes.iter().filter_map(|node| node.payload()).collect();
    assert_eq!(payloads, [0, 2, 3, 4]);
}

/// The least sum of internal areas over all trees, by trying every split.
fn least_area(boxes: &[Aabb]) -> f64 {
    let splits = (1..1_usize << (boxes.len() - 1)).map(|mask| {
        let side = |bit| {
            let picked = boxes.iter().enumerate().filter(|(index, _)| mask >> index & 1 == bit);
            least_area(&picked.map(|(_, bounds)| *bounds).collect::<Vec<_>>())
        };
        side(0) + side(1)
    });
    splits.reduce(f64::min).map_or(0.0, |below| below + Aabb::around(boxes).area())
}

#[test]
fn seven_leaves_or_fewer_get_the_cheapest_tree_there_is() {
    for (count, seed) in (3..=7).flat_map(|count| (0..6).map(move |seed| (count, seed))) {
        let instances = Generator::Uniform.generate(count, seed);
        let nodes = legacy::build(&instances).tlas.nodes;
        let internals = nodes.iter().filter(|node| node.payload().is_none());
        let area: f64 = internals.map(|node| node.bounds.area()).sum();
        assert!((area / least_area(instances.boxes()) - 1.0).abs() < 1e-9, "{count}, {seed}");
    }
}
