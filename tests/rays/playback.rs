use tlascope::case::{Case, CaseOptions, Fault, Fixture};
use tlascope::gpu::{Gpu, GpuOptions};
use tlascope::hunt::playback::{Judging, Playback};
use tlascope::run::{Progress, Runner};

use crate::GPU;

fn playback(gpu: &Gpu, source: &str, options: &CaseOptions, judging: Judging) -> Playback {
    let case = Case::open(&source.parse().unwrap(), options).unwrap();
    let mut playback = Playback::new(gpu, &case, 1).unwrap();
    playback.judging = judging;
    playback
}

/// Plays as a window does, until a frame or a failure, and then lets the judge catch up.
fn play(playback: &mut Playback, last_frame: u32) {
    while playback.failure().is_none() && (playback.frame() < last_frame || !playback.is_settled())
    {
        if playback.frame() < last_frame {
            playback.step().unwrap();
        }
        playback.poll().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
}

#[test]
fn every_frame_is_judged_and_only_the_legacy_tree_decays() {
    let gpu = Gpu::open(&GpuOptions::default()).unwrap();
    let mut playback =
        playback(&gpu, "gen:uniform,n=500", &Default::default(), Judging::EveryFrame);
    play(&mut playback, 120);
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
fn free_play_does_not_wait_and_the_frame_it_rests_on_is_judged() {
    let mut playback = playback(&GPU, "gen:city,n=300", &Default::default(), Judging::AsTimeAllows);
    (0..20).for_each(|_| playback.step().unwrap());
    assert!(playback.frame() == 20 && playback.review().is_none());
    play(&mut playback, 20);
    let review = playback.review().unwrap();
    assert!(review.frame == 20 && review.a.passed());
    assert_eq!(review.b.leaves().len(), review.a.case.instances.len());
}

#[test]
fn scenes_of_none_and_one_play_too() {
    for source in ["gen:uniform,n=0", "gen:uniform,n=1"] {
        let mut playback = playback(&GPU, source, &Default::default(), Judging::EveryFrame);
        play(&mut playback, 3);
        assert!(playback.frame() == 3 && playback.failure().is_none());
    }
}

#[test]
fn a_device_without_subgroups_plays_the_legacy_tree() {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()));
    let (device, queue) =
        pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap();
    let gpu = Gpu::new(&device, &queue);
    let mut playback = playback(&gpu, "gen:grid,n=50", &Default::default(), Judging::EveryFrame);
    play(&mut playback, 3);
    let review = playback.review().unwrap();
    assert!(review.frame == 3 && review.a.passed() && review.a.case.builder_name() == "legacy");
}

#[test]
fn playback_stops_on_the_first_bad_frame_and_its_fixture_fails_again() {
    // The fault shows only once three of the moving instances share a Morton code.
    let mut options = CaseOptions::default();
    options.settings.fault = Some(Fault::MidpointSplit);
    let mut playback = playback(&GPU, "gen:line,n=150", &options, Judging::EveryFrame);
    play(&mut playback, 500);
    let bad_frame = playback.frame();
    playback.step().unwrap();
    assert!(bad_frame > 0 && playback.frame() == bad_frame, "{bad_frame}");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.case.json");
    Fixture::of(playback.failure().unwrap()).save(&path).unwrap();
    let case = Case::open(&path.to_str().unwrap().parse().unwrap(), &Default::default()).unwrap();
    assert!(!Runner::new(Default::default()).check(&case, &Progress::default()).unwrap().passed());
}

#[test]
fn timed_frames_advance_the_animation() {
    let mut playback = playback(&GPU, "gen:grid,n=2", &Default::default(), Judging::AsTimeAllows);
    assert!(playback.time_frames(1).unwrap().len() == 1 && playback.frame() > 0);
}
