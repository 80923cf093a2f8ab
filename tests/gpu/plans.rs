//! Tier 3: plans, with no device.

use std::collections::BTreeSet;

use tlascope::gpu::{Access, DeviceLimits, Owner, Pipeline, Plan, SourceKind, Step, plans};

use crate::support::PIPELINES;

/// Those of a large NVIDIA GPU under Vulkan.
pub const LARGE: DeviceLimits = DeviceLimits {
    min_width: 32,
    max_width: 32,
    invocations: 1024,
    workgroup_bytes: 48 * 1024,
    workgroups_per_dimension: 65_535,
    binding_bytes: 1 << 31,
};

pub fn tiers_of_limits() -> Vec<DeviceLimits> {
    let tiers = [
        DeviceLimits::webgpu_default(),
        DeviceLimits { workgroup_bytes: 32 * 1024, ..LARGE },
        LARGE,
    ];
    let widths = [(4, 4), (8, 32), (32, 32), (32, 64), (4, 128)];
    let with_widths =
        |tier| widths.map(|(min_width, max_width)| DeviceLimits { min_width, max_width, ..tier });
    tiers.into_iter().flat_map(with_widths).collect()
}

pub fn every_plan(limits: &DeviceLimits) -> Vec<Plan> {
    let mut all = vec![plans::scan(5000, limits)];
    for pipeline in PIPELINES {
        for source in [SourceKind::Table, SourceKind::Boxes] {
            all.extend(plans::every_build_path(pipeline, source, limits));
        }
        all.extend(
            plans::edges(pipeline, limits)
                .into_iter()
                .map(|edge| plans::sort(pipeline, edge + 1, limits)),
        );
    }
    all
}

fn staged(count: u32) -> Plan {
    plans::build(Pipeline::Staged, SourceKind::Table, count, &LARGE)
}

fn labels(plan: &Plan) -> Vec<String> {
    plan.steps.iter().map(Step::label).collect()
}

#[test]
fn the_staged_passes_come_in_order() {
    let rounds = (0..4)
        .flat_map(|round| ["histogram", "scan", "scatter"].map(|pass| format!("{pass} {round}")));
    let expected: Vec<_> = ["seed", "extract", "morton"]
        .map(String::from)
        .into_iter()
        .chain(rounds)
        .chain(["emit".into(), "refit".into()])
        .collect();
    assert_eq!(labels(&staged(1)), expected);
    assert_eq!(labels(&staged(100_000)), expected);
}

#[test]
fn the_fused_pipeline_takes_3_dispatches_or_11_and_under_48_bytes_an_instance() {
    let fused = |count, limits| plans::build(Pipeline::Fused, SourceKind::Table, count, limits);
    assert_eq!(labels(&fused(4096, &LARGE)), ["small", "tile", "crossing"]);
    let tiers = tiers_of_limits();
    for (limits, count) in
        tiers.iter().flat_map(|limits| [4097, 777_777, 16_000_000].map(|count| (limits, count)))
    {
        let plan = fused(count, limits);
        assert_eq!(plan.steps.len(), 11);
        // A buffer that has to grow takes a quarter more than it needs.
        assert!(plan.scratch_bytes() * 5 / 4 <= 48 * u64::from(count) + 200_000, "N = {count}");
    }
}

#[test]
fn a_fused_step_belongs_to_the_pass_of_its_own_name() {
    let passes = |count| {
        let plan = plans::build(Pipeline::Fused, SourceKind::Table, count, &LARGE);
        Vec::from_iter(plan.steps.iter().map(|step| step.pass)).join(" ")
    };
    assert_eq!(passes(100), "small tile crossing");
    let later_rounds = " histogram scatter".repeat(3);
    assert_eq!(passes(5000), format!("bounds morton scatter{later_rounds} tile crossing"));
}

#[test]
fn no_instances_need_only_the_root_word() {
    for pipeline in PIPELINES {
        let plan = plans::build(pipeline, SourceKind::Table, 0, &LARGE);
        assert_eq!(labels(&plan), ["emit"]);
        assert_eq!(plan.buffer("nodes").unwrap().bytes, 4);
        assert_eq!(plans::sort(pipeline, 0, &LARGE).steps, []);
    }
}

#[test]
fn sizes_follow_from_n() {
    let plan = staged(4097);
    let bytes = |name| plan.buffer(name).unwrap().bytes;
    assert_eq!(bytes("nodes"), 4 + 32 * 8193);
    assert_eq!(bytes("parents"), 4 * 8193);
    assert_eq!(bytes("counts"), 16 + 4 * 256 * 3);
    let workgroups: Vec<_> = plan.steps[..6].iter().map(|step| step.workgroups).collect();
    assert_eq!(workgroups, [1, 17, 17, 3, 1, 3]);
}

#[test]
fn each_round_reads_what_the_last_wrote_and_the_last_writes_the_callers_buffers() {
    for pipeline in PIPELINES {
        let plan = plans::sort(pipeline, 50_000, &LARGE);
        let mut holding = [Some("keys"), Some("values")];
        let mut sorted_bits = Vec::new();
        for step in plan.steps.iter().filter(|step| step.pass == "scatter") {
            assert_eq!([step.buffer("keys_in"), step.buffer("values_in")], holding);
            holding = [step.buffer("keys_out"), step.buffer("values_out")];
            sorted_bits.push(step.shift);
        }
        assert_eq!(holding, [Some("keys"), Some("values")]);
        assert_eq!(sorted_bits, [0, 8, 16, 24]);
    }
}

#[test]
fn no_step_reads_unwritten_scratch_or_binds_a_written_buffer_twice() {
    for plan in tiers_of_limits().iter().flat_map(every_plan).filter(|plan| plan.steps.len() > 1) {
        let mut written = BTreeSet::new();
        for step in &plan.steps {
            for binding in &step.bindings {
                let case = format!("{} in {}", binding.buffer, step.label());
                let owner = plan.buffer(binding.buffer).expect(&case).owner;
                match binding.access {
                    Access::Read => assert!(
                        owner == Owner::Caller || written.contains(binding.buffer),
                        "{case}"
                    ),
                    Access::Write => {
                        let uses =
                            step.bindings.iter().filter(|other| other.buffer == binding.buffer);
                        assert_eq!(uses.count(), 1, "{case}");
                        written.insert(binding.buffer);
                    }
                }
            }
        }
    }
}

#[test]
fn the_scans_state_and_the_bounds_are_reset_by_the_step_before_their_use() {
    let plan = staged(100_000);
    for pair in plan.steps.windows(2) {
        let state = match pair[1].kernel.name() {
            "scan" => "scan_state",
            "extract" => "bounds",
            _ => continue,
        };
        assert!(
            pair[0]
                .bindings
                .iter()
                .any(|binding| binding.buffer == state && binding.access == Access::Write)
        );
    }
}

#[test]
fn a_dispatch_past_the_limit_is_split_with_little_padding() {
    let plan = staged(65_535 * 256 + 1);
    let emit = plan.steps.iter().find(|step| step.pass == "emit").unwrap();
    assert_eq!(emit.workgroups, 65_536);
    assert_eq!(emit.grid(65_535), [32_768, 2]);
    assert_eq!(plan.steps[0].grid(65_535), [1, 1]);
}
