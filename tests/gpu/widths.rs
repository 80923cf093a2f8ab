//! The adapter's own subgroup width, and by emulation those that it does not have.

use std::ops::RangeInclusive;

use tlascope::gpu::Kernel;
use tlascope::gpu::plans::SCAN_TILE;
use tlascope::scene::Generator;

use crate::functions::probe;
use crate::support::{FULL, PIPELINES, Rig, overriding, random_words, salted_keys};

fn check_width(width: u32, advertised: RangeInclusive<u32>) {
    let mut gpu = FULL.clone();
    (gpu.limits.min_width, gpu.limits.max_width) = advertised.into_inner();
    // The emulation needs some for itself.
    gpu.limits.workgroup_bytes -= 8 * 1024;
    let twin = format!("const WIDTH = {width}u;\n{}", include_str!("emulated_subgroup.wgsl"));
    let shaders = overriding("subgroup.wgsl", twin);
    for pipeline in PIPELINES {
        let mut rig = Rig::new(&gpu, pipeline, &shaders);
        rig.check_scan(&random_words(2 * SCAN_TILE as usize + 5, 1));
        rig.check_sort(&salted_keys(5000, 2));
        for count in [300, 9000] {
            rig.check_build(&Generator::Duplicates.generate(count, 3), "duplicates");
        }
    }
}

#[test]
fn emulated_32_lanes() {
    check_width(32, 32..=32);
}

#[test]
fn emulated_64_lanes_where_the_minimum_is_32() {
    check_width(64, 32..=64);
}

#[test]
fn emulated_128_lanes_where_the_minimum_is_4() {
    check_width(128, 4..=128);
}

#[test]
fn emulated_32_lanes_where_the_maximum_is_64() {
    check_width(32, 4..=64);
}

/// `scripts/test` says which width it has asked lavapipe for.
#[test]
fn kernels_really_run_at_the_expected_width() {
    let count_lanes = "
        @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) index: u32) {
            output[index] = subgroupAdd(input[0]);
        }";
    let width = probe(Kernel::new(&[]), count_lanes, &[1], 256)[0];
    assert!((FULL.limits.min_width..=FULL.limits.max_width).contains(&width), "{width}");
    if let Ok(expected) = std::env::var("EXPECTED_SUBGROUP_WIDTH") {
        assert_eq!(width.to_string(), expected);
    }
}
