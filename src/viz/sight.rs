//! What is in view, and what is in the way. Boxes are min and max corners in eye units.

use glam::{Mat4, Vec3A, Vec4};

use super::Lens;
use super::camera::Projection;
use crate::tlas::Aabb;

/// The four sides of the view, one in each lane.
pub(super) struct Frustum([Vec4; 4]);

impl Frustum {
    pub fn new(clip_from_eye: &Mat4) -> Self {
        Self([0, 1, 2, 3].map(|axis| {
            let clip = clip_from_eye.col(axis);
            Vec4::new(clip.x, -clip.x, clip.y, -clip.y) + clip.w
        }))
    }

    #[inline]
    pub fn touches(&self, [min, max]: [Vec3A; 2]) -> bool {
        let [x, y, z, offset] = self.0;
        let most = |normal: Vec4, low: f32, high: f32| (normal * low).max(normal * high);
        let inside = most(x, min.x, max.x) + most(y, min.y, max.y) + most(z, min.z, max.z) + offset;
        inside.cmpge(Vec4::ZERO).all()
    }
}

/// The space that a box sweeps on its way to the eye.
pub(super) struct Sightline {
    subject: [Vec3A; 2],
    /// From the box's centre to the eye.
    way: Vec3A,
}

impl Sightline {
    pub fn to(subject: &Aabb, lens: &Lens) -> Option<Self> {
        let [min, max] = lens.relative(subject);
        let way = match lens.camera().projection {
            Projection::Perspective => -min.midpoint(max),
            Projection::Orthographic => -lens.forward() * super::lens::SLAB,
        };
        subject.is_valid().then_some(Self { subject: [min, max], way })
    }

    /// A box that lies within the subject does not block it, nor does one that only cuts into it,
    /// such as the floor that it stands on.
    #[inline]
    pub fn is_blocked_by(&self, [min, max]: [Vec3A; 2]) -> bool {
        let [low, high] = self.subject;
        let centre = low.midpoint(high);
        if min.cmple(high).all() && max.cmpge(low).all() {
            let is_within = min.cmpge(low).all() && max.cmple(high).all();
            return !is_within && min.cmplt(centre).all() && max.cmpgt(centre).all();
        }
        let [a, b] = [min - high, max - low].map(|corner| corner / self.way);
        a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
    }
}
