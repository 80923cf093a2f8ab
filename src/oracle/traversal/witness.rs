//! A ray that shows a box to be too small.

use glam::Vec3;

use crate::tlas::{Aabb, Ray};

/// A ray parallel to an axis that hits `leaf` and misses `ancestor`, checked in `f64`.
///
/// There is one whenever a valid leaf has a face outside the ancestor. It runs through the part
/// that sticks out furthest.
pub fn witness(leaf: &Aabb, ancestor: &Aabb) -> Option<Ray> {
    let faces = (0..3).flat_map(|axis| {
        let (low, high) = (leaf.min[axis], leaf.max[axis]);
        let below = (low < ancestor.min[axis]).then(|| (axis, low, ancestor.min[axis].min(high)));
        let above = (high > ancestor.max[axis]).then(|| (axis, high, ancestor.max[axis].max(low)));
        below.into_iter().chain(above)
    });
    let overhang = |&(_, face, edge): &(usize, f32, f32)| (f64::from(face) - f64::from(edge)).abs();
    let (axis, face, edge) = faces.max_by(|a, b| overhang(a).total_cmp(&overhang(b)))?;

    let along = (axis + 1) % 3;
    let mut origin = leaf.centre().as_vec3();
    origin[along] = (leaf.min[along] - leaf.extent().max_element() as f32).max(f32::MIN);
    let step = Vec3::AXES[along];
    // Halfway into the overhang is clear of both boundaries, where `f32` has such a place.
    // A leaf as wide as `f32` is out of reach from afar, so the last try starts on it.
    let tries =
        [(face.midpoint(edge), origin[along]), (face, origin[along]), (face, leaf.min[along])];
    tries.into_iter().find_map(|(across, start)| {
        (origin[axis], origin[along]) = (across, start);
        let ray = Ray::new(origin, step);
        (ray.entry(leaf).is_some() && ray.entry(ancestor).is_none()).then_some(ray)
    })
}
