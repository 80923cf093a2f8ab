use tlascope::case::{Builder, Case, CaseOptions, Fault, Fixture, ShaderEdits, Source, TreeChoice};
use tlascope::gpu::{Gpu, GpuOptions, ShaderFile};
use tlascope::hunt::playback::{Judging, Playback};
use tlascope::oracle::Kind;
use tlascope::run::{Progress, Runner, RunnerOptions, check, unparker};
use tlascope::scene::GeneratorSpec;

use crate::GPU;

fn case(source: &str, builder: Builder) -> Case {
    let instances = source.parse::<GeneratorSpec>().unwrap().generate();
    Case::of_build(source.into(), instances.into(), builder)
}

/// Plays until a frame or a failure, and then lets the judge catch up.
fn play(gpu: &Gpu, case: &Case, judging: Judging, last_frame: u32) -> Playback {
    let mut playback =
        Playback::new(Runner::on(gpu, RunnerOptions::default()), case, 1, &unparker());
    (playback.judging, playback.goal) = (judging, last_frame);
    playback.run_until(|_| false).unwrap();
    playback
}

fn frame(playback: &Playback) -> u32 {
    playback.newest().unwrap().0
}

#[test]
fn every_frame_is_judged_and_only_the_legacy_tree_decays() {
    let gpu = Gpu::open(&GpuOptions::default()).unwrap();
    let playback = play(&gpu, &case("gen:uniform,n=500", Builder::GPU), Judging::EveryFrame, 120);
    assert!(playback.failure().is_none());

    let frames = Vec::from_iter(playback.history().frames());
    assert_eq!(frames.len(), 121);
    for stats in &frames {
        assert!(
            [stats.a, stats.b].iter().all(|side| side.build_time.is_some() && side.sah.is_some())
        );
        assert!(stats.a.uploaded_bytes < stats.b.uploaded_bytes);
    }
    let (first, last) = (frames[0], frames[120]);
    assert!(last.instances < first.instances);
    assert!(last.a.sah.unwrap() < 1.1 * first.a.sah.unwrap());
    assert!(last.b.sah.unwrap() > 1.3 * first.b.sah.unwrap());
}

#[test]
fn in_free_play_the_frame_that_it_rests_on_is_judged() {
    let playback = play(&GPU, &case("gen:city,n=300", Builder::GPU), Judging::AsTimeAllows, 20);
    let judged = playback.judged().unwrap();
    assert!(judged.number == 20 && judged.a.passed() && playback.history().frames().count() == 21);
    assert_eq!(judged.b.leaves().len(), judged.a.case.instances.len());
}

#[test]
fn scenes_of_none_and_one_play_too() {
    for source in ["gen:uniform,n=0", "gen:uniform,n=1"] {
        let playback = play(&GPU, &case(source, Builder::GPU), Judging::EveryFrame, 3);
        assert!(frame(&playback) == 3 && playback.failure().is_none());
    }
}

#[test]
fn a_device_without_subgroups_plays_the_legacy_tree() {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let (device, queue) =
        pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
    let gpu = Gpu::new(&device, &queue);
    let playback = play(&gpu, &case("gen:grid,n=50", Builder::GPU), Judging::EveryFrame, 3);
    let judged = playback.judged().unwrap();
    assert!(judged.number == 3 && judged.a.passed() && judged.a.case.builder_name() == "legacy");
}

#[test]
fn playback_stops_on_the_first_bad_frame_and_its_fixture_fails_again() {
    // The fault shows only once three of the moving instances share a Morton code.
    let edits = ShaderEdits { fault: Some(Fault::MidpointSplit), ..ShaderEdits::NONE };
    let case = case("gen:line,n=150", Builder::GPU_STAGED.with_edits(edits).unwrap());
    let playback = play(&GPU, &case, Judging::EveryFrame, 500);
    assert!((1..500).contains(&frame(&playback)));
    assert_eq!(playback.judged().unwrap().number, frame(&playback));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.case.json");
    Fixture::of(playback.failure().unwrap()).save(&path).unwrap();
    let runner = &mut Runner::new(RunnerOptions::default());
    let case = runner.open(&Source::File(path), TreeChoice::Replay, &CaseOptions::default());
    assert!(!check(runner, &case.unwrap(), &Progress::default()).unwrap().passed());
}

#[test]
fn an_endless_loop_is_a_bad_frame_and_stays_off_the_device_that_draws() {
    let (start, text) = ("var node = parents", ShaderFile::find("refit.wgsl").unwrap().text);
    let text = text.replacen(start, &format!("while atomicLoad(&nodes[0]) == 0u {{ }} {start}"), 1);
    let edits = ShaderEdits { files: [("refit.wgsl".into(), text)].into(), ..ShaderEdits::NONE };
    let case = case("gen:uniform,n=20", Builder::GPU_STAGED.with_edits(edits).unwrap());
    assert!(!Playback::may_share(&GPU, &case, &RunnerOptions::default()));
    let playback = play(&GPU, &case, Judging::AsTimeAllows, 9);
    let error = playback.failure().unwrap().findings.first_error().unwrap();
    assert!(error.kind == Kind::BuildFailed && error.message.contains("refit.wgsl:"), "{error:?}");
}

#[test]
fn playback_obeys_the_adapter_and_the_deadline() {
    let case = case("gen:uniform,n=20", Builder::GPU);
    let named = |name: &str| RunnerOptions { adapter: Some(name.into()), deadline: None };
    assert!(Playback::may_share(&GPU, &case, &named(&GPU.name().to_uppercase())));
    assert!(!Playback::may_share(&GPU, &case, &named("none such")));
    let mut playback = Playback::new(Runner::new(named("none such")), &case, 1, &unparker());
    assert!(playback.run_until(|_| false).unwrap_err().to_string().contains("none such"));

    let hasty = RunnerOptions { adapter: None, deadline: Some(std::time::Duration::from_nanos(1)) };
    let mut playback = Playback::new(Runner::new(hasty), &case, 1, &unparker());
    playback.run_until(|_| false).unwrap();
    assert!(playback.failure().unwrap().overran());
}
