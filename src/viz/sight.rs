//! What is in view, and what is in the way. Boxes are min and max corners in eye units.

use std::ops::Range;

use glam::{Mat4, Vec3A, Vec4};

use super::camera::Projection;
use super::{Lens, Tree};
use crate::tlas::NodeIndex;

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

/// The space that a node's box sweeps on its way to the eye.
pub(super) struct Sightline<'a> {
    tree: Tree<'a>,
    leaves: Range<usize>,
    /// A little smaller than the box, so that the floor that it stands on is not in the way.
    core: [Vec3A; 2],
    /// From its centre to the eye.
    way: Vec3A,
}

impl<'a> Sightline<'a> {
    pub fn to(node: NodeIndex, tree: Tree<'a>, lens: &Lens) -> Option<Self> {
        let hull =
            tree.survey.is_reached(node).then(|| tree.hull(node)).filter(|hull| hull.is_valid())?;
        let [min, max] = lens.relative(hull);
        let way = match lens.camera().projection {
            Projection::Perspective => -min.midpoint(max),
            Projection::Orthographic => -lens.forward() * super::lens::SLAB,
        };
        let core = [min.lerp(max, 0.1), min.lerp(max, 0.9)];
        Some(Self { tree, leaves: tree.survey.leaf_range(node), core, way })
    }

    /// The node's own subtree does not block it.
    #[inline]
    pub fn is_blocked_by(&self, node: NodeIndex, [min, max]: [Vec3A; 2]) -> bool {
        let [a, b] = [min - self.core[1], max - self.core[0]].map(|corner| corner / self.way);
        a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
            && !self.leaves.contains(&self.tree.survey.leaf_range(node).start)
    }
}
