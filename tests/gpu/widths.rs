//! The adapter's own subgroup width, and by emulation those that it does not have.

use std::ops::RangeInclusive;

use tlascope::gpu::plans::SCAN_TILE;
use tlascope::gpu::{DeviceLimits, Gpu, Shaders};
use tlascope::scene::Generator;

use crate::functions::{probe, sort_kernel};
use crate::support::{FULL, PIPELINES, Rig, edited, overriding, random_words, salted_keys};

fn check_width(width: u32, advertised: RangeInclusive<u32>) {
    let (min_width, max_width) = advertised.into_inner();
    // The emulation needs some for itself.
    let workgroup_bytes = FULL.limits().workgroup_bytes - 8 * 1024;
    let gpu =
        FULL.with_limits(DeviceLimits { min_width, max_width, workgroup_bytes, ..*FULL.limits() });
    let twin = format!("const WIDTH = {width}u;\n{}", include_str!("emulated_subgroup.wgsl"));
    check_everything(&gpu, &overriding("subgroup.wgsl", twin));
}

fn check_everything(gpu: &Gpu, shaders: &Shaders) {
    for pipeline in PIPELINES {
        let mut rig = Rig::new(gpu, pipeline, shaders);
        rig.check_scan(&random_words(2 * SCAN_TILE as usize + 5, 1));
        rig.check_sort(&salted_keys(5000, 2));
        for count in [300, 9000] {
            rig.check_build(&Generator::Duplicates.generate(count, 3), "duplicates");
        }
    }
}

#[test]
fn subgroups_that_are_not_full() {
    check_everything(
        &FULL,
        &edited("subgroup.wgsl", "invocation.subgroups", "(invocation.subgroups + 1u)"),
    );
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
fn the_kernels_get_full_subgroups_of_the_adapters_width() {
    let code = "
        @compute @workgroup_size(WORKGROUP) fn main(invocation: Invocation) {
            enter(invocation);
            output[thread] = subgroup_inclusive_add(input[0]);
        }";
    let lanes = probe(sort_kernel(&["subgroup.wgsl"]), code, &[1], 256);
    let width = lanes.into_iter().max().unwrap();
    assert!((FULL.limits().min_width..=FULL.limits().max_width).contains(&width), "{width}");
    if let Ok(expected) = std::env::var("EXPECTED_SUBGROUP_WIDTH") {
        assert_eq!(width.to_string(), expected);
    }
}
