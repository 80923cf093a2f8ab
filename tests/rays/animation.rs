use std::sync::Arc;

use glam::Vec3;
use tlascope::scene::Generator;
use tlascope::scene::animation::Animation;
use tlascope::tlas::Aabb;

use crate::hard_scenes;

#[test]
fn frame_0_is_the_scene_and_later_ones_stay_valid_within_its_bounds() {
    for (name, instances) in hard_scenes(300) {
        let (bounds, animation) = (instances.bounds(), Animation::new(Arc::new(instances), 3));
        let bits = |boxes: &[Aabb]| Vec::from_iter(boxes.iter().map(Aabb::to_bits));
        assert_eq!(bits(animation.frame(0).boxes()), bits(animation.instances().boxes()), "{name}");

        let slack = bounds.extent() * 1e-6;
        let room =
            Aabb::rounded_outwards(bounds.min.as_dvec3() - slack, bounds.max.as_dvec3() + slack);
        for frame in [1, 77, 400, 1_234, u32::MAX] {
            let is_inside = |moved: &Aabb| moved.is_valid() && room.contains(moved);
            assert!(animation.frame(frame).boxes().iter().all(is_inside), "{name}, {frame}");
        }
    }
}

#[test]
fn instances_move_leave_and_come_back_as_the_seed_says() {
    let instances = Arc::new(Generator::Uniform.generate(500, 1));
    let [first, again, other] = [3, 3, 4].map(|seed| Animation::new(Arc::clone(&instances), seed));
    assert_eq!(first.frame(50), again.frame(50));
    assert_ne!(first.frame(50), other.frame(50));

    assert!(instances.rows().all(|row| first.bounds(row, 1) != first.bounds(row, 0)));
    let counts = Vec::from_iter((0..100).map(|frame| first.frame(frame).len()));
    assert!(
        counts.array_windows().any(|[a, b]| a > b) && counts.array_windows().any(|[a, b]| a < b)
    );
}

#[test]
fn an_invalid_row_never_appears_and_the_others_keep_their_payloads() {
    let mut instances = Generator::Uniform.generate(3, 1).with_ids(vec![30, 20, 10]).unwrap();
    instances.boxes_mut()[1].min = Vec3::NAN;
    assert_eq!(Animation::new(Arc::new(instances), 1).frame(1).ids(), Some(&[30, 10][..]));
}
