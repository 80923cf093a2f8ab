//! Loops of edited kernels end and are reported, and right ones are left alone.

use tlascope::gpu::plans::SCAN_TILE;
use tlascope::gpu::{
    GpuError, Instances, Job, LOOP_BUDGET, LbvhBuilder, Pipeline, Shaders, SourceKind,
};
use tlascope::oracle::lbvh;
use tlascope::run::{Repeater, Timer};
use tlascope::scene::Generator;
use tlascope::tlas::Tlas;

use crate::support::{
    FULL, PIPELINES, Rig, SMALLEST, assert_same_tree, edit, edited, harmlessly_edited, line_of,
    random_words,
};

/// Marks the loop that must be reported.
const MARK: &str = "// This one.\n";
const IN_MORTON: &str = "values[i] = i;";

fn builder(pipeline: Pipeline, shaders: &Shaders) -> LbvhBuilder {
    LbvhBuilder::with_shaders(&FULL, pipeline, shaders.clone()).expect("a builder")
}

fn prepare(builder: &mut LbvhBuilder, count: u32) -> Job {
    let instances = Generator::Uniform.generate(count, 1);
    builder.prepare_from_host(&instances.table(), &instances.live_rows()).expect("a job")
}

/// The staged shaders, with statements at the end of Morton's `main` and functions after it.
fn morton_with(statements: &str, functions: &str) -> Shaders {
    let (file, text) = edit("morton.wgsl", IN_MORTON, &format!("{IN_MORTON}\n{statements}"));
    Shaders::edited([(file, text + functions)].into())
}

fn endless(shaders: &Shaders, file: &str, pass: &'static str, step: &str) -> GpuError {
    let line = line_of(shaders, file, MARK.trim());
    GpuError::EndlessLoop { file: file.into(), line, pass, step: step.into() }
}

fn run(pipeline: Pipeline, shaders: &Shaders, count: u32) -> Result<(), GpuError> {
    let job = prepare(&mut builder(pipeline, shaders), count);
    job.submit();
    job.wait()
}

#[test]
fn the_endless_loop_is_named_and_not_those_around_it_within_it_or_after_it() {
    let functions = "
        fn count_to(n: u32) -> u32 { var sum = 0u; for (var k = 0u; k < n; k++) { sum += k; } return sum; }";
    let spins = format!("while params.count > 0u {{ {MARK}");
    let short = "for (var k = 0u; k < params.count; k++) { keys[i] += k; }\n";
    let cases = [
        format!("{spins} }}"),
        format!("loop {{ {MARK} if params.count == 0u {{ return; }} }}"),
        format!("loop {{ {MARK} continuing {{ break if params.count == 0u; }} }}"),
        format!("for (var k = 0u; k < 9u; k += params.shift) {{ {MARK} continue; }}"),
        format!("switch i {{ case 7u: {{\n {spins} }} }} default: {{ }} }}"),
        format!("{short} {spins} }}\n {short}"),
        format!("{spins} {short} }}"),
        format!("{spins} keys[i] += count_to(3000u); }}"),
        format!("{spins} {} }}", short.repeat(8)),
        format!("for (var j = 0u; j < 50u; j++) {{\n {spins} }} }}"),
        format!("while i < 99u {{\n while i < 99u {{\n {spins} }} }} }}"),
        format!("loop {{ continuing {{\n {spins} }}\n break if true; }} }}"),
        format!("keys[i] += count_to(15000u);\n {spins} }}"),
        format!("{spins} }}\n while params.count > 0u {{ }}"),
    ];
    for case in cases {
        let shaders = morton_with(&case, functions);
        let expected = endless(&shaders, "morton.wgsl", "morton", "morton");
        assert_eq!(run(Pipeline::Staged, &shaders, 20), Err(expected), "{case}");
    }
}

#[test]
fn the_budget_is_exact_and_adds_up_over_the_runs_of_a_loop() {
    let counting =
        |rounds: u32| format!("for (var k = 1u; k < {rounds}u + params.count; k++) {{ {MARK} }}");
    let twice = |inner| format!("for (var j = 0u; j < 1u + params.count; j++) {{\n{inner} }}");
    for extra in [0, 1] {
        for case in [counting(LOOP_BUDGET + extra), twice(counting(LOOP_BUDGET / 2 + extra))] {
            let shaders = morton_with(&case, "");
            let expected =
                (extra > 0).then(|| endless(&shaders, "morton.wgsl", "morton", "morton"));
            assert_eq!(run(Pipeline::Staged, &shaders, 1).err(), expected, "{case}");
        }
    }
}

#[test]
fn a_loop_has_its_own_line_in_a_called_function_and_after_unrolling() {
    let spin = format!("while params.shift == 16u {{ {MARK} }}\n");
    // Within an unrolled loop, and after two.
    for passage in ["let before = atomicLoad", "workgroupBarrier();\n    return bin;"] {
        let shaders = edited("rank.wgsl", passage, &format!("{spin}{passage}"));
        let expected = endless(&shaders, "rank.wgsl", "scatter", "scatter 2");
        assert_eq!(run(Pipeline::Staged, &shaders, 9), Err(expected), "{passage}");
    }
}

#[test]
fn threads_leave_a_loop_with_barriers_together_whatever_they_did_before() {
    let body = format!(
        "var rounds = 0u;
        for (var k = 0u; k < 100u * thread; k++) {{ rounds += params.shift; }}
        while params.count > 0u {{ {MARK}
            workgroupBarrier();
            rounds += subgroupMax(1u);
        }}
        keys[thread] = rounds;"
    );
    let text = format!(
        "@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
        @compute @workgroup_size(32) fn main(@builtin(local_invocation_index) thread: u32) {{ {body} }}"
    );
    let shaders = Shaders::edited([("morton.wgsl".into(), text)].into());
    let job = prepare(&mut builder(Pipeline::Staged, &shaders), 32);
    job.submit_step(2);
    assert_eq!(job.wait(), Err(endless(&shaders, "morton.wgsl", "morton", "morton")));
    assert_eq!(FULL.read::<u32>(job.buffer("keys").unwrap(), 32).unwrap(), [LOOP_BUDGET + 1; 32]);
}

#[test]
fn after_an_overrun_no_more_workgroups_start() {
    let count = 1_000_000;
    let shaders = morton_with(&format!("while params.count > 0u {{ {MARK} }}"), "");
    let job = prepare(&mut builder(Pipeline::Staged, &shaders), count);
    job.submit_step(2);
    assert_eq!(job.wait(), Err(endless(&shaders, "morton.wgsl", "morton", "morton")));
    let values: Vec<u32> = FULL.read(job.buffer("values").unwrap(), count as usize).unwrap();
    let started = values.iter().filter(|value| **value != 0).count();
    assert!((1..count as usize / 2).contains(&started), "{started} threads ran");
}

#[test]
fn a_kernel_with_all_eight_storage_buffers_has_a_budget_within_the_default_limits() {
    let passage = "let top = build_pyramid();";
    let shaders =
        edited("fused_tile.wgsl", passage, &format!("{passage} while i == 3u {{ {MARK} }}"));
    let boxes = &SMALLEST.upload("boxes", Generator::Uniform.generate(9, 1).boxes()).unwrap();
    let payloads = &SMALLEST.storage("payloads", 4 * 9).unwrap();
    let nodes = SMALLEST.storage("nodes", Tlas::bytes_for(9)).unwrap();
    let mut builder =
        LbvhBuilder::with_shaders(&SMALLEST, Pipeline::Fused, shaders.clone()).unwrap();
    let job = builder.prepare(Instances::Boxes { boxes, payloads }, 9, &nodes).unwrap();
    assert_eq!(job.plan().steps[1].bindings.len(), 8);
    job.submit();
    assert_eq!(job.wait(), Err(endless(&shaders, "fused_tile.wgsl", "tile", "tile")));
}

#[test]
fn every_call_that_waits_reports_an_overrun_and_no_sound_run_inherits_it() {
    let shaders =
        morton_with(&format!("while params.count == 9u && boxes[0][0] != 0u {{ {MARK} }}"), "");
    let expected = endless(&shaders, "morton.wgsl", "morton", "morton");
    let place = format!(
        "morton: the loop at morton.wgsl:{} ",
        line_of(&shaders, "morton.wgsl", MARK.trim())
    );
    let message = expected.to_string();
    assert!(message.starts_with(&place) && message.contains("16384 rounds"), "{message}");

    let mut builder = builder(Pipeline::Staged, &shaders);
    let (job, other) = (prepare(&mut builder, 9), prepare(&mut builder, 8));
    job.submit();
    other.submit();
    let sound = lbvh::build(&Generator::Uniform.generate(8, 1));
    assert_same_tree(&other.read_tree().unwrap(), &sound, "another job");

    let timer = Timer::new(&FULL).expect("the adapter has timestamps");
    let errors = [
        job.wait().err(),
        job.read::<u32>("keys").err(),
        job.read_tree().err(),
        timer.whole(&job).err(),
        timer.steps(&job).err(),
        Repeater::new(&FULL).unwrap().run(&job, 3).err(),
    ];
    assert_eq!(errors, std::array::from_fn(|_| Some(expected.clone())));

    // The same job, on boxes for which the loop ends.
    FULL.submit(|encoder| encoder.clear_buffer(job.buffer("table").unwrap(), 0, None));
    job.submit();
    assert_eq!(job.wait(), Ok(()));
    assert_eq!(job.read::<u32>("keys").unwrap(), [0; 9]);
}

#[test]
fn the_built_in_kernels_stay_within_the_budget_and_the_default_limits() {
    for pipeline in PIPELINES {
        let mut rig = Rig::new(&SMALLEST, pipeline, &harmlessly_edited());
        for count in [0, 2048, 40_000] {
            rig.check_build(&Generator::Duplicates.generate(count, 1), "with a budget");
        }
    }
}

/// Besides the scan's, this is the only long loop that grows in step with N.
#[test]
fn the_bounds_of_the_largest_scene_stay_within_the_budget() {
    let largest = format!("done < {}u", tlascope::scene::MAX_INSTANCES);
    let shaders = edited("fused_bounds.wgsl", "done < params.count", &largest);
    Rig::new(&SMALLEST, Pipeline::Fused, &shaders)
        .check_build(&Generator::Uniform.generate(3000, 1), "with the largest scene's rounds");
}

#[test]
fn a_scan_that_falls_back_on_every_tile_with_one_lane_a_subgroup_stays_within_the_budget() {
    let post = "fn post(tile: u32, flag: u32, sum: u32) {";
    let silent = edit("scan_state.wgsl", post, &format!("{post} if true {{ return; }}"));
    let single_lanes = edit("subgroup.wgsl", "invocation.subgroups", "(invocation.subgroups + 1u)");
    // Enough for the last tile's sums to pass the budget that other kernels have.
    let tiles = LOOP_BUDGET / 256 + 2;
    Rig::new(&FULL, Pipeline::Staged, &Shaders::edited([silent, single_lanes].into()))
        .check_scan(&random_words((tiles * SCAN_TILE) as usize, 1));
}

/// They have no budget, and may follow an edited kernel that was stopped. Here a budget shows that
/// they need none.
#[test]
fn the_loops_of_built_in_kernels_end_whatever_their_buffers_hold() {
    for pipeline in PIPELINES {
        let job = prepare(&mut builder(pipeline, &harmlessly_edited()), 5000);
        let mut repeater = Repeater::new(&FULL).unwrap();
        for (index, step) in job.plan().steps.iter().enumerate() {
            for garbage in 0..5 {
                repeater.poison(&job, garbage).unwrap();
                job.submit_step(index);
                assert_eq!(job.wait(), Ok(()), "{} on garbage {garbage}", step.label());
            }
        }
    }
}

#[test]
fn without_the_budget_a_long_loop_runs_to_its_end() {
    let long = format!("for (var k = 0u; k < {LOOP_BUDGET}u + params.count; k++) {{ }}");
    let shaders = morton_with(&long, "");
    assert!(matches!(run(Pipeline::Staged, &shaders, 5), Err(GpuError::EndlessLoop { .. })));
    // SAFETY: the loop ends.
    let shaders = unsafe { shaders.without_loop_budget() };
    assert!(!shaders.has_loop_budget());
    assert_eq!(run(Pipeline::Staged, &shaders, 5), Ok(()));
}

#[test]
fn a_kernel_may_have_other_entry_points_and_functions_that_it_never_calls() {
    let unused = "fn unused() { loop { } }\n@compute @workgroup_size(1) fn other() { unused(); }";
    builder(Pipeline::Staged, &morton_with("", unused)).compile(SourceKind::Table).unwrap();
}
