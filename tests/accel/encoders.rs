//! What callers may do with their encoders and buffers.

use glam::Vec3;
use tlascope::accel::{Accel, BuildMethod};
use tlascope::gpu::{DeviceLimits, Gpu, GpuError, GpuOptions};
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;
use tlascope::tlas::{Row, Tlas};

use crate::{GPU, assert_right, cube, golden, read_tree, submit_frame};

#[test]
fn the_tree_is_empty_before_the_first_record() {
    assert_eq!(read_tree(&Accel::new(&GPU).unwrap()), Tlas::default());
}

#[test]
fn a_whole_set_keeps_its_ids_and_names_its_invalid_rows() {
    let mut set = golden::scene();
    set.boxes_mut()[1].max = Vec3::INFINITY;
    let mut accel = Accel::new(&GPU).unwrap();
    for set in [&Generator::City.generate(300, 1), &set] {
        accel.set_instances(set);
        submit_frame(&mut accel);
        assert_eq!(read_tree(&accel).to_bytes(), lbvh::build(set).to_bytes());
    }
    assert_eq!(Vec::from_iter(accel.instances().invalid_rows()), [Row(1)]);
}

#[test]
fn each_of_several_records_in_one_encoder_sees_its_own_instances() {
    let sets = [500, 300, 1, 400].map(|count| Generator::Uniform.generate(count, count.into()));
    for method in [BuildMethod::Gpu, BuildMethod::Legacy] {
        let (mut accel, mut copies) = (Accel::new(&GPU).unwrap(), Vec::new());
        accel.set_method(method);
        GPU.submit(|encoder| {
            for set in &sets {
                accel.set_instances(set);
                accel.record(encoder).unwrap();
                let copy = GPU.storage("copy", accel.tree_bytes()).unwrap();
                encoder.copy_buffer_to_buffer(accel.tree(), 0, &copy, 0, accel.tree_bytes());
                copies.push(copy);
            }
        });
        for (set, copy) in sets.iter().zip(copies) {
            let tree = GPU.read_with(&copy, copy.size(), Tlas::from_bytes).unwrap().unwrap();
            assert_right(tree, set, set.len());
        }
    }
}

#[test]
fn a_dropped_encoder_loses_no_edit() {
    for method in [BuildMethod::Gpu, BuildMethod::Legacy] {
        let (mut accel, mut set) = (Accel::new(&GPU).unwrap(), Generator::Grid.generate(50, 1));
        accel.set_method(method);
        accel.set_instances(&set);
        submit_frame(&mut accel);

        set.boxes_mut()[7] = cube(-5.0);
        accel.instances_mut().update(Row(7), cube(-5.0)).unwrap();
        accel.record(&mut GPU.device.create_command_encoder(&Default::default())).unwrap();
        submit_frame(&mut accel);
        assert_right(read_tree(&accel), &set, format!("{method:?}"));
        assert_eq!(submit_frame(&mut accel).uploaded_bytes(), 0);
    }
}

#[test]
fn a_table_that_is_put_back_or_swapped_in_gives_its_own_tree() {
    let sets = [1, 2].map(|seed| Generator::Uniform.generate(50, seed));
    for method in [BuildMethod::Gpu, BuildMethod::Legacy] {
        let [mut first, mut second] = sets.each_ref().map(|set| {
            let mut accel = Accel::new(&GPU).unwrap();
            accel.set_method(method);
            accel.set_instances(set);
            submit_frame(&mut accel);
            accel
        });
        let check = |accel: &mut Accel, set, case| {
            submit_frame(accel);
            assert_right(read_tree(accel), set, format!("{method:?}, {case}"));
            assert_eq!(submit_frame(accel).uploaded_bytes(), 0);
        };

        let taken = std::mem::take(first.instances_mut());
        first.set_instances(&sets[1]);
        submit_frame(&mut first);
        *first.instances_mut() = taken;
        check(&mut first, &sets[0], "put back");

        std::mem::swap(first.instances_mut(), second.instances_mut());
        check(&mut first, &sets[1], "swapped in");

        // The other structure has not recorded since, but the table has been edited and recorded.
        let mut moved = sets[1].clone();
        moved.boxes_mut()[7] = cube(-5.0);
        first.instances_mut().update(Row(7), cube(-5.0)).unwrap();
        submit_frame(&mut first);
        std::mem::swap(first.instances_mut(), second.instances_mut());
        check(&mut second, &moved, "swapped back");
    }
}

#[test]
fn a_refused_frame_leaves_the_last_tree() {
    let small = GPU.with_limits(DeviceLimits { binding_bytes: 1 << 20, ..*GPU.limits() });
    let (mut accel, set) = (Accel::new(&small).unwrap(), Generator::Grid.generate(50, 1));
    accel.set_instances(&set);
    submit_frame(&mut accel);
    accel.set_instances(&Generator::Grid.generate(20_000, 1));
    GPU.submit(|encoder| assert!(matches!(accel.record(encoder), Err(GpuError::PastLimit { .. }))));
    assert_right(read_tree(&accel), &set, "after the refusal");
}

#[test]
fn a_steady_scene_creates_nothing_on_the_device() {
    // The counters are the device's, so no other test may share it.
    let gpu = Gpu::open(&GpuOptions::default()).unwrap();
    let mut accel = Accel::new(&gpu).unwrap();
    accel.set_instances(&Generator::Uniform.generate(1_000, 1));
    let counts = (0..12).map(|frame| {
        accel.instances_mut().update(Row(frame), cube(frame as f32)).unwrap();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        accel.record(&mut encoder).unwrap();
        let counters = gpu.device.get_internal_counters().hal;
        let counts = (counters.buffers.read(), counters.bind_groups.read());
        gpu.queue.submit([encoder.finish()]);
        gpu.wait().unwrap();
        counts
    });
    let mut counts: Vec<_> = counts.skip(2).collect();
    counts.dedup();
    assert!(matches!(counts[..], [(1.., 1..)]), "{counts:?}");
}
