use glam::Vec3;
use tlascope::oracle::traversal::witness;
use tlascope::tlas::{Aabb, Ray};

use crate::{cube, hard_scenes};

/// Needs no division: the ray is parallel to an axis and heads up it.
fn passes_through(ray: &Ray, bounds: &Aabb) -> bool {
    let across = ray.direction.cmpeq(Vec3::ZERO);
    assert_eq!((across.bitmask().count_ones(), ray.direction.element_sum()), (2, 1.0));
    (ray.origin.cmple(bounds.max) & (ray.origin.cmpge(bounds.min) | !across)).all()
}

#[test]
fn a_face_that_sticks_out_by_one_bit_has_a_witness() {
    let whole_range = Aabb::new(Vec3::MIN, Vec3::MAX);
    let scenes: Vec<_> = hard_scenes(60).collect();
    for leaf in scenes.iter().flat_map(|(_, scene)| scene.boxes()).chain([&whole_range]) {
        for axis in 0..3 {
            let (mut raised, mut lowered) = (*leaf, *leaf);
            raised.min[axis] = leaf.min[axis].next_up();
            lowered.max[axis] = leaf.max[axis].next_down();
            for ancestor in [raised, lowered] {
                let ray = witness(leaf, &ancestor).unwrap_or_else(|| panic!("{leaf:?}"));
                assert!(ray.origin.is_finite());
                assert!(passes_through(&ray, leaf) && !passes_through(&ray, &ancestor), "{leaf:?}");
            }
        }
    }
}

#[test]
fn a_witness_keeps_clear_of_both_boundaries_where_there_is_room() {
    assert_eq!(witness(&cube(0.5), &cube(0.0)).unwrap().origin, Vec3::new(1.25, -1.0, 0.5));
}

#[test]
fn a_contained_leaf_has_no_witness() {
    assert_eq!(witness(&cube(0.0), &cube(0.0)), None);
}

#[test]
fn a_ray_in_json_is_exact_as_f64_and_reads_back() {
    let ray = Ray::new(Vec3::new(0.1, 2.0, -3.0), Vec3::Y);
    let json = serde_json::to_string(&ray).unwrap();
    assert_eq!(json, r#"{"origin":[0.10000000149011612,2.0,-3.0],"direction":[0.0,1.0,0.0]}"#);
    assert_eq!(serde_json::from_str::<Ray>(&json).unwrap(), ray);
}
