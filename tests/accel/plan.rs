//! What is uploaded and built, with no device.

use glam::Vec3;
use tlascope::accel::{BuildMethod, EditError, FramePlan, InstanceTable, Planner, TreeSource};
use tlascope::gpu::GpuError;
use tlascope::scene::Generator;
use tlascope::tlas::{Aabb, Ray, Row};

use crate::cube;

/// A planner whose device already holds `count` rows.
fn settled(count: u32) -> Planner {
    let mut planner = Planner::new(1 << 27);
    planner.instances = InstanceTable::from(&Generator::Uniform.generate(count, 1));
    planner.plan().unwrap();
    planner
}

fn table_runs(plan: &FramePlan) -> Vec<(usize, usize)> {
    plan.table.iter().map(|run| (run.start, run.end)).collect()
}

#[test]
fn the_host_writes_the_trees_of_none_and_one() {
    for method in [BuildMethod::Gpu, BuildMethod::Legacy] {
        let mut planner = Planner::new(1 << 20);
        planner.method = method;
        assert_eq!(planner.plan().unwrap().host_tree().unwrap().to_bytes(), [0xFF; 4]);

        planner.instances.add(Row(9), cube(2.0)).unwrap();
        let plan = planner.plan().unwrap();
        let tlas = plan.host_tree().unwrap();
        assert_eq!((tlas.root_word(), tlas.nodes[0].payload()), (0, Some(9)));
        assert_eq!(plan.uploaded_bytes(), 36);
        assert!(matches!(planner.plan().unwrap().tree, TreeSource::Kept));
    }
}

#[test]
fn an_unchanged_frame_uploads_nothing() {
    let mut planner = settled(100);
    let same = *planner.instances.bounds(Row(5)).unwrap();
    planner.instances.update(Row(5), same).unwrap();
    let plan = planner.plan().unwrap();
    assert!(matches!(plan.tree, TreeSource::Gpu(100)));
    assert_eq!(plan.uploaded_bytes(), 0);
}

#[test]
fn moves_upload_their_own_entries_and_no_row_list() {
    let mut planner = settled(200);
    for row in [3, 63, 64, 65, 199] {
        planner.instances.update(Row(row), cube(0.0)).unwrap();
    }
    let plan = planner.plan().unwrap();
    assert_eq!(table_runs(&plan), [(3, 4), (63, 66), (199, 200)]);
    assert_eq!(plan.uploaded_bytes(), 5 * 32);
}

#[test]
fn many_scattered_moves_are_joined_across_narrow_gaps() {
    let mut planner = settled(10_000);
    for row in (0..1_000).step_by(2).chain([5_000, 9_000]) {
        planner.instances.update(Row(row), cube(0.0)).unwrap();
    }
    assert_eq!(table_runs(&planner.plan().unwrap()), [(0, 999), (5_000, 5_001), (9_000, 9_001)]);
}

#[test]
fn a_removal_uploads_the_list_from_that_row_on_and_no_box() {
    let mut planner = settled(100);
    planner.instances.remove(Row(90)).unwrap();
    let plan = planner.plan().unwrap();
    assert_eq!((plan.table.len(), plan.live_rows), (0, 90..99));
}

#[test]
fn grown_buffers_are_filled_and_leave_room() {
    let mut planner = settled(100);
    planner.instances.add(Row(100), cube(0.0)).unwrap();
    let grown = planner.plan().unwrap();
    assert_eq!((table_runs(&grown), grown.live_rows), (vec![(0, 101)], 0..101));

    planner.instances.add(Row(101), cube(0.0)).unwrap();
    let next = planner.plan().unwrap();
    assert_eq!((next.sizes, next.uploaded_bytes()), (grown.sizes, 32 + 4));
}

#[test]
fn edits_made_on_the_legacy_side_wait_for_the_next_gpu_build() {
    let mut planner = settled(100);
    planner.method = BuildMethod::Legacy;
    planner.instances.update(Row(7), cube(0.0)).unwrap();
    assert_eq!(planner.plan().unwrap().uploaded_bytes(), 4 + 32 * 199);
    assert_eq!(planner.plan().unwrap().uploaded_bytes(), 0);

    planner.method = BuildMethod::Gpu;
    assert_eq!(table_runs(&planner.plan().unwrap()), [(7, 8)]);
    planner.method = BuildMethod::Legacy;
    assert!(matches!(planner.plan().unwrap().tree, TreeSource::Legacy(_)));
}

#[test]
fn a_tree_past_the_limit_is_refused_and_no_edit_is_lost() {
    let mut planner = Planner::new(4 + 32 * 5);
    planner.instances = InstanceTable::from(&Generator::Grid.generate(4, 0));
    assert!(matches!(planner.plan(), Err(GpuError::PastLimit { needed: 228, .. })));
    planner.instances.remove(Row(0)).unwrap();
    assert_eq!(planner.plan().unwrap().uploaded_bytes(), 4 * 32 + 3 * 4);
}

#[test]
fn bad_edits_say_why() {
    let mut instances = InstanceTable::default();
    let (row, inverted) = (Row(2), Aabb::new(Vec3::ONE, Vec3::ZERO));
    assert_eq!(instances.update(row, cube(0.0)), Err(EditError::Vacant(row)));
    assert_eq!(instances.remove(row), Err(EditError::Vacant(row)));
    assert_eq!(instances.add(Row(u32::MAX), cube(0.0)), Err(EditError::PastLimit(Row(u32::MAX))));

    assert_eq!(instances.add(row, inverted), Err(EditError::InvalidBox(row)));
    assert_eq!(instances.add(row, cube(0.0)), Err(EditError::Occupied(row)));
    assert_eq!((instances.live_count(), instances.invalid_rows().collect()), (0, vec![row]));
    instances.update(row, cube(0.0)).unwrap();
    assert_eq!((instances.live_count(), instances.invalid_rows().count()), (1, 0));
}

#[test]
fn queries_follow_later_edits() {
    let sorted = |payloads: &mut dyn Iterator<Item = u32>| {
        payloads.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Vec<_>>()
    };
    let mut instances = InstanceTable::default();
    for row in 0..20 {
        instances.add(Row(row), cube(row as f32 * 2.0)).unwrap();
    }
    assert_eq!(sorted(&mut instances.overlapping(cube(3.0))), [1, 2]);

    instances.remove(Row(1)).unwrap();
    instances.update(Row(17), cube(3.0)).unwrap();
    assert_eq!(sorted(&mut instances.overlapping(cube(3.0))), [2, 17]);
    let ray = Ray::new(Vec3::splat(0.5), Vec3::X).until(5.0);
    assert_eq!(sorted(&mut instances.along(ray)), [0, 2, 17]);
}
