//! Boxes in `f64`, each as its lowest and highest corner.

use glam::{DAffine3, DVec3};

use crate::tlas::Aabb;

/// The corners round both boxes. A NaN is kept, so that the instance is reported.
pub fn union(a: [DVec3; 2], b: [DVec3; 2]) -> [DVec3; 2] {
    if a.iter().chain(&b).any(|corner| corner.is_nan()) {
        return [DVec3::NAN; 2];
    }
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The box round the eight transformed corners: each axis adds its lower and its higher end (Arvo).
pub fn world_box([min, max]: [DVec3; 2], transform: DAffine3) -> Aabb {
    let (mut low, mut high) = (transform.translation, transform.translation);
    for axis in 0..3 {
        let column = transform.matrix3.col(axis);
        let [lower, higher] = union([column * min[axis]; 2], [column * max[axis]; 2]);
        (low, high) = (low + lower, high + higher);
    }
    Aabb::rounded_outwards(low, high)
}
