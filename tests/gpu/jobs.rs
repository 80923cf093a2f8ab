//! What an engine and the debugger rely on around a build: refusals, reuse, timing, repetition.

use tlascope::gpu::{
    GpuError, Instances, LbvhBuilder, LimitTier, Pipeline, RadixSort, Scan, Shaders, SourceKind,
};
use tlascope::oracle::lbvh;
use tlascope::run::{Repeater, Timer};
use tlascope::scene::Generator;
use tlascope::tlas::Tlas;

use crate::support::{FULL, PIPELINES, SMALLEST, assert_same_tree, edited, open};

#[test]
fn a_size_past_the_devices_limit_or_the_callers_buffer_is_refused() {
    let small = &SMALLEST.storage("small", 1024).unwrap();
    let instances = Instances::Table { table: small, live_rows: small };
    let mut builder = LbvhBuilder::new(&SMALLEST).unwrap();
    let past_limit = builder.prepare(instances, 2_097_153, small).unwrap_err();
    assert_eq!(
        past_limit,
        GpuError::PastLimit { buffer: "nodes", needed: 134_217_764, limit: 128 << 20 }
    );
    let unfit = builder.prepare(instances, 32, small).unwrap_err();
    assert_eq!(unfit, GpuError::UnfitBuffer { buffer: "nodes", needed: 2020, size: 1024 });
    assert!(matches!(builder.prepare(instances, u32::MAX, small), Err(GpuError::PastLimit { .. })));
}

#[test]
fn builds_of_different_sizes_share_one_encoder() {
    let instances = Generator::City.generate(900, 1);
    let table = &FULL.upload("table", &instances.table()).unwrap();
    let live_rows = &FULL.upload("rows", &instances.live_rows()).unwrap();
    let outputs =
        [900, 17, 400].map(|count| (count, FULL.storage("nodes", Tlas::bytes_for(count)).unwrap()));
    let mut builder = LbvhBuilder::new(&FULL).unwrap();
    FULL.submit(|encoder| {
        for (count, nodes) in &outputs {
            builder
                .prepare(Instances::Table { table, live_rows }, *count, nodes)
                .unwrap()
                .record(encoder);
        }
    });
    for (count, nodes) in outputs {
        let tree =
            FULL.read_with(&nodes, Tlas::bytes_for(count), Tlas::from_bytes).unwrap().unwrap();
        assert_same_tree(&tree, &lbvh::build(&instances.first(count as usize)), "a shared encoder");
    }
}

#[test]
fn a_rebuild_creates_nothing_on_the_device() {
    // Its own device, since other tests move the shared one's counters.
    let gpu = open(LimitTier::Adapter);
    let instances = Generator::Uniform.generate(20_000, 1);
    let mut builder = LbvhBuilder::new(&gpu).unwrap();
    let job = builder.prepare_from_host(&instances.table(), &instances.live_rows()).unwrap();
    let objects = || {
        let counters = gpu.device.get_internal_counters().hal;
        [counters.buffers.read(), counters.bind_groups.read(), counters.compute_pipelines.read()]
    };
    job.submit();
    gpu.wait().unwrap();
    let before = objects();
    assert!(before.iter().all(|count| *count > 0));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    (0..3).for_each(|_| job.record(&mut encoder));
    assert_eq!(objects(), before);
}

#[test]
fn released_buffers_are_freed_and_the_pipelines_stay() {
    let gpu = open(LimitTier::Adapter);
    let (instances, words) = (Generator::Uniform.generate(3000, 1), [7; 3000]);
    let (mut builder, mut sort) = (LbvhBuilder::new(&gpu).unwrap(), RadixSort::new(&gpu).unwrap());
    let mut scan = Scan::new(&gpu, Shaders::default()).unwrap();
    let objects = || {
        gpu.submit(|_| ());
        gpu.wait().unwrap();
        let counters = gpu.device.get_internal_counters().hal;
        (counters.buffers.read(), counters.compute_pipelines.read())
    };
    let (unused, _) = objects();
    for _ in 0..2 {
        sort.prepare_from_host(&words, &words).unwrap().submit();
        scan.prepare_from_host(&words).unwrap().submit();
        let job = builder.prepare_from_host(&instances.table(), &instances.live_rows()).unwrap();
        let (_, pipelines) = objects();
        builder.release_buffers();
        sort.release_buffers();
        scan.release_buffers();

        job.submit();
        assert_same_tree(&job.read_tree().unwrap(), &lbvh::build(&instances), "after the release");
        drop(job);
        // Each keeps one small buffer of parameters.
        assert_eq!(objects(), (unused + 3, pipelines));
    }
}

#[test]
fn timestamps_cover_the_whole_build_and_each_step() {
    let instances = Generator::Uniform.generate(3000, 1);
    let timer = Timer::new(&FULL).expect("the adapter has timestamps");
    for pipeline in PIPELINES {
        let mut builder = LbvhBuilder::with_shaders(&FULL, pipeline, Shaders::default()).unwrap();
        let job = builder.prepare_from_host(&instances.table(), &instances.live_rows()).unwrap();
        assert_eq!(timer.steps(&job).unwrap().len(), job.plan().steps.len());
        assert_same_tree(&job.read_tree().unwrap(), &lbvh::build(&instances), "step by step");
        assert!(!timer.whole(&job).unwrap().is_zero());
    }
    assert!(Timer::new(&SMALLEST).is_none());
}

#[test]
fn repetition_passes_a_sound_build_and_keeps_the_output_of_an_unsound_one() {
    let instances = Generator::City.generate(500, 1);
    let expected = lbvh::build(&instances);
    let hunt = |shaders| {
        let mut builder = LbvhBuilder::with_shaders(&FULL, Pipeline::Staged, shaders).unwrap();
        let job = builder.prepare_from_host(&instances.table(), &instances.live_rows()).unwrap();
        let mut repeater = Repeater::new(&FULL).unwrap();
        repeater.expect(&job, &expected).unwrap();
        (repeater.run(&job, 10).unwrap(), repeater.first_wrong_tree().unwrap())
    };
    let (score, _) = hunt(Shaders::default());
    assert_eq!((score.builds, score.failures, score.first_failure), (10, 0, None));

    // Right only where the memory held zeros, which is every fifth build.
    let (score, wrong) = hunt(edited("emit.wgsl", "nodes[0] = ", "nodes[0] |= "));
    assert_eq!((score.builds, score.failures, score.first_failure), (10, 8, Some(1)));
    assert_ne!(wrong.root, expected.root);
    assert_eq!(wrong.nodes, expected.nodes);
}

#[test]
fn a_shader_that_asks_for_an_unknown_buffer_is_a_compile_error() {
    let mut builder = LbvhBuilder::with_shaders(
        &FULL,
        Pipeline::Staged,
        edited("refit.wgsl", "parents", "links"),
    )
    .unwrap();
    let Err(GpuError::Shader(error)) = builder.compile(SourceKind::Table) else {
        panic!("it compiled")
    };
    assert_eq!(error.file, "refit.wgsl");
    assert!(error.message.contains("`links`") && error.message.contains("parents"), "{error}");
}
