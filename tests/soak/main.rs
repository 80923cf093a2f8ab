//! Long use leaves memory flat. `SOAK_ROUNDS` makes the run longer.
//!
//! This is a program of its own with one test, because it measures the whole process. It asks the C
//! allocator, which also serves the driver, and on lavapipe holds the memory of every device.
#![cfg(test)]
#![cfg(all(target_os = "linux", target_env = "gnu"))]

#[expect(dead_code)]
#[path = "../window/driver.rs"]
mod driver;

use egui::Key;
use egui_kittest::Harness;
use tlascope::app::{Launch, Window};
use tlascope::case::{Builder, Case, ShaderEdits};
use tlascope::gpu::{Gpu, GpuOptions, ShaderFile};
use tlascope::hunt::playback::{History, Playback};
use tlascope::run::{Progress, Runner, check, unparker};
use tlascope::scene::Generator;

use driver::Driver;

const DEFAULT_ROUNDS: usize = 12;
/// Pools and caches fill during these. A longer run meets more glyphs and sizes, and settles longer.
const SETTLING_ROUNDS: usize = 4;
/// One leaked tree a round in the window, or 200 bytes a played frame, comes to more.
const HOST_SLACK: isize = 512 * 1024;
/// egui's vertex and index buffers may each grow once more, since what it draws depends on
/// measured times. A leak of any size raises the device's bytes round after round.
const MOST_REGROWTHS: usize = 2;
/// Those two buffers hold about 400 KiB together, and each regrowth doubles one of them.
const DEVICE_SLACK: isize = 1024 * 1024;
const FRAMES_A_ROUND: usize = History::LENGTH / SETTLING_ROUNDS;

/// The bytes that the host holds, and the device's bytes and objects.
fn usage(device: &wgpu::Device) -> [isize; 3] {
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    // SAFETY: it takes no argument, and only reads the allocator's own figures.
    let heap = unsafe { libc::mallinfo2() };
    let hal = device.get_internal_counters().hal;
    [
        (heap.uordblks + heap.hblkhd).cast_signed(),
        hal.buffer_memory.read() + hal.texture_memory.read(),
        hal.buffers.read() + hal.bind_groups.read(),
    ]
}

/// Work in flight adds to single readings, so the least of each half of the run is compared.
#[track_caller]
fn assert_flat(name: &str, device: &wgpu::Device, mut round: impl FnMut()) {
    let rounds = std::env::var("SOAK_ROUNDS").map_or(DEFAULT_ROUNDS, |text| text.parse().unwrap());
    (0..SETTLING_ROUNDS.max(rounds / 3)).for_each(|_| round());
    let readings = Vec::from_iter((0..rounds).map(|_| {
        round();
        usage(device)
    }));
    let least =
        |half: &[[isize; 3]]| [0, 1, 2].map(|at| half.iter().map(|all| all[at]).min().unwrap());
    let (early, late) = readings.split_at(rounds / 2);
    let (early, late) = (least(early), least(late));
    println!("{name}: host bytes, device bytes and objects went from {early:?} to {late:?}");
    assert!(early.iter().all(|reading| *reading > 0), "{name}: a counter is off");
    let floor_rises = |&round: &usize| least(&readings[round..])[1] > readings[round - 1][1];
    let device_rises = (1..rounds).filter(floor_rises).count();
    assert!(
        late[0] <= early[0] + HOST_SLACK && device_rises <= MOST_REGROWTHS && late[2] <= early[2],
        "{name} grows: {readings:?}"
    );
    // The last reading counts here, since the least of the late half would miss a rise within it.
    let device_growth = readings[rounds - 1][1] - early[1];
    assert!(
        device_growth <= DEVICE_SLACK,
        "{name} gains {device_growth} device bytes: {readings:?}"
    );
}

fn step_and_play_in_the_window() {
    let launch = Launch { source: Some("gen:city,n=2k".parse().unwrap()), ..Launch::default() };
    let mut device = None;
    let harness = Harness::builder().with_size([1024.0, 600.0]).wgpu().build_eframe(|creation| {
        device = creation.wgpu_render_state.as_ref().map(|state| state.device.clone());
        Window::new(creation, &launch).unwrap()
    });
    let mut window = Driver(harness);
    window.settle();
    // N falls by one a round, so that whatever is kept for each N shows.
    assert_flat("the window", &device.unwrap(), || {
        [Key::B, Key::B].into_iter().for_each(|key| window.press(key));
        window.expect("Frame 2  ·");
        [Key::Comma, Key::Comma, Key::Period].into_iter().for_each(|key| window.press(key));
        window.0.render().unwrap();
    });
}

fn play_on() {
    let gpu = Gpu::open(&GpuOptions::default()).unwrap();
    let instances = Generator::City.generate(300, 1).into();
    let case = Case::of_build("a city".into(), instances, Builder::GPU);
    let mut playback = Playback::new(Runner::on(&gpu, Default::default()), &case, 1, &unparker());
    assert_flat("playback", &gpu.device, || {
        playback.goal += FRAMES_A_ROUND as u32;
        playback.run_until(|_| false).unwrap();
        assert!(playback.failure().is_none());
    });
}

/// Each save compiles other pipelines, which are kept for a while. Their buffers are not.
fn edit_shaders() {
    let gpu = Gpu::open(&GpuOptions::default()).unwrap();
    let mut runner = Runner::on(&gpu, Default::default());
    let instances = std::sync::Arc::new(Generator::Uniform.generate(20_000, 1));
    let device_bytes = [1, 2, 3].map(|save| {
        let text = format!("// {save}\n{}", ShaderFile::find("refit.wgsl").unwrap().text);
        let edits =
            ShaderEdits { files: [("refit.wgsl".into(), text)].into(), ..ShaderEdits::NONE };
        let builder = Builder::GPU_STAGED.with_edits(edits).unwrap();
        let case = Case::of_build("uniform".into(), instances.clone(), builder);
        assert!(check(&mut runner, &case, &Progress::default()).unwrap().passed());
        usage(&gpu.device)[1]
    });
    assert!(device_bytes[2] < device_bytes[0] + device_bytes[0] / 10, "{device_bytes:?}");
}

#[test]
fn editing_stepping_and_playing_leave_memory_flat() {
    edit_shaders();
    play_on();
    step_and_play_in_the_window();
}
