//! Tier 4: whole builds, read back and compared with the oracle bit for bit.

use glam::Vec3;
use tlascope::gpu::{DeviceLimits, Instances, Pipeline, Shaders, plans};
use tlascope::oracle::{Strictness, Survey, judge, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Tlas};

use crate::golden;
use crate::support::{FULL, PIPELINES, Rig, SMALLEST, around, assert_same_tree};

#[test]
fn the_golden_scene_gives_the_golden_bytes() {
    for pipeline in PIPELINES {
        let tree =
            Rig::new(&FULL, pipeline, &Shaders::default()).check_build(&golden::scene(), "golden");
        assert_eq!(golden::hex_dump(&tree.to_bytes()), GOLDEN);
    }
}

const GOLDEN: [&str; 6] = [
    "00000000",
    "00000000 000000bf 0000803f 0000a040 0000003f 00000040 01000000 04000000",
    "00000000 000000bf 0000803f 00000040 0000003f 00000040 02000000 03000000",
    "00000000 000000bf 0000803f 0000803f 0000003f 00000040 ffffffff 50000000",
    "0000803f 000000bf 0000803f 00000040 0000003f 00000040 ffffffff 5a000000",
    "00008040 000000bf 0000803f 0000a040 0000003f 00000040 ffffffff 46000000",
];

fn check_every_generator(pipeline: Pipeline, counts: &[u32]) {
    let mut rig = Rig::new(&FULL, pipeline, &Shaders::default());
    for generator in Generator::ALL {
        for &count in counts {
            let instances = generator.generate(count, 7);
            let tree = rig.check_build(&instances, generator.name());
            let findings = judge(&Survey::of(tree), &instances, Strictness::Exact);
            assert_eq!(findings.first_error(), None, "{generator}, N = {count}");
        }
    }
}

#[test]
fn every_generator_around_every_power_of_two() {
    for pipeline in PIPELINES {
        check_every_generator(pipeline, &around((0..=13).map(|power| 1 << power)));
    }
}

#[test]
fn every_generator_at_one_hundred_thousand() {
    for pipeline in PIPELINES {
        check_every_generator(pipeline, &[100_000]);
    }
}

#[test]
fn both_sides_of_every_tile_and_path_edge_on_both_tiers_of_limits() {
    for gpu in [&FULL, &SMALLEST] {
        for pipeline in PIPELINES {
            let mut rig = Rig::new(gpu, pipeline, &Shaders::default());
            for count in around(plans::edges(pipeline, gpu.limits())) {
                rig.check_build(&Generator::Duplicates.generate(count, 3), "duplicates");
            }
        }
    }
}

#[test]
fn a_dispatch_past_the_workgroup_limit_is_split() {
    let gpu = FULL.with_limits(DeviceLimits { workgroups_per_dimension: 2, ..*FULL.limits() });
    for pipeline in PIPELINES {
        // Odd numbers of tiles, so that the grids have padding.
        Rig::new(&gpu, pipeline, &Shaders::default())
            .check_build(&Generator::City.generate(68_000, 1), "city");
    }
}

#[test]
fn rows_left_out_and_ids_keep_their_payloads() {
    for pipeline in PIPELINES {
        let mut rig = Rig::new(&FULL, pipeline, &Shaders::default());
        for count in [700, 20_000] {
            let mut boxes = Generator::Clusters.generate(count, 2).boxes().to_vec();
            boxes.iter_mut().step_by(3).for_each(|bounds| bounds.min.y = f32::NAN);
            let ids = (0..count).map(|row| u32::MAX - 5 * row).collect();
            rig.check_build(&InstanceSet::new(boxes).with_ids(ids).unwrap(), "holes");
        }
    }
}

#[test]
fn signed_zeros_and_denormals_keep_their_bits() {
    let values = [-0.0, 0.0, 1e-40, -1e-40, f32::from_bits(1), -0.0, 0.0];
    let point = |at: usize| Vec3::new(values[at % 7], values[at % 2], values[at % 5]);
    let instances = InstanceSet::new((0..600).map(|at| Aabb::new(point(at), point(at))).collect());
    for pipeline in PIPELINES {
        Rig::new(&FULL, pipeline, &Shaders::default()).check_build(&instances, "zeros");
    }
}

#[test]
fn the_callers_own_boxes_and_payloads_give_the_same_tree() {
    for pipeline in PIPELINES {
        let mut rig = Rig::new(&SMALLEST, pipeline, &Shaders::default());
        for count in [0, 1, 2, 1000, 30_000] {
            let ids: Vec<u32> = (0..count).rev().collect();
            let instances = Generator::City.generate(count, 5).with_ids(ids.clone()).unwrap();
            let boxes = &SMALLEST.upload("boxes", instances.boxes()).unwrap();
            let payloads = &SMALLEST.upload("payloads", &ids).unwrap();
            let nodes = SMALLEST.storage("nodes", Tlas::bytes_for(count)).unwrap();
            let job =
                rig.builder.prepare(Instances::Boxes { boxes, payloads }, count, &nodes).unwrap();
            rig.run(&job);
            assert_same_tree(
                &job.read_tree().unwrap(),
                &lbvh::build(&instances),
                &format!("{pipeline:?}, N = {count}"),
            );
        }
    }
}
